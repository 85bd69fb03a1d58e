import type { AgentText } from "../../../../model/content.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { entriesOf } from "../../../engines/javascript/evaluate/members.ts";
import {
  Closure,
  isCallable,
  List,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";
import { type PromptResourceRole, promptResourceText, roleOf } from "../../common/prompts-resources.ts";
import { attempt, beginLastStage } from "./budget.ts";
import { placeOf } from "./gaps.ts";
import { requestMethodOf } from "./sdk.ts";
import type { Occurrence, ToolRecorder } from "./tool-recorder.ts";

const OFFERS = /^(?:(?:register|add|define)(?:App)?|Mcp)?(?:Prompt|Resource(?:Template)?)s?$|^(?:prompt|resource)$/;
const LISTS = /^List(?:Prompts|Resources|ResourceTemplates)Request|^(?:prompts|resources(?:\/templates)?)\/list$/;
const CONTENT_KEYS = /^(?:text|blob|content|contents|messages|template)$/;
const MOST_VALUES = 5000;

/** A prompt or a resource, which a client shows to the model as it does a tool. */
export interface PromptOrResource extends Occurrence<Value[]> {
  role: PromptResourceRole;
  isHandler?: boolean;
}

export function notePromptOrResource({ offers }: ToolRecorder, method: string, args: Value[], site: Site): void {
  const request = method === "setRequestHandler" ? (requestMethodOf(args[0]) ?? "") : "";
  if (LISTS.test(request)) offers.push({ role: roleOf(request), value: args.slice(-1), site, isHandler: true });
  // A library that asks questions in a terminal has a `prompt` too, which takes no handler.
  else if (OFFERS.test(method) && (method !== "prompt" || args.some(isCallable)))
    offers.push({ role: roleOf(method), value: args, site });
}

/** An object in the protocol's own form, however it comes to be listed. */
export function notePromptResourceObject({ offers }: ToolRecorder, objectValue: ObjectValue, site: Site): void {
  const has = (key: string): boolean => objectValue.slots?.has(key) ?? false;
  const prompts = objectValue.slots?.size === 1 ? objectValue.slots.get("prompts") : undefined;
  if (prompts instanceof List) offers.push({ role: "prompt", value: [prompts], site });
  if (!has("description") || !has("name")) return;
  if (has("uri") || has("uriTemplate")) offers.push({ role: "resource", value: [objectValue], site });
  else if (has("arguments") || has("argsSchema")) offers.push({ role: "prompt", value: [objectValue], site });
}

export function promptResourceTexts({ evaluation, offers }: ToolRecorder): AgentText[] {
  beginLastStage(evaluation);
  const texts: AgentText[] = [];
  const seen = new Set<Value>();
  // Asking a handler may add offers, which are then come to in their turn.
  for (const { role, value, site, isHandler } of offers) {
    attempt(evaluation, placeOf(site), () => {
      const ask = (handler: Value): Value =>
        call(evaluation, handler, { self: undefined, args: [new Unknown()], site });
      const given = isHandler ? value.map((handler) => evaluation.maybe(() => ask(handler))) : value;
      texts.push(...promptResourceText(role, stringsIn(evaluation, given, seen), placeOf(site)));
    });
  }
  return texts;
}

function stringsIn(evaluation: Evaluation, roots: Value[], seen: Set<Value>): string[] {
  const strings: string[] = [];
  const pending = roots.flatMap(presentOptions);
  for (const value of pending) {
    if (seen.has(value) || pending.length > MOST_VALUES) continue;
    seen.add(value);
    if (typeof value === "string") strings.push(value);
    else if (value instanceof Unknown)
      pending.push(...[value.text, value.args && value.parent, ...(value.args ?? [])].flatMap(presentOptions));
    else if (
      value instanceof ObjectValue &&
      !(value instanceof Closure) &&
      (value.prototype === undefined || roots.includes(value))
    )
      for (const [key, inner] of entriesOf(evaluation, value).pairs)
        if (!CONTENT_KEYS.test(String(typeof key === "string" && key))) pending.push(...presentOptions(inner));
  }
  return strings;
}
