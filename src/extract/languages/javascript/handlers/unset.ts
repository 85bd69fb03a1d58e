import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import type { Scope } from "../../../engines/javascript/evaluate/scope.ts";
import {
  Closure,
  Dictionary,
  List,
  ObjectValue,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Source } from "../../../engines/javascript/syntax/source.ts";

/** The origin of whatever an earlier call may have left in a variable or a collection. */
export const MEMORY = "#memory";
/** An assignment that is not a declaration. A property's name keeps its dot. */
const ASSIGNED =
  /=(?![=>])(?<=(?<![\w$.]|(?:const|let|var)\s)(?:[\w$.]{0,60}(\.#?[\w$]{1,60})|([\w$]{1,60}))\s?(?:\?\?|\|\|)?=)/g;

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

const assignedNames = new WeakMap<Source, Set<string>>();

/** Whether any code gives a variable or a property a value, other than in declaring it. */
export function isAssigned(evaluation: Evaluation, name: string, reader: Source): boolean {
  const sources = reader.isBundle ? [reader] : evaluation.sources.filter(({ isBundle }) => !isBundle);
  evaluation.spend(sources.length >> 4);
  return sources.some((source) => assignedIn(source).has(name));
}

export function isEmpty(objectValue: ObjectValue): boolean {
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
