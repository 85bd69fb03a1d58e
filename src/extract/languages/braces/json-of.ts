import { asObject, tryParseJson } from "../../../model/json.ts";
import {
  type ConstantValue,
  DERIVED_SCHEMA,
  isComposite,
  LIST,
  sketchOf,
} from "../../engines/braces/constants/values.ts";
import type { Project } from "../../engines/braces/project.ts";
import type { Declaration } from "../../engines/braces/syntax/declaration.ts";
import { schemaOfType } from "./schema.ts";

const DEEPEST = 12;
const MOST_NODES = 4000;

/** The JSON that a folded value stands for. A schema is often written as a string. */
export function jsonOf(project: Project, value: ConstantValue | undefined, from: Declaration): unknown {
  let nodesLeft = MOST_NODES;
  const convert = (inner: ConstantValue | undefined, depth: number): unknown => {
    if (--nodesLeft < 0 || depth > DEEPEST) return undefined;
    if (typeof inner === "string" && depth === 0) return tryParseJson(inner);
    if (!isComposite(inner)) return typeof inner === "object" ? sketchOf(inner) : inner;
    if (inner.type === DERIVED_SCHEMA) return schemaOfType(project, String(inner.items[0]?.()), from);
    if (inner.type === LIST) return inner.items.map((item) => convert(item(), depth + 1));
    const isTyped = inner.type !== "" || from.file.grammar.hasDirectives;
    const keyOf = (key: string): string =>
      isTyped && /^(?:Type|Description|Properties|Required|Enum|Items)$/.test(key) ? key.toLowerCase() : key;
    const fields = Object.fromEntries(
      [...inner.fields].map(([key, field]) => [keyOf(key), convert(field(), depth + 1)]),
    );
    if (inner.declared || !/Schema|Input/.test(inner.type)) return fields;
    // The SDKs' schema types take their properties and required names by position, each in its own order.
    const positional = inner.items.map((item) => convert(item(), depth + 1));
    const properties = positional.find((item) => Object.keys(asObject(item)).length > 0);
    return { properties, required: positional.find(Array.isArray), ...fields };
  };
  return convert(value, 0);
}
