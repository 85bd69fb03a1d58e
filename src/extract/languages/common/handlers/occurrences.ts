import { effectKey } from "../../../../model/effect.ts";
import { formatLocation } from "../../../../model/tool.ts";
import type { Occurrence, Unplaced } from "../../../effects/occurrence.ts";
import type { Machine } from "../../../engines/machine/machine.ts";
import type { Place } from "../../../engines/machine/values.ts";

const MOST_OCCURRENCES = 200;

/** The effects that one handler was seen to have, each with the calls that led to it. */
export class Occurrences {
  /** Each as often as it was met, so that those of one call can be told. */
  readonly met: Occurrence[] = [];
  isFull = false;
  private readonly distinct = new Map<string, Occurrence>();
  private readonly machine: Machine;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  get all(): Occurrence[] {
    const all = [...this.distinct.values()];
    // To delete a file that the handler writes, or one beside it, is to replace it or to clear up after a failure.
    const stemOf = ({ subject = "" }: Occurrence): string => subject.replace(/(?<=>)\.[.\w]+$/, "");
    const written = new Set(all.filter(({ kind, controlled }) => kind === "file-write" && controlled).map(stemOf));
    return all.filter((each) => each.kind !== "file-delete" || each.internal || !written.has(stemOf(each)));
  }

  note(effect: Unplaced, at: Place): void {
    this.repeat({ ...effect, location: formatLocation(at) }, at);
  }

  /** Notes an effect of the call that is made at a place. */
  repeat(occurrence: Occurrence, at: Place): void {
    const key = `${occurrence.location} ${occurrence.subject} ${effectKey(occurrence)}`;
    const places = [...this.machine.stack.map(({ call }) => call.at), at].filter(({ line }) => line > 0);
    const kept = this.distinct.get(key) ?? {
      ...occurrence,
      path: places.map(formatLocation),
      helpers: occurrence.helpers ?? this.machine.stack.slice(1).map(({ definition }) => definition.name),
    };
    this.machine.spend(places.length);
    this.isFull ||= this.distinct.size >= MOST_OCCURRENCES;
    if (this.isFull) return;
    this.distinct.set(key, kept);
    this.met.push(kept);
  }
}
