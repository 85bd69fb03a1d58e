import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { getMember } from "../../../engines/javascript/evaluate/members.ts";
import { List, type ObjectValue, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";

const MADE_FROM = ["entries", "wrapped", "item", "options", "literal"];

/** Where valibot is bundled its builders are followed, and give plain objects. */
export function isValibotObject({ slots }: ObjectValue): boolean {
  return slots?.get("kind") === "schema" && typeof slots.get("type") === "string";
}

/** The calls that would have made such an object, had the library been imported. */
export function termOfValibot(evaluation: Evaluation, schema: ObjectValue): Unknown {
  const read = (object: Value, key: string): Value => getMember(evaluation, object, key);
  const madeFrom = MADE_FROM.map((key) => read(schema, key)).find((part) => part !== undefined);
  const args = [madeFrom, read(schema, "default")].filter((part) => part !== undefined);
  const term = new Unknown("valibot", String(read(schema, "type")).replace("_", ""), undefined, args);
  const pipe = read(schema, "pipe");
  const step = pipe instanceof List ? pipe.items.find((item) => read(item, "type") === "description") : undefined;
  return step ? new Unknown("valibot", "describe", term, [read(step, "description")]) : term;
}
