import { toolFromJson } from "../../extract/tools/tool-schema.ts";
import { asObject, isObject } from "../../model/json.ts";
import { compareText, counted, messageOf } from "../../model/text.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import type { Policy } from "../../policy/decide.ts";
import { wordingDigest } from "../../rules/changes/wording-digest.ts";
import { type AgreedTool, type Agreement, decideLive } from "../protection/agreements.ts";
import { sha256 } from "../stack/launch-digest.ts";
import { suppliedLists } from "../state/supplied-lists.ts";
import { listNames } from "../terminal/layout.ts";
import type { Gate } from "./filter.ts";
import { type FirstSeen, type SeenTool, writeFirstSeen } from "./first-seen.ts";
import { judgeInSubprocess } from "./judge-subprocess.ts";

const NAMES_ROOM = 300;

/** Judges live definitions by our rules, and holds back what is new or changed since the user agreed or guard first looked. */
export class PolicyGate implements Gate {
  /** Resolves once all that was seen is stored. */
  saved: Promise<void> = Promise.resolve();
  readonly #policy: Policy;
  readonly #agreement: Agreement | undefined;
  readonly #agreed: Map<string, AgreedTool>;
  readonly #key: string;
  readonly #seen: Map<string, SeenTool>;
  /** The definition that was last judged for each name. */
  readonly #judged = new Map<string, string>();
  readonly #allowed = new Set<string>();
  /** For the whole session, so that a second tool of the same name cannot stand in for it. */
  readonly #denied = new Set<string>();
  #isWhole: boolean;
  #isSaving = false;

  constructor(policy: Policy, agreement: Agreement | undefined, { key, isWhole, tools }: FirstSeen) {
    this.#policy = policy;
    this.#agreement = agreement;
    this.#agreed = new Map(agreement?.tools.map((tool) => [tool.name, tool]));
    this.#key = key;
    this.#isWhole = isWhole;
    this.#seen = new Map(tools.map((tool) => [tool.name, tool]));
  }

  judge(entries: unknown[]): boolean[] {
    const tools = entries.map(toolFromJson);
    const changed = new Set<string>();
    const unjudged: ToolDefinition[] = [];
    for (const [at, tool] of tools.entries()) {
      const definition = definitionDigest(entries[at]);
      if (!tool || this.#judged.get(tool.name) === definition || this.#denied.has(tool.name)) continue;
      this.#judged.set(tool.name, definition);
      unjudged.push(tool);
      if (!this.#isAsSeen(tool, definition)) changed.add(tool.name);
    }
    const denied = (unjudged.length > 0 ? judgeInSubprocess(unjudged) : []).flatMap((tool) => {
      const agreed = changed.has(tool.name)
        ? undefined
        : (this.#agreed.get(tool.name) ?? { name: tool.name, decision: "allow" });
      return decideLive(this.#policy, tool, agreed) === "deny" ? tool.name : [];
    });
    for (const name of denied) this.#denied.add(name);
    for (const tool of tools) if (tool) this.#allowed.add(tool.name);
    this.#tell(denied, changed);
    return tools.map((tool) => tool !== null && !this.#denied.has(tool.name));
  }

  listed(): void {
    // An empty list is what many servers give until one signs in.
    if (this.#isWhole || this.#seen.size === 0) return;
    this.#isWhole = true;
    this.#save();
  }

  allows(name: string): boolean | undefined {
    return this.#denied.has(name) ? false : this.#allowed.has(name) || undefined;
  }

  forget(): void {
    this.#allowed.clear();
  }

  /** An agreement can hold the user's choices with no list behind them. */
  #hasAgreedList(): boolean {
    return this.#agreement?.digest !== undefined;
  }

  /** Notes a tool that may be taken as it first shows itself. */
  #isAsSeen(tool: ToolDefinition, definition: string): boolean {
    const agreed = this.#hasAgreedList() ? this.#agreed.get(tool.name) : undefined;
    if (this.#hasAgreedList() && !agreed) return false;
    const agreedAs = agreed && [this.#agreement?.version, this.#agreement?.digest, agreed.wordingDigest].join();
    const seen = this.#seen.get(tool.name);
    if (seen && seen.agreedAs === agreedAs) return seen.definition === definition;
    if (agreed ? differsFromLearnt(tool, agreed) : this.#isWhole) return false;
    this.#seen.set(tool.name, { name: tool.name, definition, agreedAs });
    this.#save();
    return true;
  }

  /** All that one page adds is written once. */
  #save(): void {
    if (this.#isSaving) return;
    this.#isSaving = true;
    const write = (): Promise<void> => {
      this.#isSaving = false;
      return writeFirstSeen(this.#key, { key: this.#key, isWhole: this.#isWhole, tools: [...this.#seen.values()] });
    };
    this.saved = this.saved
      .then(write)
      .catch((error) =>
        console.error(`policylayer guard: a later change of these tools will go unseen. ${messageOf(error)}`),
      );
  }

  #tell(denied: string[], changed: Set<string>): void {
    const [held, refused] = [denied.filter((name) => changed.has(name)), denied.filter((name) => !changed.has(name))];
    const say = (names: string[], why: string, next = ""): void => {
      if (names.length > 0)
        console.error(
          `policylayer guard: hides ${counted(names.length, "tool")} ${why}: ${listNames(names, NAMES_ROOM)}.${next}`,
        );
    };
    say(refused, `under the ${this.#policy.preset} preset`);
    const reset = "run this guard line once with --reset";
    say(
      held,
      "as new or changed",
      ` To agree, ${this.#hasAgreedList() ? "run policylayer learn on this server, then policylayer protect" : reset}.`,
    );
  }
}

/** Wording that was read from code often differs a little from what runs. Wording that was learnt must not, unless a secret was cut from it. */
function differsFromLearnt(tool: ToolDefinition, agreed: AgreedTool): boolean {
  if (agreed.wordingDigest === undefined || agreed.wordingDigest === wordingDigest(tool)) return false;
  const isAgreed = (learnt: ToolDefinition): boolean =>
    learnt.name === tool.name &&
    wordingDigest(learnt) === agreed.wordingDigest &&
    !JSON.stringify(learnt).includes("<secret>");
  return suppliedLists.read().lists.some(({ tools }) => tools.some(isAgreed));
}

/** Of all that reaches the model or decides about a call, in whatever order its keys come. */
function definitionDigest(entry: unknown): string {
  const { title, description, inputSchema, outputSchema, annotations } = asObject(entry);
  const sorted = (key: string, value: unknown): unknown => {
    if (isObject(value)) return Object.fromEntries(Object.entries(value).sort(([a], [b]) => compareText(a, b)));
    return Array.isArray(value) && (key === "required" || key === "enum") ? value.toSorted() : value;
  };
  return sha256(JSON.stringify([title, description, inputSchema, outputSchema, annotations], sorted));
}
