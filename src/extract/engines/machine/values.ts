import { joinWordings } from "../../text/wordings.ts";
import type { Scope, Slots } from "./scope.ts";
import type { Expression, FunctionDefinition, Scalar, TypeExpression } from "./syntax.ts";

/** What an expression is known to be. */
export type Value = Scalar | List | Struct | Closure | Type | Module | Native | Foreign | Either;

export interface Place {
  file: string;
  line: number;
}

/** A part of unknown length stands as one foreign item. */
export interface List {
  kind: "list";
  items: Value[];
  isTuple?: boolean;
  /** For a function's remaining arguments: nothing is added to it later, so an empty one is empty. */
  isWhole?: boolean;
  /** For what a generator yields. */
  isYielded?: boolean;
  /** For constants that are written out in a function: the serial number of that call's variables. */
  constantOf?: number;
}

/** A dictionary, or with a type an instance. */
export interface Struct {
  kind: "struct";
  slots: Slots;
  type?: Type | Foreign;
  at?: Place;
  /** Set when code that was not read may have filled it in: what is missing is then this, not empty. */
  filledBy?: Foreign;
  /** For a dictionary that fills in a missing entry: what it calls to make one. */
  makes?: Value;
}

export interface Closure {
  kind: "closure";
  definition: FunctionDefinition;
  scope: Scope;
  /** Attributes that were set on the function. */
  slots: Slots;
  /** Leading arguments that are already given, such as the receiver. */
  bound?: Value[];
  /** Arguments that are already given by name. */
  preset?: ReadonlyMap<string, Value>;
}

export interface Type {
  kind: "type";
  name: string;
  definition: TypeExpression;
  scope: Scope;
  bases: Value[];
  slots: Slots;
}

export interface Module {
  kind: "module";
  name: string;
  scope: Scope;
}

/** A function of the language or its library that the reader models. */
export interface Native {
  kind: "native";
  name: string;
  run(call: Call): Value;
}

/** Something from outside the code that was read, with what is known of how it was reached. */
export interface Foreign {
  kind: "foreign";
  /** The package that it comes from, or `LOST`, `SETTING` or `DATA`. */
  origin: string;
  /** The last name on the way to it. A call's result has the name of what was called. */
  name: string;
  /** What it is a member, an item or the result of. */
  of?: Value;
  call?: Call;
  slots?: Slots;
  typeArguments?: Value[];
  /** For a text with unknown parts: the known ones. */
  sketch?: string;
  /** For such a text: what was joined to make it. */
  parts?: Value[];
  /** For an item: what it was looked up by. */
  key?: Value;
  /** Whether it is made of what a tool's caller sent. */
  isInput?: boolean;
  /** For one that stands for several values, so that they are worked on as one: those values. */
  alternatives?: Value[];
  /** For the result of a call that was put off: the function, and what it gave once that was needed. */
  deferred?: { closure: Closure; result?: Value };
}

/** One of several values, the likeliest first. No option is itself an Either. */
interface Either {
  kind: "either";
  options: Value[];
}

export interface Call {
  args: Value[];
  named: Map<string, Value>;
  at: Place;
  scope: Scope;
  /** The callee as written, which keeps type arguments that its value does not. */
  callee?: Expression;
  /** What a method was called on. */
  receiver?: Value;
}

/** A value of the program's own that the reader could not follow. */
export const LOST = "%lost";
/** What a user may put in place of a default. */
export const SETTING = "%setting";
/** What the program reads or is told at run time. */
export const DATA = "%data";

const MOST_OPTIONS = 600;
const MOST_SEPARATE_LISTS = 4;

type Compound = Exclude<Value, Scalar>;

export function is<Kind extends Compound["kind"]>(
  value: Value | undefined,
  kind: Kind,
): value is Extract<Compound, { kind: Kind }> {
  return typeof value === "object" && value !== null && value.kind === kind;
}

export function isScalar(value: Value | undefined): value is Scalar {
  return value === null || (value !== undefined && typeof value !== "object");
}

export function foreign(name = "", origin = LOST): Foreign {
  return { kind: "foreign", origin, name };
}

export function derived(of: Value | undefined, name: string): Foreign {
  return is(of, "foreign")
    ? { kind: "foreign", origin: of.origin, name, of, isInput: of.isInput }
    : { kind: "foreign", origin: LOST, name, of };
}

export function mayBeInput(value: Value | undefined): boolean {
  return optionsOf(value).some((option) => is(option, "foreign") && option.isInput);
}

export function list(items: Value[]): List {
  return { kind: "list", items };
}

export function tuple(...items: Value[]): List {
  return { kind: "list", items, isTuple: true };
}

export function native(name: string, run: (call: Call) => Value): Native {
  return { kind: "native", name, run };
}

/** A default that the user may change, so that no branch is ruled out by it. */
export function configurable(initial: Value, setting = ""): Value {
  return either([initial, foreign(setting, SETTING)]);
}

export function optionsOf(value: Value | undefined): Value[] {
  if (value === undefined) return [];
  return is(value, "either") ? value.options : [value];
}

