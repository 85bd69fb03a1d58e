import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import {
  Closure,
  Dictionary,
  List,
  ObjectValue,
  oneOf,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Source } from "../../../engines/javascript/syntax/source.ts";

/** The origin of whatever an earlier call may have left in a variable or a collection. */
export const MEMORY = "#memory";
/** An assignment that is not a declaration. A property's name keeps its dot. */
const ASSIGNED =
  /=(?![=>])(?<=(?<![\w$.]|(?:const|let|var) )(?:[\w$.]{0,60}(\.#?[\w$]{1,60})|([\w$]{1,60})) ?(?:\?\?|\|\|)?=)/g;

/** A variable or a property that is empty so far, as other calls may have filled it. */
export class Unset extends Unknown {
  /** A property's name keeps its dot. */
  readonly written: string;
  readonly holder: Scope | Value;
  readonly source: Source;

  constructor(written: string, holder: Scope | Value, source: Source) {
    super(MEMORY, written.replace(".", ""));
    this.written = written;
    this.holder = holder;
    this.source = source;
  }
}

/** The same for a map, a list or a table. */
export class Collection extends Unset {}

/** An object or a variable that outlives the call, and that the call has changed. */
interface Change {
  holder: ObjectValue | Unknown | Scope;
  name: string;
  read: () => Value;
  undo: () => void;
}

interface Mark {
  time: number;
  changes: number;
}

const assignedNames = new WeakMap<Source, Set<string>>();

/** The program's state during one call. Changes are undone afterwards, so that no tool's result depends on another's. */
export class State {
  readonly changes: Change[] = [];
  /** Counts the writes to what outlives the call. */
  version = 0;
  private readonly evaluation: Evaluation;
  private readonly start: number;
  private readonly changed = new Set<ObjectValue | Unknown>();
  /** Spans of time in which this call made things that are to outlive it. */
  private readonly kept: [from: number, to: number][] = [];

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
    this.start = evaluation.now();
  }

  /** Whether an object was made or changed by this call, and so may hold its input. */
  isNew(objectValue: ObjectValue): boolean {
    return this.isPassing(objectValue.birth) || this.changed.has(objectValue);
  }

  willChange(holder: ObjectValue | Unknown): void {
    if (holder instanceof ObjectValue && this.isPassing(holder.birth)) return;
    if (holder instanceof ObjectValue) this.version++;
    if (this.changed.has(holder)) return;
    this.changed.add(holder);
    const saved = {
      slots: holder.slots && new Map(holder.slots),
      ...(holder instanceof ObjectValue ? { unkeyed: holder.unkeyed?.slice() } : { traced: holder.traced }),
      ...(holder instanceof List ? { items: holder.items.slice(), loose: holder.loose } : {}),
      ...(holder instanceof Dictionary ? { entries: new Map(holder.entries) } : {}),
    };
    const read = (): Value => (holder instanceof ObjectValue ? holder : undefined);
    this.changes.push({ holder, name: "", read, undo: () => Object.assign(holder, saved) });
    this.evaluation.spend(((saved.slots?.size ?? 0) + (saved.items?.length ?? saved.entries?.size ?? 0)) >> 3);
  }

  willAssign(holder: Scope, name: string): void {
    if (this.isPassing(holder.birth)) return;
    const earlier = holder.variables?.get(name);
    this.version++;
    this.changes.push({
      holder,
      name,
      read: () => readSlot(holder.variables?.get(name)),
      undo: () => holder.declare(name, earlier),
    });
  }

  /** The lists that outlive the call, and that it added to. */
  get queues(): List[] {
    return [...this.changed].filter((holder) => holder instanceof List);
  }

  mark(): Mark {
    return { time: this.evaluation.now(), changes: this.changes.length };
  }

  keepSince({ time, changes }: Mark): void {
    // A list is more often a queue of this call's own work than something that was set up.
    for (const change of this.changes.splice(changes)) {
      if (change.holder instanceof List) this.changes.push(change);
      else if (!(change.holder instanceof Scope)) this.changed.delete(change.holder);
    }
    while ((this.kept.at(-1)?.[0] ?? 0) > time) this.kept.pop();
    this.kept.push([time, this.evaluation.now()]);
  }

  restore(): void {
    for (const { undo } of this.changes.reverse()) undo();
  }

  /**
   * A connection is null, and a table of sessions empty, until some other call fills it. Taking them as they are would
   * stop at the handler's first check. `reader` is the scope of the code that reads a variable, or a property of `object`.
   */
  widen(value: Value, name: string, reader: Scope, object?: Value): Value {
    const isUnset = value === undefined || value === null || typeof value === "boolean";
    if (!isUnset && !(value instanceof ObjectValue && isEmpty(value) && !this.isNew(value))) return value;
    const [written, holder] = object === undefined ? [name, reader.find(name)] : [`.${name}`, object];
    const isOld = (holder instanceof Scope || holder instanceof ObjectValue) && holder.birth <= this.start;
    const { source } = reader.frame;
    if (isUnset && !(isOld && this.isAssigned(written, source))) return value;
    return oneOf([value, new (isUnset ? Unset : Collection)(written, holder, source)]);
  }

  isPassing(birth: number): boolean {
    return birth > this.start && !this.kept.some(([from, to]) => birth > from && birth < to);
  }

  private isAssigned(name: string, reader: Source): boolean {
    const sources = reader.isBundle ? [reader] : this.evaluation.sources.filter(({ isBundle }) => !isBundle);
    this.evaluation.spend(sources.length >> 4);
    return sources.some((source) => assignedIn(source).has(name));
  }
}

function isEmpty(objectValue: ObjectValue): boolean {
  if (objectValue instanceof Closure || objectValue.slots || objectValue.unkeyed || objectValue.prototype !== undefined)
    return false;
  if (objectValue instanceof List) return objectValue.items.length === 0;
  return objectValue instanceof Dictionary ? objectValue.entries.size === 0 : objectValue.constructor === ObjectValue;
}

function assignedIn(source: Source): Set<string> {
  const names = assignedNames.get(source) ?? new Set<string>();
  if (!assignedNames.has(source))
    for (const [, property, variable] of source.text.matchAll(ASSIGNED)) names.add(property ?? variable ?? "");
  assignedNames.set(source, names);
  return names;
}
