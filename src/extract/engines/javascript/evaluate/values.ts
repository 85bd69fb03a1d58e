import type { ClassNode, FunctionNode, Primitive } from "../syntax/nodes.ts";
import type { Site } from "../syntax/source.ts";
import type { Evaluation } from "./evaluation.ts";
import type { Scope } from "./scope.ts";

/** What is known of a value without running the program. */
export type Value = Primitive | ObjectValue | Unknown | Choice;

/** A property that is worked out when it is read: a getter, a live export, or JSON that is not yet converted. */
export class Computed {
  readonly read: (receiver: Value) => Value;

  constructor(read: (receiver: Value) => Value) {
    this.read = read;
  }
}

export type Slot = Value | Computed;

const MOST_COMPARED = 64;

/** An object. A property that may be absent has `undefined` among its options. */
export class ObjectValue {
  /** When it was made. Code that may not run can overwrite only what it made itself. */
  readonly birth: number;
  slots: Map<string, Slot> | undefined;
  prototype: Value;
  /** Values under keys that are not known, and unknown objects that were spread into it. */
  unkeyed: Value[] | undefined;

  /** Whether it is, or holds, something like a tool. Code that handles it is followed to its end. */
  holdsTool = false;

  constructor(birth: number) {
    this.birth = birth;
  }

  define(key: string, slot: Slot): this {
    this.slots ??= new Map();
    this.slots.set(key, slot);
    return this;
  }

  addUnkeyed(value: Value): void {
    this.unkeyed ??= [];
    // Merging an object into itself again and again would double the list each time.
    if (this.unkeyed.length > MOST_COMPARED || !this.unkeyed.includes(value)) this.unkeyed.push(value);
  }
}

/** An array or a set. An unknown item stands for any number of them. */
export class List extends ObjectValue {
  items: Value[] = [];
  /** Whether some of the items may be absent. */
  loose = false;
  isSet = false;
}

export class Dictionary extends ObjectValue {
  readonly entries = new Map<Value, Value>();
}

/** A proxy, whose every property is worked out by its `get` trap. */
export class ProxyValue extends ObjectValue {
  read: (name: string) => Value = () => undefined;
}

/** The key of `Symbol.iterator`. */
export const ITERATOR = "#symbol iterator";

export class Pattern extends ObjectValue {
  source = "";
  flags = "";
}

export class Closure extends ObjectValue {
  readonly node: FunctionNode | ClassNode;
  readonly scope: Scope;
  /** Where `super` starts looking. */
  home: ObjectValue | undefined;
  /** For a method: the latest instance of its class. For a function in an object literal: that object. */
  receiver: Value;
  calls = 0;
  /** Whether it was handed on as a value, so that code which was not followed may call it. */
  escaped = false;

  constructor(birth: number, node: FunctionNode | ClassNode, scope: Scope) {
    super(birth);
    this.node = node;
    this.scope = scope;
  }

  get text(): string {
    return this.scope.frame.source.text.slice(this.node.start, this.node.end);
  }
}

export interface Invocation {
  self: Value;
  args: Value[];
  site: Site;
}

export type Builtin = (evaluation: Evaluation, invocation: Invocation) => Value;

/** A function of the language or of Node that the evaluator models itself. */
export class Native extends ObjectValue {
  readonly run: Builtin;

  constructor(run: Builtin) {
    super(0);
    this.run = run;
  }
}

/** A value from outside the code that is read. It remembers how it came about: `z.string().optional()` is three. */
export class Unknown {
  /** The package, or the global, that it comes from. */
  readonly origin: string | undefined;
  /** The last name that was looked up on the way to it. */
  readonly name: string | undefined;
  /** What that name was looked up on. */
  readonly parent: Unknown | undefined;
  /** Set if it is the result of calling that name. */
  readonly args: Value[] | undefined;
  /** For a string with unknown parts: the rest of it. */
  text: string | undefined;
  /** For the length of a list that may lack some items: the most that it can be. */
  atMost: number | undefined;
  /** What the code has assigned to it. */
  slots: Map<string, Slot> | undefined;
  /** Whether it may be made from the input that a tracer follows. */
  traced: boolean;

  constructor(origin?: string, name?: string, parent?: Unknown, args?: Value[]) {
    this.origin = origin;
    this.name = name;
    this.parent = parent;
    this.args = args;
    this.traced = parent?.traced ?? false;
  }
}

/** A string that is put together from parts, not all of them known. */
export class Joined extends Unknown {
  readonly parts: readonly Value[];

  constructor(parts: readonly Value[], origin?: string) {
    super(origin);
    this.parts = parts;
    this.traced = parts.some(isTraced);
  }
}

