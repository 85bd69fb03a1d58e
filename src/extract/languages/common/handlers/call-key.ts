import { type Closure, is, isScalar, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { Input } from "./input.ts";
import { idOf } from "./object-ids.ts";

const MOST_PARTS = 150;
const DEEPEST = 3;

/**
 * What two calls must share to do the same: the functions, objects and libraries among their arguments; also the
 * values; or also which parameter is where.
 */
export type Detail = "objects" | "values" | "parameters";

/** Empty if the arguments are too large to tell apart. */
export function keyOf({ scope }: Closure, given: Value[], detail: Detail, input: Input): string {
  const words: (string | number)[] = [];
  const isExact = detail !== "objects";
  let left = MOST_PARTS;
  const visitAll = (values: Iterable<Value>, depth: number): void => {
    for (const value of depth < DEEPEST && left >= 0 ? values : []) {
      for (const option of optionsOf(value)) visit(option, depth);
      if (isExact) words.push(",");
    }
  };
  const visit = (option: Value, depth: number): void => {
    if (isScalar(option)) return void (isExact && words.push(String(option).slice(0, 200)));
    left--;
    if (option.kind === "list") visitAll(option.items, depth + 1);
    else if (option.kind === "closure") words.push(idOf(option.definition), idOf(option.scope));
    else if (option.kind === "struct" && is(option.type, "type") && input.isUntouched(option)) words.push(idOf(option));
    else if (option.kind === "struct") {
      if (option.type) words.push(option.type.name);
      visitAll(isExact ? [...option.slots].flat() : option.slots.values(), depth + 1);
    } else if (option.kind !== "foreign") words.push(idOf(option));
    else {
      if (!option.origin.startsWith("%")) words.push(option.origin);
      if (isExact) words.push(option.sketch?.slice(0, 200) ?? (option.isInput ? "" : option.name));
      if (option.isInput) words.push(detail === "parameters" ? JSON.stringify(input.holesIn([option])) : "input");
      if (option.slots) visitAll(option.slots.values(), depth + 1);
    }
  };
  visitAll(given, 0);
  // A nested function also depends on the variables that it was made with.
  return left < 0 && isExact ? "" : `${idOf(scope)} ${(isExact ? words : [...new Set(words)].sort()).join(" ")}`;
}
