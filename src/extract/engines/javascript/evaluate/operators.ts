import type { Primitive } from "../syntax/nodes.ts";
import type { Evaluation } from "./evaluation.ts";
import { getMember } from "./members.ts";
import {
  Check,
  Choice,
  Dictionary,
  Entry,
  isCallable,
  isPrimitive,
  isTraced,
  Joined,
  List,
  mapOptions,
  ObjectValue,
  type Option,
  oneOf,
  optionsOf,
  Pattern,
  presentOptions,
  TypeName,
  truthOf,
  UNKNOWN,
  Unknown,
  type Value,
} from "./values.ts";

const LONGEST_STRING = 200_000;
const MOST_COMBINATIONS = 600;
const MOST_VERSIONS_OF_PROSE = 4;
const CHARACTERS_PER_STEP = 256;

const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "/": (left, right) => left / right,
  "%": (left, right) => left % right,
  "|": (left, right) => left | right,
  "&": (left, right) => left & right,
};
const ORDER: Record<string, (left: string | number, right: string | number) => boolean> = {
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

export function applyUnary(operator: string, operand: Value): Value {
  if (operator === "void") return undefined;
  if (operator === "!") return negate(operand);
  return mapOptions(operand, (option) => {
    if (operator === "typeof" && option instanceof Unknown && option.traced && option.text === undefined)
      return new TypeName(option);
    if (option instanceof Unknown) return operator === "typeof" && option.text !== undefined ? "string" : UNKNOWN;
    if (operator === "typeof") return isCallable(option) ? "function" : typeof option;
    if (typeof option !== "number") return UNKNOWN;
    if (operator === "-") return -option;
    return operator === "+" ? option : UNKNOWN;
  });
}

/** Notes by which key a value was found, where that is traced and the table's own keys are fixed. */
export function entryUnder(key: Value, keys: Iterable<Value>, found: Value): Value {
  if (!(found instanceof Choice && isTraced(key) && truthOf(found) === undefined)) return found;
  const all = [...keys];
  return all.length > 0 && all.every((each) => typeof each === "string") ? new Entry(found, key) : found;
}

function negate(operand: Value): Value {
  if (operand instanceof Entry) return new Check(operand.key, false, "key");
  if (!optionsOf(operand).some((option) => option instanceof Check)) return verdict(truthOf(operand), false);
  return mapOptions(operand, (option) =>
    option instanceof Check ? new Check(option.value, !option.passes, option.kind) : verdict(truthOf(option), false),
  );
}

/** A comparison of traced input with fixed strings. Undefined for any other operation. */
function compareTraced({ tracer }: Evaluation, operator: string, left: Value, right: Value): Value {
  if (operator === "in" && isTraced(left) && right instanceof ObjectValue)
    return tracer?.test(left, [...(right.slots?.keys() ?? [])]);
  if (
    left instanceof TypeName &&
    /^[=!]==?$/.test(operator) &&
    /^(?:number|boolean|bigint)$/.test(typeof right === "string" ? right : "")
  )
    return new Check(left.value, operator.startsWith("="), "type");
  if (left instanceof Entry && right === undefined && /^[=!]==?$/.test(operator))
    return new Check(left.key, operator.startsWith("!"), "key");
  const [traced, fixed] = isTraced(left) ? [left, right] : [right, left];
  if (!/^[=!]==?$/.test(operator) || !isTraced(traced) || typeof fixed !== "string") return undefined;
  const answer = tracer?.test(traced, [fixed]);
  return operator.startsWith("!") ? negate(answer) : answer;
}

export function applyBinary(evaluation: Evaluation, operator: string, left: Value, right: Value): Value {
  const compared = evaluation.tracer && operator !== "+" ? compareTraced(evaluation, operator, left, right) : undefined;
  if (compared) return compared;
  if (!(left instanceof Choice || right instanceof Choice)) return applyToOptions(evaluation, operator, left, right);
  const combinations = optionsOf(left).length * optionsOf(right).length;
  evaluation.spend(Math.min(combinations, MOST_COMBINATIONS));
  if (operator === "+" && combinations > MOST_VERSIONS_OF_PROSE && evaluation.tracer && mayBeText(left, right))
    return joined([present(left), present(right)], knownText(longest(left)) + knownText(longest(right)));
  if (operator === "+" && combinations > MOST_VERSIONS_OF_PROSE && isProse(left, right))
    return concatenate(evaluation, longest(left), longest(right));
  if (combinations > MOST_COMBINATIONS) return UNKNOWN;
  // Code checks for a missing value before it builds text from it, and no option records such a check.
  if (operator === "+" && [left, right].some(mayBeMissing))
    return applyBinary(evaluation, operator, present(left), present(right));
  return mapOptions(left, (one) => mapOptions(right, (other) => applyToOptions(evaluation, operator, one, other)));
}

/** Undefined when it cannot be told. */
export function areEqual(left: Value, right: Value): boolean | undefined {
  const answers = new Set<boolean | undefined>();
  for (const one of optionsOf(left)) {
    for (const other of optionsOf(right))
      answers.add(one instanceof Unknown || other instanceof Unknown ? undefined : one === other);
  }
  return answers.size === 1 ? [...answers][0] : undefined;
}

/** An answer as a value: whether it is the one expected, or unknown. */
export function verdict(answer: boolean | undefined, expected = true): Value {
  return answer === undefined ? UNKNOWN : answer === expected;
}

/** Whether a value that was looked up is there. */
export function presence(found: Value): Value {
  return verdict(areEqual(found, undefined), false);
}

/** A string of which only some is known, with its parts remembered. */
export function joined(parts: readonly Value[], text: string, origin?: string): Unknown {
  const whole = new Joined(parts, origin);
  whole.text = text;
  return whole;
}

function applyToOptions(evaluation: Evaluation, operator: string, left: Option, right: Option): Value {
  switch (operator) {
    case "===":
    case "!==":
      return verdict(areEqual(left, right), operator === "===");
    case "==":
    case "!=":
      return verdict(areEqual(left ?? null, right ?? null), operator === "==");
    case "+":
      return typeof left === "number" && typeof right === "number"
        ? left + right
        : concatenate(evaluation, left, right);
    case "in":
      return right instanceof ObjectValue ? presence(getMember(evaluation, right, left)) : UNKNOWN;
    case "instanceof":
      return isInstance(evaluation, left, right);
    default:
      // A loop up to the length of a list visits every item that may be there.
      if (operator === "<" && right instanceof Unknown && right.atMost !== undefined)
        return compute("<", left, right.atMost);
      return compute(operator, left, right);
  }
}

function mayBeMissing(value: Value): boolean {
  return value instanceof Choice && presentOptions(value).length < value.options.length;
}

function present(value: Value): Value {
  return oneOf(presentOptions(value));
}

function compute(operator: string, left: Option, right: Option): Value {
  if (typeof left === "string" && typeof right === "string") return ORDER[operator]?.(left, right) ?? UNKNOWN;
  if (typeof left !== "number" || typeof right !== "number") return UNKNOWN;
  return (ORDER[operator] ?? ARITHMETIC[operator])?.(left, right) ?? UNKNOWN;
}

function concatenate(evaluation: Evaluation, left: Option, right: Option): Value {
  if (!mayBeText(left, right)) return UNKNOWN;
  const [start, end] = [knownText(left), knownText(right)];
  evaluation.spend(Math.floor((start.length + end.length) / CHARACTERS_PER_STEP));
  if (start.length + end.length > LONGEST_STRING) return UNKNOWN;
  if (isPrimitive(left) && isPrimitive(right)) return start + end;
  return joined([left, right], start + end, [left, right].find((side) => side instanceof Unknown)?.origin);
}

function mayBeText(left: Value, right: Value): boolean {
  const isText = (side: Option): boolean =>
    typeof side === "string" || (side instanceof Unknown && (Boolean(side.text) || side.traced));
  return optionsOf(left).some(isText) || optionsOf(right).some(isText);
}

function knownText(value: Option): string {
  if (isPrimitive(value)) return String(value);
  return (value instanceof Unknown ? value.text : undefined) ?? "…";
}

/** A description with many optional sentences has too many versions to keep, and the fullest says the most. */
function isProse(left: Value, right: Value): boolean {
  const hasSpace = (option: Option): boolean => knownText(option).includes(" ");
  return optionsOf(left).every(hasSpace) || optionsOf(right).every(hasSpace);
}

function longest(value: Value): Option {
  return optionsOf(value).reduce((best, option) => (knownText(option).length > knownText(best).length ? option : best));
}

function isInstance(evaluation: Evaluation, value: Option, type: Option): Primitive | Unknown {
  if (isPrimitive(value)) return false;
  if (value instanceof Unknown) return UNKNOWN;
  const builtins = {
    Array: value instanceof List && !value.isSet,
    Set: value instanceof List && value.isSet,
    Map: value instanceof Dictionary,
    RegExp: value instanceof Pattern,
  };
  for (const [name, answer] of Object.entries(builtins)) if (evaluation.globals.get(name) === type) return answer;
  const wanted = getMember(evaluation, type, "prototype");
  let { prototype } = value;
  for (let depth = 0; prototype instanceof ObjectValue && depth < 32; depth++) {
    if (prototype === wanted) return true;
    prototype = prototype.prototype;
  }
  return prototype === undefined && type !== evaluation.globals.get("Object") && !isCallable(value) ? false : UNKNOWN;
}