/** The answer to a test of a traced value. `passes` is the answer which shows the value to be harmless. */
export class Check extends Unknown {
  readonly value: Value;
  readonly passes: boolean;
  /** What is tested: its characters, its being one fixed string, its being a number, its being a table's key, or the verb that it has as a query. */
  readonly kind: "form" | "equality" | "type" | "key" | "verb";

  constructor(value: Value, passes: boolean, kind: Check["kind"]) {
    super();
    this.kind = kind;
    this.value = value;
    this.passes = passes;
  }
}

/** What `typeof` gives for a traced value. */
export class TypeName extends Unknown {
  readonly value: Value;

  constructor(value: Value) {
    super();
    this.value = value;
  }
}

/** One of several values, depending on a setting or on anything else that is not known. */
export class Choice {
  readonly options: readonly Option[];

  constructor(options: readonly Option[]) {
    this.options = options;
  }
}

/** What a table of the code's own holds under a traced key. If it is anything, the key is one of the table's. */
export class Entry extends Choice {
  readonly key: Value;

  constructor({ options }: Choice, key: Value) {
    super(options);
    this.key = key;
  }
}

export type Option = Exclude<Value, Choice>;

export const UNKNOWN = new Unknown();
const MOST_OPTIONS = 500;
const MOST_UNKNOWN_OPTIONS = 3;

export function oneOf(values: readonly Value[]): Value {
  if (values.length < 2 && !(values[0] instanceof Choice)) return values[0];
  const distinct = new Set<Option>();
  let unknowns = 0;
  let traced: Set<Unknown> | undefined;
  for (const value of values) {
    for (const option of optionsOf(value)) {
      if (option instanceof Unknown && option.traced) traced = (traced ?? new Set()).add(option);
      else if (!(option instanceof Unknown) || distinct.has(option) || ++unknowns <= MOST_UNKNOWN_OPTIONS)
        distinct.add(option);
    }
    if (distinct.size > MOST_OPTIONS) return tooMany([...distinct]);
  }
  const options = traced ? [...distinct, ...fewTraced([...traced])] : [...distinct];
  return options.length > 1 ? new Choice(options) : options[0];
}

/** A description that grows under each of many conditions is still known to say what its longest version does. */
function tooMany(options: Option[]): Unknown {
  const texts = options.map((option) => (option instanceof Unknown ? option.text : option));
  const longest = texts.reduce<string>(
    (best, text) => (typeof text === "string" && text.length > best.length ? text : best),
    "",
  );
  return longest.includes(" ") ? Object.assign(new Unknown(), { text: `${longest}…` }) : UNKNOWN;
}

/** Other unknowns past the first few are dropped. These are folded into one, so that no input is lost. */
function fewTraced(traced: Unknown[]): Unknown[] {
  return traced.length > MOST_UNKNOWN_OPTIONS ? [new Joined([new Choice(traced)])] : traced;
}

export function isTraced(value: Value): boolean {
  return value instanceof Choice ? value.options.some(isTraced) : value instanceof Unknown && value.traced;
}

export function optionsOf(value: Value): readonly Option[] {
  return value instanceof Choice ? value.options : [value];
}

/** The options that are neither null nor undefined. */
export function presentOptions(value: Value): Option[] {
  if (!(value instanceof Choice)) return value === undefined || value === null ? [] : [value];
  return value.options.filter((option) => option !== undefined && option !== null);
}

export function mapOptions(value: Value, change: (option: Option) => Value): Value {
  return value instanceof Choice ? oneOf(value.options.map(change)) : change(value);
}

export function isPrimitive(value: Slot): value is Primitive {
  return typeof value !== "object" || value === null;
}

export function isCallable(value: Value): value is Closure | Native {
  return value instanceof Closure || value instanceof Native;
}

export function holdsTool(slot: Slot): boolean {
  const value = slot instanceof Choice ? slot.options.at(-1) : slot;
  if (!(value instanceof List)) return value instanceof ObjectValue && value.holdsTool;
  const ends = [value.items[0], value.items.at(-1)].flatMap(optionsOf);
  return ends.some((item) => item instanceof ObjectValue && item.holdsTool);
}

/** Undefined when it may be either. */
export function truthOf(value: Value): boolean | undefined {
  if (value instanceof Unknown) return value.atMost === 0 ? false : undefined;
  if (!(value instanceof Choice)) return Boolean(value);
  const first = truthOf(value.options[0]);
  return value.options.every((option) => truthOf(option) === first) ? first : undefined;
}

export function entryOf<Entry>(table: Record<string, Entry>, name: string | undefined): Entry | undefined {
  return name !== undefined && Object.hasOwn(table, name) ? table[name] : undefined;
}
