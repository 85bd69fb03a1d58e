import { resultOf } from "./calls.ts";
import type { Evaluation } from "./evaluation.ts";
import { copyProperties, getMember, readSlot } from "./members.ts";
import { List, ObjectValue, presentOptions, Unknown, type Value } from "./values.ts";

const SCHEMA_LIBRARY = /^(?:zod\d?|valibot|@sinclair\/typebox|typebox|yup|joi)(?:$|[/-])|[/-]zod(?:$|\/)/;
const BUILDS_OBJECT = /^(?:zod)?(?:strict|loose)?object$|^(?:struct|type)$/i;
const LONGEST_CHAIN = 64;

/** Whether a value was built with a schema library, such as zod. A library may re-export one as `z`. */
export function isSchema(value: Value): value is Unknown {
  if (!(value instanceof Unknown) || !value.args) return false;
  return SCHEMA_LIBRARY.test(value.origin ?? "") || chainOf(value).some(({ name }) => name === "z");
}

/** The links of `z.string().optional()`, from the first to the last. */
export function chainOf(term: Unknown): Unknown[] {
  const chain = [term];
  for (let link = term.parent; link && chain.length < LONGEST_CHAIN; link = link.parent) chain.push(link);
  return chain.reverse();
}

/** The parts of a schema that code reads back to build other schemas and lists of names. */
export function memberOfSchema(evaluation: Evaluation, schema: Unknown | undefined, name: string | undefined): Value {
  if (name === "shape" && (schema?.args || schema?.parent?.name === "_def")) return shapeOf(evaluation, schema);
  if (!schema?.args) return undefined;
  if (name === "value" || name === "description") {
    const maker = name === "value" ? "literal" : "describe";
    return chainOf(schema).findLast((link) => link.name === maker && link.args)?.args?.[0];
  }
  if (name !== "options" && name !== "enum" && name !== "Enum") return undefined;
  const choices = chainOf(schema).find((link) => link.name === "enum" && link.args)?.args?.[0];
  if (!(choices instanceof List) || name === "options") return choices instanceof List ? choices : undefined;
  const table = evaluation.objectValue();
  for (const choice of choices.items) if (typeof choice === "string") table.define(choice, choice);
  return table;
}

/** The fields of an object schema, after whatever extends, picks or omits them. */
export function shapeOf(evaluation: Evaluation, schema: Value, depth = 0): ObjectValue | undefined {
  const [term] = presentOptions(schema);
  if (term instanceof ObjectValue) return term;
  if (!(term instanceof Unknown) || depth > 8) return undefined;
  let shape: ObjectValue | undefined;
  for (const { name = "", args } of chainOf(term)) {
    const [first] = args ?? [];
    if (!args) continue;
    if (!shape)
      shape = initialShape(
        evaluation,
        name,
        presentOptions(first).find((option) => option instanceof ObjectValue),
      );
    else if (/^(?:extend|safeExtend|merge|and)$/.test(name))
      shape = merged(evaluation, shape, shapeOf(evaluation, first, depth + 1));
    else if (name === "pick" || name === "omit")
      shape = selected(evaluation, shape, (key) => Boolean(getMember(evaluation, first, key)) === (name === "pick"));
    else if (name === "partial" && !first) shape = loosened(evaluation, shape);
  }
  return shape;
}

function initialShape(evaluation: Evaluation, name: string, given: Value): ObjectValue | undefined {
  if (!(given instanceof ObjectValue) || given instanceof List) return undefined;
  if (!/^\$?Zod/.test(name)) return BUILDS_OBJECT.test(name) ? given : undefined;
  // Bundled zod constructs each type from its definition, whose `shape` is a function in version 3.
  const shape = resultOf(evaluation, getMember(evaluation, given, "shape"));
  return shape instanceof ObjectValue ? shape : undefined;
}

function merged(evaluation: Evaluation, shape: ObjectValue, added: ObjectValue | undefined): ObjectValue {
  const result = evaluation.objectValue();
  for (const part of [shape, added]) copyProperties(evaluation, result, part);
  return result;
}

function selected(evaluation: Evaluation, shape: ObjectValue, keeps: (key: string) => boolean): ObjectValue {
  const result = evaluation.objectValue();
  for (const [key, field] of shape.slots ?? []) if (keeps(key)) result.define(key, field);
  return result;
}

function loosened(evaluation: Evaluation, shape: ObjectValue): ObjectValue {
  const result = evaluation.objectValue();
  for (const [key, slot] of shape.slots ?? []) {
    const field = readSlot(slot, shape);
    result.define(key, field instanceof Unknown ? new Unknown(field.origin, "optional", field, []) : field);
  }
  return result;
}
