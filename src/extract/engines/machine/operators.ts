import { struct } from "./scope.ts";
import {
  DATA,
  derived,
  either,
  entriesOf,
  type Foreign,
  foreign,
  is,
  isScalar,
  itemsOf,
  list,
  mapOptions,
  mayBeInput,
  optionsOf,
  plain,
  textOf,
  type Value,
} from "./values.ts";

const LONGEST_TEXT = 200_000;
const LONGEST_COUNT = 16;
const MOST_INPUT_FORMS = 6;
const JOINS = /^(?:concatenate|[+/])$/;
const MOST_COMBINATIONS = 1_000;

/** True or false when every option agrees, else undefined. */
export function truthOf(value: Value): boolean | undefined {
  if (isScalar(value)) return Boolean(value);
  if (value.kind === "either") {
    const truths = new Set(value.options.map(truthOf));
    return truths.size === 1 ? [...truths][0] : undefined;
  }
  if (value.kind === "foreign") return value.sketch ? true : undefined;
  if (value.kind === "list")
    return value.items.every((item) => is(item, "foreign")) ? emptyOrUnknown(value.items.length) : true;
  if (value.kind === "struct" && !value.type && value.slots.size === 0) return value.filledBy ? undefined : false;
  return true;
}

function emptyOrUnknown(length: number): false | undefined {
  return length === 0 ? false : undefined;
}

export function applyOperator(operator: string, left: Value, right: Value): Value {
  const [lefts, rights] = [optionsOf(left), optionsOf(right)];
  const combinations = lefts.length * rights.length;
  // A command with n optional parts has 2^n forms, and the caller's input must not be lost among them.
  if (
    combinations > MOST_INPUT_FORMS &&
    JOINS.test(operator) &&
    [left, right].some(mayBeInput) &&
    !lefts.some((each) => is(each, "list"))
  )
    return { ...foreign(), sketch: `${textOf(left) ?? "…"}…`, parts: [left, right], isInput: true };
  if (
    combinations > MOST_COMBINATIONS ||
    (combinations > 1 && sizeOf(lefts) * rights.length + sizeOf(rights) * lefts.length > LONGEST_TEXT)
  ) {
    return { ...foreign("", DATA), sketch: textOf(left) };
  }
  return mapOptions(left, (first) => mapOptions(right, (second) => apply(operator, plain(first), plain(second))));
}

function sizeOf(values: Value[]): number {
  return values.reduce<number>(
    (size, value) => size + (is(value, "list") ? value.items.length * 8 : sketchOf(value).length),
    0,
  );
}

/** Joins values as text. Where a part is unknown, the result keeps the rest as a sketch. */
export function concatenate(parts: readonly Value[]): Value {
  return parts.reduce<Value>((text, part) => applyOperator("concatenate", text, part), "");
}

/** The whole numbers from one up to another, where both are known and there are few. */
export function countBetween(from: Value | undefined, to: Value | undefined): Value {
  if (typeof from !== "number" || typeof to !== "number" || !(to - from <= LONGEST_COUNT)) return foreign();
  return list(Array.from({ length: to - from }, (_, offset) => from + offset));
}

function apply(operator: string, left: Value, right: Value): Value {
  if (operator === "concatenate") return join(left, right);
  if (operator === "==" || operator === "!=") {
    const equal = areEqual(left, right);
    return equal === undefined ? compared(left, right) : equal === (operator === "==");
  }
  if (operator === "in") return contains(right, left) ?? foreign();
  if (typeof left === "number" && typeof right === "number") return calculate(operator, left, right);
  if (operator === "+" && (is(left, "list") || is(right, "list"))) return list([...itemsOf(left), ...itemsOf(right)]);
  if (operator === "+" && (isText(left) || isText(right) || [left, right].some(mayBeInput))) return join(left, right);
  if (operator === "/" && (typeof left === "string" || isText(right) || mayBeInput(right)))
    return join(join(left, "/"), right);
  if (operator === "|" && is(left, "struct")) return struct([...entriesOf(left), ...entriesOf(right)]);
  if (operator === "|" && is(left, "list")) return list([...left.items, ...itemsOf(right)]);
  if (operator === "|") return either([left, right]);
  // What is taken from a set depends on settings more often than not, and the union over them is wanted.
  if ((operator === "-" || operator === "&") && is(left, "list")) return left;
  return derived(is(left, "foreign") ? left : right, operator);
}

/** With a model's column, a comparison makes a condition that holds the input as a bound value. */
function compared(left: Value, right: Value): Value {
  const isColumn = is(left, "foreign") && !left.isInput && (!left.origin.startsWith("%") || is(left.of, "type"));
  return isColumn && mayBeInput(right) ? derived(right, "%checked") : foreign();
}

function isText(value: Value): boolean {
  return typeof value === "string" || (is(value, "foreign") && value.sketch !== undefined);
}

function join(left: Value, right: Value): Value {
  if (left === "" && is(right, "foreign")) return right;
  const text = sketchOf(left) + sketchOf(right);
  if (text.length > LONGEST_TEXT) return { ...foreign("", DATA), sketch: text.slice(0, LONGEST_TEXT) };
  const unknown = [left, right].find((part) => part === null || !isScalar(part));
  if (unknown === undefined) return text;
  return {
    ...derived(unknown, ""),
    sketch: text,
    parts: [left, right],
    isInput: [left, right].some(mayBeInput),
  } satisfies Foreign;
}

function sketchOf(value: Value): string {
  if (value !== null && isScalar(value)) return String(value);
  return (is(value, "foreign") && value.sketch) || "…";
}

function areEqual(left: Value, right: Value): boolean | undefined {
  if (is(left, "foreign") || is(right, "foreign")) return undefined;
  // A flag is a setting, whatever its default.
  if (typeof left === "boolean" || typeof right === "boolean") return undefined;
  if (isScalar(left) && isScalar(right)) return left === right;
  if (left === null || right === null) {
    const other = left ?? right;
    return mayBeNil(other) ? undefined : false;
  }
  return left === right || (is(left, "type") && is(right, "type") ? false : undefined);
}

/** Go's zero slice and zero map equal `nil`, and are held as empty ones. */
function mayBeNil(value: Value): boolean {
  if (is(value, "list")) return value.items.length === 0;
  return is(value, "struct") && value.slots.size === 0 && !value.at;
}

function contains(whole: Value, part: Value): boolean | undefined {
  if (typeof part !== "string") return undefined;
  if (typeof whole === "string") return whole.includes(part);
  const items = itemsOf(whole).map(plain);
  return items.includes(part) || (items.every(isScalar) ? false : undefined);
}

function calculate(operator: string, left: number, right: number): Value {
  const results: Record<string, Value> = {
    "+": left + right,
    "-": left - right,
    "*": left * right,
    "<": left < right,
    "<=": left <= right,
    ">": left > right,
    ">=": left >= right,
  };
  return results[operator] ?? foreign();
}
