import {
  Check,
  Choice,
  Closure,
  Computed,
  Dictionary,
  isPrimitive,
  Joined,
  List,
  Native,
  type ObjectValue,
  Pattern,
  type Slot,
  Unknown,
} from "../../../engines/javascript/evaluate/values.ts";
import { Input } from "./input.ts";
import type { Run } from "./run.ts";
import { HTTP_CLIENTS } from "./tables/libraries.ts";

const MOST_PARTS = 160;
const LONGEST_TEXT = 20_000;

const ids = new WeakMap<object, number>();
let lastId = 0;

export function idOf(value: object): number {
  const id = ids.get(value) ?? ++lastId;
  ids.set(value, id);
  return id;
}

/** Spells values out, so that two calls which were given the same, as far as anything is known, have one key. */
export class Fingerprint {
  /** Undefined if the values are too large to tell apart, or hold a function that the handler made. */
  readonly key: string | undefined;
  holdsInput = false;
  /** Whether they hold anything that the handler made, which a callee could change or keep. */
  isFresh = false;
  /** Whether they hold an older object that the handler has changed. */
  isChanged = false;
  private parts = 0;
  private readonly run: Run;

  constructor(run: Run, values: readonly Slot[]) {
    this.run = run;
    const key = this.ofAll(values);
    this.key = this.parts > MOST_PARTS || key.length > LONGEST_TEXT ? undefined : key;
    run.evaluation.spend(Math.min(this.parts, MOST_PARTS) >> 1);
  }

  private ofAll(values: Iterable<Slot> = []): string {
    let key = "";
    for (const value of values) {
      if (++this.parts > MOST_PARTS) break;
      key += `${this.of(value)},`;
    }
    return `(${key})`;
  }

  private of(value: Slot): string {
    if (isPrimitive(value)) return typeof value === "string" ? `${value.length}"${value}` : String(value);
    if (value instanceof Choice) return `|${this.ofAll(value.options)}`;
    if (value instanceof Unknown) return this.ofUnknown(value);
    if (value instanceof Computed || value instanceof Native || !this.run.state.isNew(value)) return `#${idOf(value)}`;
    if (!this.run.state.isPassing(value.birth)) return this.ofChanged(value);
    if (value instanceof Pattern) return `/${value.source}/${value.flags}`;
    if (value instanceof Closure) this.parts = Infinity;
    this.isFresh = true;
    const items =
      value instanceof List
        ? [value.loose, ...value.items]
        : value instanceof Dictionary
          ? [...value.entries].flat()
          : [];
    return `{${this.ofSlots(value)}${this.ofAll([value.prototype, ...items, ...(value.unkeyed ?? [])])}`;
  }

  /** Of an object that outlives the call, only the settings count. */
  private ofChanged(value: ObjectValue): string {
    this.isChanged = true;
    const settings = [...(value.slots?.values() ?? [])].flatMap((slot): readonly Slot[] =>
      slot instanceof Choice ? slot.options : [slot],
    );
    return `#${idOf(value)}${this.ofAll(new Set(settings.filter((each) => typeof each === "string")))}`;
  }

  private ofUnknown(value: Unknown): string {
    const { origin = "", name, parent, args, traced } = value;
    this.holdsInput ||= traced;
    if (value instanceof Input) return `<${value.parameter}>`;
    if (value instanceof Check) return `?${this.ofAll([value.value, value.passes, value.kind])}`;
    // What is done with a response does not depend on what was asked for.
    if (isResponse(this.run, value)) return `response ${origin}`;
    const added = this.run.added.get(value)?.flat() ?? this.run.stored.get(value);
    this.isFresh ||= (args !== undefined && !parent) || value instanceof Joined;
    const parts = value instanceof Joined ? value.parts : [parent, value.atMost, args !== undefined, ...(args ?? [])];
    return `${origin}.${name}${traced}${this.ofSlots(value)}${this.ofAll(parts)}${added ? this.ofAll(added) : ""}`;
  }

  private ofSlots({ slots }: ObjectValue | Unknown): string {
    return slots ? `${[...slots.keys()]}${this.ofAll(slots.values())}` : "";
  }
}

function isResponse({ answers }: Run, value: Unknown): boolean {
  const { origin = "", name = "" } = value;
  return answers.has(value) && (origin === "fetch" || HTTP_CLIENTS.test(origin)) && !/^(?:create|extend)/.test(name);
}
