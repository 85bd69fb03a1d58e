import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { chainOf, isSchema, shapeOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import { List, ObjectValue, presentOptions, Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import { packageNameOf } from "../../../engines/javascript/project/resolve.ts";
import { FRAMEWORK } from "./sdk.ts";

const DEEPEST = 6;
const DOWNLOADS = /^(?:fetch|axios|node-fetch|undici|got|ky|https?)$/;
const JOINS = /^(?:extend|safeExtend|merge|and|or)$/;

/** What a schema's parameters come from, where that is a dependency or a download. */
export function unreadInSchema(evaluation: Evaluation, schema: Value, depth = 0): Unknown[] {
  if (depth > DEEPEST) return [];
  const inner = (value: Value): Unknown[] => unreadInSchema(evaluation, value, depth + 1);
  return presentOptions(schema).flatMap((option): Unknown[] => {
    evaluation.spend();
    if (option instanceof List) return option.items.flatMap(inner);
    if (option instanceof ObjectValue) {
      const parts = ["properties", "allOf", "anyOf", "oneOf"].map((key) => readSlot(option.slots?.get(key), option));
      const isJsonSchema = option.slots?.get("type") === "object";
      return [...(option.unkeyed ?? []), ...(isJsonSchema ? parts : [])].flatMap(inner);
    }
    if (!(option instanceof Unknown)) return [];
    const [base, ...later] = chainOf(option).filter(({ args }) => args);
    const joined = later.filter(({ name = "" }) => JOINS.test(name)).map(({ args }) => args?.[0]);
    // A builder or a converter is read through what it is given. A dependency's own schema is given nothing.
    const given = base?.args?.filter((argument) => typeof argument === "object") ?? [];
    const name = base?.name ?? "";
    // What a library's `defineTool` was not given, it does not have.
    if (/tool$/i.test(name) && given.length > 0) return [];
    const isBuilt = (given.length > 0 && /schema/i.test(name)) || shapeOf(evaluation, base) || isSchema(base);
    if (isBuilt && !JOINS.test(name)) return [...given, ...joined].flatMap(inner);
    return isFromOutside(evaluation, option) && !FRAMEWORK.test(option.origin ?? "") ? [option] : [];
  });
}

/** What a description comes from, where that is a download or a dependency's own text. A translator's is not. */
export function unreadInDescription(evaluation: Evaluation, description: Value): Unknown[] {
  return presentOptions(description)
    .filter((option) => option instanceof Unknown)
    .filter((text) => text.text === undefined && isFromOutside(evaluation, text))
    .filter((text) => DOWNLOADS.test(text.origin ?? "") || chainOf(text).every(({ args }) => !args?.length));
}

function isFromOutside({ outside }: Evaluation, { origin = "" }: Unknown): boolean {
  return outside.has(packageNameOf(origin)) || DOWNLOADS.test(origin);
}
