import { is, isScalar, optionsOf, type Place, type Struct, type Value } from "../../engines/machine/values.ts";
import type { Collector } from "./collector.ts";
import { promptResourceText, roleOf } from "./prompts-resources.ts";

const CONTENT_KEYS = /^(?:text|blob|content|contents|messages|template)$/i;
const MOST_VALUES = 2000;

/** Keeps all the text in what an SDK's maker of a prompt or a resource was given. */
export function notePromptOrResource(collector: Collector, maker: string, given: Value[], at: Place): void {
  const pending = new Set(given.flatMap(optionsOf));
  for (const value of pending) {
    if (pending.size < MOST_VALUES) for (const inner of partsOf(value).flatMap(optionsOf)) pending.add(inner);
  }
  const strings = [...pending].filter((value) => typeof value === "string");
  for (const { role, text } of promptResourceText(roleOf(maker), strings, at)) collector.addText(role, text, at);
}

/** A dictionary in the protocol's own form, as a server without an SDK writes it. */
export function noteListedPromptsResources(collector: Collector, { slots, at }: Struct): void {
  const kind = ["arguments", "uri", "uriTemplate"].find((key) => slots.has(key));
  if (at && kind && slots.has("name") && slots.has("description"))
    notePromptOrResource(collector, kind === "arguments" ? "prompt" : "resource", describingValues(slots), at);
}

export function describingValues(fields: ReadonlyMap<Value, Value>): Value[] {
  return [...fields].flatMap(([key, value]) => (isScalar(key) && !CONTENT_KEYS.test(String(key)) ? [value] : []));
}

function partsOf(value: Value): Value[] {
  if (is(value, "list")) return value.items;
  // An instance of the program's own class is a service, and no part of a definition.
  if (is(value, "struct")) return is(value.type, "type") ? [] : describingValues(value.slots);
  if (!is(value, "foreign")) return [];
  return [value.sketch ?? null, ...(value.call ? [...value.call.args, ...describingValues(value.call.named)] : [])];
}
