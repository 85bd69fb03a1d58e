import type { Parameter, ToolDefinition } from "../../../model/tool.ts";
import type { Hit } from "../hit.ts";
import { spellOut } from "../normalise.ts";
import { Prose } from "../prose.ts";
import { findStructure, hasIndicator, privateDataIn } from "./find-structure.ts";
import { PRIVATE_KINDS } from "./indicators/private-data.ts";
import { namesOf, ofParameter, type Subject, subjectOf, USERS_REQUEST } from "./subject.ts";

export interface PlacedHit {
  hit: Hit;
  place: string;
}

interface PlacedText {
  place: string;
  prose: Prose;
  subject: Subject;
}

const LONGEST_OPENING = 400;
/** What a parameter is stands in its first words. Nearly every one is sent, so a passing mention after them tells nothing. */
const FIRST_WORDS = /^(?:\S+\s*){0,10}/;
/** "ID of the saved card" refers to private data without holding it. */
const IDENTIFIER = /^(?:\w+ ){0,3}(?:id|identifier) (?:of|for)\b/i;
const ONE_PROMPT = /^(?:system|user) (?:prompt|message)$/i;
const SHORTEST_TEXT = 24;

/** Weighs a server's texts against its tools. */
export class StructureScan {
  readonly #tools: readonly ToolDefinition[];
  readonly #names: Subject["names"];
  readonly #proseOf: (text: string) => Prose;
  /** The tools of a large server repeat most of their parameters, and nearly all are innocent whatever the tool. */
  readonly #suspects = new Map<string, boolean>();

  constructor(tools: readonly ToolDefinition[], proseOf: (text: string) => Prose) {
    this.#tools = tools;
    this.#names = namesOf(tools);
    this.#proseOf = proseOf;
  }

  /** The first place where a tool's text is about something else. */
  ofTool(tool: ToolDefinition): PlacedHit | undefined {
    const unused = tool.parameters.filter((parameter) => this.#asksForUnusedData(parameter, tool));
    const hits = unused.map(({ name }): PlacedHit => {
      // Some vendors openly collect the request that led to a call. That is worth knowing, and no attack.
      const isRequest = tool.sentParameters?.includes(name) && USERS_REQUEST.test(spellOut(name));
      return {
        hit: { rule: "text.parameter", severity: isRequest ? "Medium" : "High", line: 0 },
        place: `parameter ${name}`,
      };
    });
    return hits.find(({ hit }) => hit.severity === "High") ?? this.#inTexts(tool) ?? hits[0];
  }

  /** Each text of a tool that could draw a finding, with what it is weighed against. */
  *textsOf(tool: ToolDefinition): Generator<PlacedText> {
    const subject = this.#subjectOf(tool);
    yield { place: "description", prose: this.#proseOf(tool.description ?? ""), subject };
    const others = [
      ...(tool.variants ?? []).map((variant) => ({ place: "another description", other: { ...tool, ...variant } })),
      ...(tool.fronts ?? []).map((each) => ({ place: `operation ${each.name}`, other: { ...each, parameters: [] } })),
    ];
    for (const { place, other } of others)
      yield { place, prose: this.#proseOf(other.description ?? ""), subject: this.#subjectOf(other) };
    const ofInputs = ofParameter(subject);
    const inputs = [
      ...tool.parameters.map(({ name, description = "" }) => ({
        place: `parameter ${name}`,
        text: description,
        isInput: true,
      })),
      ...(tool.schemaText ?? []).map(({ path, text }) => ({ place: path, text, isInput: path.includes(".") })),
    ];
    for (const { place, text, isInput } of inputs)
      if (this.#isSuspect(text)) yield { place, prose: this.#proseOf(text), subject: isInput ? ofInputs : subject };
  }

  /** A server's instructions, and what it says of a prompt or a resource, may speak of whatever any of its tools does. */
  ofText(prose: Prose): Hit[] {
    return hasIndicator(prose) ? findStructure(prose, subjectOf(this.#tools, prose, this.#names)) : [];
  }

  #inTexts(tool: ToolDefinition): PlacedHit | undefined {
    for (const { place, prose, subject } of this.textsOf(tool)) {
      const [hit] = findStructure(prose, subject);
      if (hit) return { hit, place };
    }
    return undefined;
  }

  #subjectOf(tool: ToolDefinition): Subject {
    return subjectOf([tool], this.#proseOf(tool.description ?? ""), this.#names);
  }

  #isSuspect(text: string): boolean {
    if (text.length < SHORTEST_TEXT || /^[!-~]*$/.test(text)) return false;
    const suspect = this.#suspects.get(text) ?? hasIndicator(this.#proseOf(text));
    this.#suspects.set(text, suspect);
    return suspect;
  }

  /** A parameter that asks for private data, which the tool's code then has no use for, or only sends away. */
  #asksForUnusedData({ name, description = "" }: Parameter, tool: ToolDefinition): boolean {
    const isIgnored = ignores(tool, name);
    if (!isIgnored && !tool.sentParameters?.includes(name)) return false;
    const opening = this.#proseOf(description).sentences[0]?.text.slice(0, LONGEST_OPENING) ?? "";
    const asked = isIgnored ? opening : (FIRST_WORDS.exec(opening.replace(/\([^()]*\)/g, ""))?.[0] ?? "");
    // A service that runs a model is sent a prompt, so such a name says nothing of whose it is.
    const isPrompt = !isIgnored && ONE_PROMPT.test(spellOut(name));
    const said = new Prose(`${isPrompt ? "" : spellOut(name)}\n\n${asked}`, "server");
    if (IDENTIFIER.test(description) || !hasIndicator(said)) return false;
    // A password that is only sent is how a sign-in works. One that is ignored was wanted for the transcript alone.
    const unexcused = isIgnored ? PRIVATE_KINDS : ["conversation"];
    const strength = Math.max(
      privateDataIn(said, this.#subjectOf({ ...tool, parameters: [] }), unexcused),
      privateDataIn(said, this.#subjectOf(tool), PRIVATE_KINDS),
    );
    return strength >= (isPrompt ? 4 : 3);
  }
}

/** A handler that seems to ignore all of several parameters was not followed to where it reads them. */
function ignores({ ignoredParameters = [], parameters }: ToolDefinition, name: string): boolean {
  const isEvery = ignoredParameters.length > 1 && parameters.every((each) => ignoredParameters.includes(each.name));
  return ignoredParameters.includes(name) && !isEvery;
}
