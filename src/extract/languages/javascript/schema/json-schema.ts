import { asObject, asStrings, type JsonObject } from "../../../../model/json.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { entriesOf, getMember } from "../../../engines/javascript/evaluate/members.ts";
import {
  Choice,
  isCallable,
  isPrimitive,
  List,
  ObjectValue,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { schemaOfArkType } from "./arktype.ts";
import { proseOf } from "./text.ts";
import { isValibotObject, termOfValibot } from "./valibot.ts";

const DEEPEST_SCHEMA = 12;
const SCHEMA_KEYWORDS = ["type", "properties", "$ref", "anyOf", "oneOf", "allOf", "$schema", "enum"];

/** A schema, and whether the field that it describes may be left out. */
export interface Field {
  schema: JsonObject;
  optional: boolean;
}

/** One conversion. Schemas share parts and may hold themselves, so both depth and size are bounded. */
export interface Conversion {
  evaluation: Evaluation;
  depth: number;
  budget: { parts: number };
  /** For what a schema library built, which may in turn hold plain schemas. */
  schemaOfTerm(this: Conversion, term: Unknown): Field;
}

export function fieldOf(outer: Conversion, value: Value): Field {
  const conversion = { ...outer, depth: outer.depth + 1 };
  if (conversion.depth > DEEPEST_SCHEMA || outer.budget.parts-- < 0) return { schema: {}, optional: false };
  if (value instanceof Choice) {
    const fields = presentOptions(value).map((option) => fieldOf(conversion, option));
    const optional = fields.length < value.options.length || fields.some((field) => field.optional);
    return { schema: { anyOf: fields.map(({ schema }) => schema) }, optional };
  }
  if (value instanceof Unknown) return conversion.schemaOfTerm(value);
  if (typeof value === "string") return schemaOfArkType(value);
  if (!(value instanceof ObjectValue)) return { schema: {}, optional: false };
  if (isValibotObject(value)) return conversion.schemaOfTerm(termOfValibot(outer.evaluation, value));
  // Some frameworks wrap a field: `{ type: z.string(), description }`.
  const wrapped = ["type", "schema"]
    .map((key) => getMember(outer.evaluation, value, key))
    .find((inner) => inner instanceof Unknown && inner.args);
  const own = asObject(plain(conversion, value));
  if (!wrapped) return { schema: own, optional: own.required !== true };
  const inner = fieldOf(conversion, wrapped);
  return {
    schema: { ...inner.schema, description: own.description ?? inner.schema.description },
    optional: inner.optional,
  };
}

export function schemaOfFields(conversion: Conversion, table: ObjectValue): JsonObject {
  const fields = entriesOf(conversion.evaluation, table).pairs.flatMap(([key, value]): [string, Field][] => {
    if (typeof key !== "string") return [];
    const field = fieldOf(conversion, value);
    // ArkType marks an optional field by its key.
    return [key.endsWith("?") ? [key.slice(0, -1), { ...field, optional: true }] : [key, field]];
  });
  return objectSchema(fields);
}

/** Data as JSON, as far as it is known. */
export function plain(outer: Conversion, value: Value): unknown {
  if (isPrimitive(value)) return value;
  const conversion = { ...outer, depth: outer.depth + 1 };
  if (conversion.depth > DEEPEST_SCHEMA || outer.budget.parts-- < 0 || isCallable(value)) return undefined;
  if (value instanceof Choice) return plainChoice(conversion, value);
  if (value instanceof List)
    return value.items.map((item) => plain(conversion, item)).filter((item) => item !== undefined);
  if (value instanceof Unknown) return plainUnknown(conversion, value);
  const pairs = entriesOf(conversion.evaluation, value).pairs.flatMap(([key, child]) => {
    const converted =
      key === "description" && !(child instanceof ObjectValue)
        ? (proseOf(child) ?? plain(conversion, child))
        : plain(conversion, child);
    return typeof key === "string" ? [[key, converted]] : Object.entries(asObject(converted));
  });
  return Object.fromEntries(pairs);
}

function plainChoice(conversion: Conversion, choice: Choice): unknown {
  const known = presentOptions(choice)
    .map((option) => plain(conversion, option))
    .filter((option) => option !== undefined);
  if (known.every((option) => Array.isArray(option))) return known.length > 0 ? [...new Set(known.flat())] : undefined;
  return typeof known[0] === "object" ? Object.assign({}, ...known.map(asObject)) : known[0];
}

function plainUnknown(conversion: Conversion, term: Unknown): unknown {
  if (term.text !== undefined) return proseOf(term);
  // A converter that is given a name puts the schema under it.
  if (!term.args && term.parent?.name === "definitions") return plain(conversion, term.parent.parent);
  if (!term.args) return term.parent && term.name ? asObject(plain(conversion, term.parent))[term.name] : undefined;
  const { schema } = conversion.schemaOfTerm(term);
  return Object.keys(schema).length > 0 ? schema : undefined;
}

/** `[{ name, type, description, required }]` */
export function schemaOfNamedFields(conversion: Conversion, list: List): JsonObject {
  const fields = list.items.flatMap((item): [string, Field][] => {
    const [name] = asStrings([getMember(conversion.evaluation, item, "name")]);
    return name ? [[name, fieldOf(conversion, item)]] : [];
  });
  return objectSchema(fields);
}

function objectSchema(fields: [string, Field][]): JsonObject {
  const properties = Object.fromEntries(fields.map(([key, { schema }]) => [key, schema]));
  return { type: "object", properties, required: fields.filter(([, { optional }]) => !optional).map(([key]) => key) };
}

/** A field may be called `type` or `properties`, but then it is a schema itself. */
export function isTableOfFields(evaluation: Evaluation, objectValue: ObjectValue): boolean {
  if (objectValue.unkeyed?.some((part) => part instanceof Unknown && /json/i.test(`${part.name} ${part.origin}`)))
    return false;
  return SCHEMA_KEYWORDS.every((keyword) => {
    const [value] = objectValue.slots?.has(keyword) ? presentOptions(getMember(evaluation, objectValue, keyword)) : [];
    if (value instanceof ObjectValue) return !(value instanceof List) && keyword !== "properties";
    return value === undefined || (value instanceof Unknown && value.args !== undefined);
  });
}
