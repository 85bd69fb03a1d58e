import type { JsonObject } from "../../../../model/json.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { List, ObjectValue, presentOptions, type Value } from "../../../engines/javascript/evaluate/values.ts";
import { schemaOfTerm } from "./builders.ts";
import { type Conversion, fieldOf, isTableOfFields, schemaOfFields, schemaOfNamedFields } from "./json-schema.ts";

const MOST_PARTS = 4000;

/** A tool's input as JSON Schema, whether it is written as that, built with a library, or a table of fields. */
export function inputSchemaOf(evaluation: Evaluation, input: Value): JsonObject {
  const conversion: Conversion = {
    evaluation,
    depth: 0,
    budget: { parts: MOST_PARTS },
    schemaOfTerm(term) {
      return schemaOfTerm(this, term);
    },
  };
  const schemas = presentOptions(input).map((option) => {
    if (option instanceof List) return schemaOfNamedFields(conversion, option);
    return option instanceof ObjectValue && isTableOfFields(evaluation, option)
      ? schemaOfFields(conversion, option)
      : fieldOf(conversion, option).schema;
  });
  return schemas.length > 1 ? { anyOf: schemas } : (schemas[0] ?? {});
}
