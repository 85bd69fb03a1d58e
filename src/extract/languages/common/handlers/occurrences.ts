import { effectKey } from "../../../../model/effect.ts";
import { formatLocation } from "../../../../model/tool.ts";
import { isHousekeeping } from "../../../effects/files.ts";
import type { Occurrence, Unplaced } from "../../../effects/occurrence.ts";
import { wordsIn } from "../../../effects/text.ts";
import type { Machine } from "../../../engines/machine/machine.ts";
import type { Place } from "../../../engines/machine/values.ts";

const MOST_OCCURRENCES = 200;
const FAR_FROM_HANDLER = 2;
/** A fixed name or ending, or a path that was pieced together out of sight. */
const SIDE_FILE = /^(?:<[^>]*>){3,}$|\/[^/<>]+$|\.(?:te?mp|part|lock|bak)$/;
const OWN_FILES = /cache|credential|token/i;
/** The modules in which a server keeps records of its own work, besides caches and logs. */
const OWN_RECORDS = /^(?:history|results?|state|stats|index(?:er|ing)?|monitor(?:ing)?)$/;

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

  note(seen: Unplaced, at: Place): void {
    const effect = this.isNamedByCode(seen) ? { ...seen, controlled: undefined } : seen;
    this.repeat({ ...effect, ...(this.isUpkeep(effect, at) && { internal: true }), location: formatLocation(at) }, at);
  }

  /** Notes an effect of the call that is made at a place. */
  repeat(occurrence: Occurrence, at: Place): void {
    const key = `${occurrence.location} ${occurrence.subject} ${effectKey(occurrence)}`;
    const places = [...this.machine.stack.map(({ call }) => call.at), at].filter(({ line }) => line > 0);
    const kept = this.distinct.get(key) ?? { ...occurrence, path: places.map(formatLocation) };
    this.machine.spend(places.length);
    this.isFull ||= this.distinct.size >= MOST_OCCURRENCES;
    if (this.isFull) return;
    this.distinct.set(key, kept);
    this.met.push(kept);
  }

  /** Whether a helper works on a cache or saves a sign-in, or deletes a file that the code picks beside the one that the caller names. */
  private isNamedByCode({ kind, subject = "" }: Unplaced): boolean {
    const helpers = this.machine.stack.slice(1).map(({ definition }) => definition.name);
    if (subject.startsWith("<temporary>")) return true;
    const isCached =
      helpers.some((name) => (kind === "file-write" ? OWN_FILES : /cache/i).test(name)) && !/^<[^>]*>$/.test(subject);
    return (
      (isCached && kind.startsWith("file-")) ||
      (kind === "file-delete" && helpers.length > 0 && SIDE_FILE.test(subject))
    );
  }

  /** Whether a change is to the server's own state, going by where its code stands. The caller never picks what it is of. */
  private isUpkeep({ kind, access, controlled, fromInput, subject = "" }: Unplaced, { file }: Place): boolean {
    const helpers = this.machine.stack.slice(1).map(({ definition }) => definition.name);
    const isFile = kind === "file-write" || kind === "file-delete";
    if (controlled || !(isFile || access === "write" || (access === "delete" && !fromInput))) return false;
    if (helpers.some((name) => isHousekeeping(name) || (isFile && /clean_?up|credential/i.test(name)))) return true;
    if (!isFile && kind !== "database") return false;
    const module = file.split("/").slice(-2).join(" ");
    const isRecord =
      isHousekeeping(`${module} ${subject}`) ||
      /history/.test(subject) ||
      wordsIn(module).some((word) => OWN_RECORDS.test(word));
    return (helpers.length > 0 && isRecord) || (helpers.length >= FAR_FROM_HANDLER && !fromInput);
  }
}
