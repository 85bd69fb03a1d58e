import type { Scalar } from "../../machine/syntax.ts";
import { type Foreign, foreign, textOf } from "../../machine/values.ts";
import type { Declaration } from "../syntax/declaration.ts";

export const DEEPEST_CALL = 8;

/** What an expression is known to be. Parts are worked out on demand, so a tool's handler never is. */
export type ConstantValue = Scalar | Foreign | CompositeValue;

export type Lazy = () => ConstantValue;

/** A list, a map, a builder or an instance: the four libraries spell too many of them to tell apart by type. */
export interface CompositeValue {
  kind: "thing";
  /** The name of its type, "" for a plain object, or `LIST`. */
  type: string;
  /** The items of a list, or the positional arguments of a constructor. */
  items: Lazy[];
  fields: Map<string, Lazy>;
  /** Its type, if the program declares it. */
  declared?: Declaration;
}

export interface CallArgument {
  name?: string;
  value: Lazy;
}

export const LIST = "[]";
/** The type of a schema that a library derives from the type named in its first item. */
export const DERIVED_SCHEMA = "%schema";

/** The type of a lambda, whose only item is its result. */
export const LAMBDA = "%lambda";

/** Thrown when a combination of choices turns out not to occur in the program. */
export class RuledOut extends Error {}

export function composite(type: string, given: CallArgument[] = []): CompositeValue {
  return {
    kind: "thing",
    type,
    items: given.flatMap(({ name, value }) => (name === undefined ? [value] : [])),
    fields: new Map(given.flatMap(({ name, value }) => (name === undefined ? [] : [[name, value]]))),
  };
}

export function isComposite(value: ConstantValue | undefined): value is CompositeValue {
  return typeof value === "object" && value?.kind === "thing";
}

export function isUnknown(value: ConstantValue | undefined): value is Foreign {
  return typeof value === "object" && value?.kind === "foreign";
}

/** A value that is asked for while it is being worked out is unknown. */
export function lazy(work: () => ConstantValue): Lazy {
  let result: ConstantValue | undefined;
  return () => {
    if (result === undefined) {
      result = foreign();
      result = work();
    }
    return result;
  };
}

/** One spelling for `input_schema`, `InputSchema`, `getInputSchema` and `with_input_schema`. */
export function plainKey(name: string): string {
  return name
    .replace(/^(?:[gGsS]et|[wW]ith)(?=[A-Z_])/, "")
    .replaceAll("_", "")
    .toLowerCase();
}

export function fieldOf({ fields, type }: CompositeValue, name: string): Lazy | undefined {
  const key = plainKey(name);
  return (type === "" ? fields.get(name) : undefined) ?? [...fields].findLast(([each]) => plainKey(each) === key)?.[1];
}

/** The text, with "…" for each part that is not known. */
export function sketchOf(value: ConstantValue | undefined): string | undefined {
  return isComposite(value) ? undefined : textOf(value);
}
