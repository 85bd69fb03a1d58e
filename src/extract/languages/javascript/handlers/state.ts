import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import {
  Dictionary,
  List,
  ObjectValue,
  oneOf,
  type Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { Collection, isAssigned, isEmpty, Unset } from "./unset.ts";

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

/** The program's state during one call. Changes are undone afterwards, so that no tool's result depends on another's. */
export class State {
  /** What was written to since this was last emptied. */
  readonly written = new Set<Change>();
  /** Counts the writes to what outlives the call. */
  version = 0;
  /** The name of each thing that was found empty. */
  readonly foundEmpty: string[] = [];
  private readonly evaluation: Evaluation;
  private readonly start: number;
  private readonly changes: Change[] = [];
  private readonly changed = new Map<ObjectValue | Unknown, Change>();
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
    const change = this.changed.get(holder) ?? this.save(holder);
    if (holder instanceof ObjectValue) this.noteWrite(change);
  }

  willAssign(holder: Scope, name: string): void {
    if (this.isPassing(holder.birth)) return;
    const earlier = holder.variables?.get(name);
    const change = {
      holder,
      name,
      read: () => readSlot(holder.variables?.get(name)),
      undo: () => holder.declare(name, earlier),
    };
    this.changes.push(change);
    this.noteWrite(change);
  }

  /** The lists that outlive the call, and that it added to. */
  get queues(): List[] {
    return [...this.changed.keys()].filter((holder) => holder instanceof List);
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
    if (isUnset && !(isOld && isAssigned(this.evaluation, written, source))) return value;
    this.foundEmpty.push(name);
    return oneOf([value, new (isUnset ? Unset : Collection)(written, holder, source)]);
  }

  isPassing(birth: number): boolean {
    return birth > this.start && !this.kept.some(([from, to]) => birth > from && birth < to);
  }

  private save(holder: ObjectValue | Unknown): Change {
    const saved = {
      slots: holder.slots && new Map(holder.slots),
      ...(holder instanceof ObjectValue ? { unkeyed: holder.unkeyed?.slice() } : { traced: holder.traced }),
      ...(holder instanceof List ? { items: holder.items.slice(), loose: holder.loose } : {}),
      ...(holder instanceof Dictionary ? { entries: new Map(holder.entries) } : {}),
    };
    const change = { holder, name: "", read: () => holder, undo: () => Object.assign(holder, saved) };
    this.changed.set(holder, change);
    this.changes.push(change);
    this.evaluation.spend(((saved.slots?.size ?? 0) + (saved.items?.length ?? saved.entries?.size ?? 0)) >> 3);
    return change;
  }

  private noteWrite(change: Change): void {
    this.version++;
    this.written.add(change);
  }
}
