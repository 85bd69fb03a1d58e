import { asArray, asObject, type JsonObject } from "../../../../model/json.ts";
import { resultOf } from "../../../engines/javascript/evaluate/calls.ts";
import { entriesOf, getMember, itemsOf } from "../../../engines/javascript/evaluate/members.ts";
import { chainOf, shapeOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import {
  entryOf,
  isPrimitive,
  List,
  ObjectValue,
  oneOf,
  presentOptions,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { type Conversion, type Field, fieldOf, plain, schemaOfFields } from "./json-schema.ts";
import { proseOf } from "./text.ts";

/** The names, in lower case, that zod, TypeBox and valibot give to their simple types. */
const SIMPLE_TYPES: Record<string, string> = {
  ...Object.fromEntries(
    "string email url uuid guid date datetime base64 stringformat isodatetime isodate"
      .split(" ")
      .map((name) => [name, "string"]),
  ),
  number: "number",
  numberformat: "number",
  int: "integer",
  integer: "integer",
  bigint: "integer",
  boolean: "boolean",
  record: "object",
  object: "object",
  null: "null",
};
const OPTIONAL = new Set(["optional", "nullish", "exactoptional", "default", "prefault"]);
/** Where bundled zod keeps what a type was made from. */
const DEFINITION_KEYS = [
  "innerType",
  "element",
  "values",
  "entries",
  "options",
  "value",
  "schema",
  "in",
  "getter",
  "type",
];

/** Reads a chain of calls such as `z.enum(["a"]).optional().describe("…")` as JSON Schema. */
export function schemaOfTerm(conversion: Conversion, term: Unknown): Field {
  const [base, ...modifiers] = chainOf(term).filter((link) => link.args || isConstantType(link));
  if (!base) return { schema: {}, optional: false };
  const shape = shapeOf(conversion.evaluation, term);
  const field = shape ? { schema: schemaOfFields(conversion, shape), optional: false } : baseField(conversion, base);
  const options = base.args?.at(-1);
  const isSettings =
    options instanceof ObjectValue && !(options instanceof List) && !(shape && base.args?.length === 1);
  const described = isSettings ? withSettings(conversion, field, options) : field;
  return modifiers.reduce((current, link) => modify(conversion, current, link), described);
}

/** Effect's simple types are values, such as `Schema.String`, where other libraries have calls. */
function isConstantType({ name = "", parent }: Unknown): boolean {
  return parent?.name === "Schema" && /^(?:String|Number|Boolean|Int)$/.test(name);
}

function baseField(conversion: Conversion, base: Unknown): Field {
  const { kind, args } = readCall(conversion, base);
  const [first, second] = args;
  const required = (schema: JsonObject): Field => ({ schema, optional: false });
  const type = entryOf(SIMPLE_TYPES, kind);
  if (type) return required({ type });
  if (OPTIONAL.has(kind))
    return modify(conversion, fieldOf(conversion, first), new Unknown(undefined, "default", undefined, [second]));
  switch (kind) {
    case "enum":
    case "nativeenum":
    case "picklist":
    case "literals":
      return required(enumOf(conversion, first));
    case "literal":
      return required(enumOf(conversion, choicesIn(args)));
    case "array":
    case "set":
      return required({ type: "array", items: fieldOf(conversion, first).schema });
    case "union":
    case "discriminatedunion":
    case "variant":
    case "intersect":
    case "intersection": {
      const list = args.find((argument) => argument instanceof List);
      const members = list ? itemsOf(conversion.evaluation, list).items : args;
      return required({ anyOf: members.map((member) => fieldOf(conversion, member).schema) });
    }
    case "pipe":
      return modifyBySteps(conversion, fieldOf(conversion, first), args.slice(1));
    case "lazy":
      return fieldOf({ ...conversion, depth: conversion.depth + 3 }, resultOf(conversion.evaluation, first));
    default: {
      // Anything else that is given a schema wraps or converts it: `preprocess`, `zodToJsonSchema`, `fromJsonSchema`.
      const inner =
        args.find((argument) => presentOptions(argument).some((option) => option instanceof Unknown && option.args)) ??
        first;
      return { ...fieldOf(conversion, inner), ...(kind === "any" || kind === "unknown" ? { optional: true } : {}) };
    }
  }
}

/** A call of a builder, or the construction of a bundled zod type from its definition. */
function readCall({ evaluation }: Conversion, { name = "", args = [] }: Unknown): { kind: string; args: Value[] } {
  const [definition] = args;
  if (!/^\$?Zod/.test(name) || !(definition instanceof ObjectValue))
    return { kind: name.toLowerCase().replace(/^_|_$/, ""), args };
  const read = (key: string): Value =>
    definition.slots?.has(key) ? getMember(evaluation, definition, key) : undefined;
  const typeName = [read("typeName"), name].find((candidate) => typeof candidate === "string") ?? "";
  const made = DEFINITION_KEYS.map(read).find((value) => value !== undefined);
  return {
    kind: typeName.replace(/^\$?Zod(?:Mini)?/, "").toLowerCase(),
    args: [made, resultOf(evaluation, read("defaultValue"))],
  };
}

function modify(conversion: Conversion, { schema, optional }: Field, { name = "", args = [] }: Unknown): Field {
  const [first] = args;
  switch (name) {
    case "describe":
    case "description":
      return { schema: { ...schema, description: proseOf(first) }, optional };
    case "meta":
    case "annotate":
    case "annotations":
    case "openapi":
      return withSettings(conversion, { schema, optional }, first);
    case "optional":
    case "nullish":
    case "default":
    case "prefault":
      return {
        schema: isPrimitive(first) && first !== undefined ? { ...schema, default: first } : schema,
        optional: true,
      };
    case "check":
      return modifyBySteps(conversion, { schema, optional }, args);
    case "pipe":
      return { schema: { ...fieldOf(conversion, first).schema, ...schema }, optional };
    case "valid":
    case "oneOf":
      return { schema: { ...schema, ...enumOf(conversion, choicesIn(args)) }, optional };
    case "int":
      return { schema: { ...schema, type: "integer" }, optional };
    case "array":
      return { schema: { type: "array", items: schema }, optional: false };
    case "or":
      return { schema: { anyOf: [schema, fieldOf(conversion, first).schema] }, optional };
    case "extract":
    case "exclude": {
      const named = asArray(plain(conversion, first));
      return {
        schema: {
          ...schema,
          enum: asArray(schema.enum).filter((choice) => named.includes(choice) === (name === "extract")),
        },
        optional,
      };
    }
    default:
      return { schema, optional };
  }
}

/** Valibot and zod's small build take as arguments what the others chain. */
function modifyBySteps(conversion: Conversion, start: Field, steps: Value[]): Field {
  const isAffordable = (step: Value): step is Unknown => step instanceof Unknown && conversion.budget.parts-- > 0;
  return steps.filter(isAffordable).reduce((field, step) => modify(conversion, field, step), start);
}

function withSettings(conversion: Conversion, { schema, optional }: Field, settings: Value): Field {
  const known = ["description", "default", "enum"].flatMap((key) => {
    const value =
      settings instanceof ObjectValue && settings.slots?.has(key)
        ? plain(conversion, getMember(conversion.evaluation, settings, key))
        : undefined;
    return value === undefined || Object.keys(asObject(value)).length > 0 ? [] : [[key, value]];
  });
  return { schema: { ...schema, ...Object.fromEntries(known) }, optional };
}

function enumOf({ evaluation }: Conversion, given: Value): JsonObject {
  const values = presentOptions(given).flatMap((option) =>
    isPrimitive(option) ? [option] : entriesOf(evaluation, option).pairs.flatMap(([, value]) => presentOptions(value)),
  );
  const choices = [...new Set(values.filter(isPrimitive))];
  return choices.length > 0 ? { type: typeof choices[0], enum: choices } : { type: "string" };
}

/** Choices are given one by one, or as one list. */
function choicesIn(args: Value[]): Value {
  return args.every(isPrimitive) ? oneOf(args) : args[0];
}