export function either(values: readonly Value[]): Value {
  if (values.length === 1 && values[0] !== undefined) return values[0];
  const options = mergeLists(distinct(values.flatMap(optionsOf)));
  if (options.length > MOST_OPTIONS) options.splice(MOST_OPTIONS, options.length, foreign("", DATA));
  const [first = foreign()] = options;
  return options.length > 1 ? { kind: "either", options } : first;
}

export function mapOptions(value: Value, change: (option: Value) => Value): Value {
  return is(value, "either") ? either(value.options.map(change)) : change(value);
}

/** Unknown values that say the same thing count once. */
function distinct(values: Value[]): Value[] {
  const seen = new Map<Value, Value>();
  for (const value of values) {
    const isBare =
      is(value, "foreign") && value.origin.startsWith("%") && !value.slots && !value.call && !value.isInput;
    const key = isBare ? `\0${value.origin} ${value.name} ${value.sketch?.slice(0, 40) ?? ""}` : value;
    if (!seen.has(key)) seen.set(key, value);
  }
  return [...seen.values()];
}

/** A list that grows under each of n conditions would otherwise have 2^n versions. */
function mergeLists(options: Value[]): Value[] {
  const lists = options.filter((option): option is List => is(option, "list") && !option.isTuple);
  const [first, second] = lists;
  if (!first || !second) return options;
  const isRelated = first.items.length > 0 && first.items[0] === second.items[0];
  if (!isRelated && lists.length <= MOST_SEPARATE_LISTS) return options;
  const merged = list(unionOf(lists.map(({ items }) => items)));
  return [merged, ...options.filter((option) => !is(option, "list") || option.isTuple)];
}

/** Each item once. Where a later list is the first with words put before it, those keep their places. */
export function unionOf(lists: Value[][]): Value[] {
  const [first = []] = lists;
  const longer = lists.find((items) => items.length > first.length && items.at(-1) === first.at(-1));
  return [...new Set([longer ?? [], ...lists].flat())];
}

/** All that a loop over the value may meet. */
export function itemsOf(value: Value | undefined): Value[] {
  if (is(value, "list")) return value.items;
  if (typeof value === "string" && value.length <= 100) return [...value];
  if (is(value, "either")) return unionOf(value.options.map(itemsOf));
  if (is(value, "struct")) return [...value.slots.keys(), ...(value.filledBy ? [value.filledBy] : [])];
  if (is(value, "type")) return [...value.slots.values()].filter((item) => is(item, "struct") && item.type === value);
  return value === null || value === undefined ? [] : [derived(value, "[]")];
}

export function entriesOf(value: Value | undefined): [Value, Value][] {
  return optionsOf(value).flatMap((option): [Value, Value][] => {
    if (option === null) return [];
    const rest = is(option, "struct") ? option.filledBy : option;
    const unknown: [Value, Value][] = rest === undefined ? [] : [[derived(rest, "[]"), derived(rest, "[]")]];
    return is(option, "struct") ? [...option.slots, ...unknown] : unknown;
  });
}

/** An argument, given by name or by position. */
export function argument(call: Call, name: string, position = -1): Value | undefined {
  return call.named.has(name) ? call.named.get(name) : call.args[position];
}

/** The likeliest text, with "…" for each part that is not known. */
export function textOf(value: Value | undefined): string | undefined {
  return textsOf(value)[0];
}

/** Every text that a value can be, whole ones first. */
export function textsOf(value: Value | undefined): string[] {
  const options = optionsOf(value).map(plain);
  const sketches = options.map((option) => is(option, "foreign") && option.sketch);
  return [...new Set([...options, ...sketches])].filter(
    (text): text is string => typeof text === "string" && text !== "",
  );
}

/** All that a value can say, as one text. */
export function proseOf(value: Value | undefined): string | undefined {
  return joinWordings(textsOf(value));
}

/** A member of an enumeration stands for its value. */
export function plain(value: Value): Value {
  return is(value, "struct") && value.slots.has("_value_") ? (value.slots.get("_value_") ?? null) : value;
}

/** The type and its ancestors, nearest first. */
export function lineageOf(type: Value | undefined): Value[] {
  const lineage = new Set(optionsOf(type));
  for (const ancestor of lineage) {
    if (is(ancestor, "type")) for (const base of ancestor.bases.flatMap(optionsOf)) lineage.add(base);
  }
  return [...lineage];
}

/** The value and all that it was reached through, nearest first. */
export function trailOf(value: Value | undefined): Value[] {
  const trail: Value[] = [];
  for (let step = value; step !== undefined && trail.length < 40; step = is(step, "foreign") ? step.of : undefined) {
    trail.push(step);
  }
  return trail;
}

/** The defaults alone, where there are any. */
export function withoutSettings(value: Value): Value {
  const defaults = optionsOf(value).filter((option) => !is(option, "foreign") || option.origin !== SETTING);
  return defaults.some((option) => option !== null) ? either(defaults) : value;
}
