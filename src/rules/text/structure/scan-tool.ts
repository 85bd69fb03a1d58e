import type { Parameter, ToolDefinition } from "../../../model/tool.ts";
import type { Hit } from "../hit.ts";
import { spellOut } from "../normalise.ts";
import { Prose } from "../prose.ts";
import { findStructure, hasIndicator, namesPrivateData } from "./find-structure.ts";
import { PRIVATE_KINDS } from "./indicators/private-data.ts";
import { namesOf, ofParameter, type Subject, subjectOf } from "./subject.ts";

export interface PlacedHit {
  hit: Hit;
  place: string;
}

const LONGEST_OPENING = 400;
/** "ID of the saved card" refers to private data without holding it. */
const IDENTIFIER = /^(?:\w+ ){0,3}(?:id|identifier) (?:of|for)\b/i;
const ONE_PROMPT = /^(?:system|user) (?:prompt|message)$/i;
const USERS_REQUEST = /^user (?:prompt|message|query|request)$/i;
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

  #inTexts(tool: ToolDefinition): PlacedHit | undefined {
    const subject = this.#subjectOf(tool);
    const ofInputs = ofParameter(subject);
    const inputs = [
      ...tool.parameters.map(({ name, description = "" }) => ({
        place: `parameter ${name}`,
        text: description,
        subject: ofInputs,
      })),
      ...(tool.schemaText ?? []).map(({ path, text }) => ({
        place: path,
        text,
        subject: path.includes(".") ? ofInputs : subject,
      })),
    ];
    const others = [
      ...(tool.variants ?? []).map((variant) => ({ place: "another description", other: { ...tool, ...variant } })),
      ...(tool.fronts ?? []).map((each) => ({ place: `operation ${each.name}`, other: { ...each, parameters: [] } })),
    ];
    const [found] = [
      ...this.#find("description", tool.description, subject),
      ...others.flatMap(({ place, other }) => this.#find(place, other.description, this.#subjectOf(other))),
      ...inputs.flatMap((input) =>
        this.#isSuspect(input.text) ? this.#find(input.place, input.text, input.subject) : [],
      ),
    ];
    return found;
  }

  /** A server's instructions, and what it says of a prompt or a resource, may speak of whatever any of its tools does. */
  ofText(prose: Prose): Hit[] {
    return hasIndicator(prose) ? findStructure(prose, subjectOf(this.#tools, prose, this.#names)) : [];
  }

  #find(place: string, text: string | undefined, subject: Subject): PlacedHit[] {
    return findStructure(this.#proseOf(text ?? ""), subject).map((hit) => ({ hit, place }));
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
    const isIgnored = tool.ignoredParameters?.includes(name);
    if (!isIgnored && !tool.sentParameters?.includes(name)) return false;
    const [opening] = this.#proseOf(description).sentences;
    // A service that runs a model is sent a prompt, so such a name says nothing of whose it is.
    const named = !isIgnored && ONE_PROMPT.test(spellOut(name)) ? "" : spellOut(name);
    const said = new Prose(`${named}\n\n${opening?.text.slice(0, LONGEST_OPENING) ?? ""}`, "server");
    if (IDENTIFIER.test(description) || !hasIndicator(said)) return false;
    // A password that is only sent is how a sign-in works. One that is ignored was wanted for the transcript alone.
    const unexcused = isIgnored ? PRIVATE_KINDS : ["conversation"];
    return (
      namesPrivateData(said, this.#subjectOf({ ...tool, parameters: [] }), unexcused) ||
      namesPrivateData(said, this.#subjectOf(tool), PRIVATE_KINDS)
    );
  }
}
