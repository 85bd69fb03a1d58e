import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { getMember } from "../../../engines/javascript/evaluate/members.ts";
import {
  Closure,
  isCallable,
  List,
  ObjectValue,
  presentOptions,
  type Slot,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";

const NAME_KEYS = ["name", "toolName", "id"];
const INPUT_KEYS = [
  "inputSchema",
  "input_schema",
  "parameters",
  "schema",
  "paramsSchema",
  "argsShape",
  "params",
  "input",
];
/** Keys of look-alikes: an OpenAPI parameter, a resource, a prompt, a command. */
const FOREIGN_KEYS = ["in", "uri", "uriTemplate", "mimeType", "arguments", "argsSchema", "flags"];
/** Where a described HTTP parameter goes. */
const PARAMETER_PLACE = /^(?:query|path|body|header)$/i;
export const TOOL_NAME = /^[\w$][\w$./:-]{0,127}$/;

/** What a registration or a definition says of one tool. Any part may be a choice, or unknown. */
export interface Parts {
  name: Value;
  description: Value;
  input: Value;
  annotations: Value;
  title: Value;
  /** The function that answers its calls, the object that holds that function, or the name of a decorated method. */
  handler?: Value;
}

/** Whether an object looks like a tool, going by its own keys. This is asked of every object, so it is cheap. */
export function isToolShaped({ slots }: ObjectValue): boolean {
  if (!slots?.has("description")) return false;
  const has = (key: string): boolean => slots.has(key);
  const isInput = (key: string): boolean => {
    const slot = slots.get(key);
    return typeof slot === "object" && !(slot instanceof List && typeof slot.items[0] === "string");
  };
  if (FOREIGN_KEYS.some(has)) return false;
  return has("inputSchema") || (INPUT_KEYS.some(isInput) && !isParameter(slots));
}

function isParameter(slots: Map<string, Slot>): boolean {
  const type = slots.get("type");
  return typeof slots.get("required") === "boolean" || (typeof type === "string" && PARAMETER_PLACE.test(type));
}

export function partsOfObject(evaluation: Evaluation, object: Value): Parts {
  const first = (keys: string[]): Value => firstKnown(keys.map((key) => getMember(evaluation, object, key)));
  return {
    name: first(NAME_KEYS),
    description: first(["description"]),
    input: first(INPUT_KEYS),
    annotations: first(["annotations"]),
    title: first(["title"]),
    handler: object,
  };
}

/** `tool(name, description?, shape?, annotations?, handler)`, `registerTool(name, config, handler)` or `addTool(config)`. */
export function partsOfCall(evaluation: Evaluation, method: string, [name, ...rest]: Value[]): Parts {
  if (
    presentOptions(name).some((option) => option instanceof ObjectValue) ||
    (rest.length === 0 && name instanceof Unknown)
  )
    return { ...partsOfObject(evaluation, name), handler: rest.findLast(isCallable) ?? name };
  const config = method === "tool" ? rest.find(isConfig) : rest[0];
  // The SDK takes the first function, whatever follows it.
  const last = rest.find((each) => each instanceof Closure && each.node.kind === "function") ?? rest.at(-1);
  if (config) return { ...partsOfObject(evaluation, config), name, handler: last };
  const given = rest.filter((argument) => !presentOptions(argument).some((option) => option instanceof Closure));
  const description = isText(given[0]) || given.length > 2 ? given.shift() : undefined;
  const annotations = given.find(isAnnotations);
  return {
    name,
    description,
    input:
      given.findLast((argument) => argument !== annotations && isKnownInput(argument)) ??
      given.find((argument) => argument instanceof Unknown && argument !== rest.at(-1)),
    annotations,
    title: undefined,
    handler: last,
  };
}

/** A member of something unknown is never absent, so one that the code really gave is preferred. */
function firstKnown(values: Value[]): Value {
  const present = values.filter((value) => value !== undefined);
  return present.find((value) => !(value instanceof Unknown) || value.args || value.text) ?? present[0];
}

function isText(value: Value): boolean {
  return presentOptions(value).some(
    (option) => typeof option === "string" || (option instanceof Unknown && option.text !== undefined),
  );
}

export function isConfig(value: Value): boolean {
  return (
    value instanceof ObjectValue &&
    (value.slots?.has("inputSchema") || typeof value.slots?.get("description") === "string")
  );
}

function isAnnotations(value: Value): boolean {
  return presentOptions(value).some((option) => {
    if (!(option instanceof ObjectValue)) return false;
    return (
      typeof option.slots?.get("title") === "string" ||
      [...(option.slots?.keys() ?? [])].some((key) => key.endsWith("Hint"))
    );
  });
}

function isKnownInput(value: Value): boolean {
  return presentOptions(value).some(
    (option) =>
      (option instanceof ObjectValue && !(option instanceof List) && option.slots) ||
      (option instanceof Unknown && (option.args || option.parent?.args)),
  );
}

/** A definition is often kept in a record with its handler. */
export function withParts(value: Value): Value[] {
  if (value instanceof List) return [value, ...value.items.slice(0, 2)];
  if (!(value instanceof ObjectValue)) return [value];
  return [
    value,
    ...["schema", "tool", "definition", "default", "spec", "metadata", "mcp"]
      .map((key) => value.slots?.get(key))
      .filter((slot) => slot instanceof ObjectValue),
  ];
}
