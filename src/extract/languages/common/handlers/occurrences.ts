import { effectKey } from "../../../../model/effect.ts";
import { formatLocation } from "../../../../model/tool.ts";
import { isChange, type Occurrence, type Unplaced } from "../../../effects/occurrence.ts";
import type { Place } from "../../../engines/machine/values.ts";
import { spelling } from "./input.ts";
import type { CalledTool } from "./language.ts";

const MOST_OCCURRENCES = 400;
/** What a decorator or a middleware calls the function that it puts around a handler. */
const WRAPS = /^(?:_?(?:a?sync_)?wrap(?:per|ped)\w*|inner|func|<lambda>)$/;

/** The effects that one handler was seen to have, each with the calls that led to it. */
export class Occurrences {
  /** Each as often as it was met, so that those of one call can be told. */
  readonly met: Occurrence[] = [];
  /** The caller's choices, such as `action == "add"`, that the code at hand depends on. */
  readonly choices: string[] = [];
  /** How many blocks are open that clear up after other work, such as `finally` and `defer`. */
  cleanUps = 0;
  /** How many are open that deal with an entry which has run out. */
  expiries = 0;
  /** How many are open for a file that the code has noted to be temporary. */
  temporaries = 0;
  isFull = false;
  private readonly distinct = new Map<string, Occurrence>();
  private readonly tool: CalledTool;

  constructor(tool: CalledTool) {
    this.tool = tool;
  }

  get all(): Occurrence[] {
    const all = [...this.distinct.values()];
    // To delete a file that the handler writes, or one beside it, is to replace it or to clear up after a failure.
    const stemOf = ({ subject = "", branch }: Occurrence): string =>
      `${branch} ${subject.replace(/(?<=>)\.[.\w]+$/, "")}`;
    const written = new Set(all.filter(({ kind, controlled }) => kind === "file-write" && controlled).map(stemOf));
    // One that the code names is kept, since it shows that the file is scratch.
    const isKept = ({ kind, internal, subject = "" }: Occurrence): boolean =>
      kind !== "file-delete" || Boolean(internal) || /\/\.[\w.-]+$/.test(subject);
    return all.filter((each) => isKept(each) || !written.has(stemOf(each)));
  }

  note(effect: Unplaced, at: Place): void {
    this.repeat({ ...effect, location: formatLocation(at) }, at);
  }

  /** Notes an effect of the call that is made at a place. */
  repeat(met: Occurrence, at: Place): void {
    const isLapsed =
      this.expiries > 0 &&
      !met.isCallersPath &&
      (met.kind === "file-delete" || (met.access === "delete" && !met.controlled));
    const occurrence =
      isLapsed || (this.temporaries > 0 && met.kind === "file-delete")
        ? { ...met, internal: true, controlled: undefined }
        : met;
    const { machine } = this.tool.input;
    const key = `${occurrence.location} ${occurrence.subject} ${occurrence.parameters} ${effectKey(occurrence)}`;
    machine.spend(4);
    this.isFull ||= this.distinct.size >= MOST_OCCURRENCES;
    if (this.isFull) return;
    const kept = this.distinct.get(key) ?? {
      ...occurrence,
      path: [...machine.stack.map(({ call }) => call.at), at].filter(({ line }) => line > 0).map(formatLocation),
      helpers: occurrence.helpers ?? this.helpers(),
      isCleanUp: this.cleanUps > 0,
      branch: this.choices.join(),
    };
    this.distinct.set(key, kept);
    this.met.push(kept);
  }

  /** Takes back what could raise a tool, of all that was met from a place on. Says whether there was any. */
  withdrawRaising(from: number): boolean {
    const later = this.met.splice(from);
    const withdrawn = new Set(later.filter((each) => canRaise(each) && (each.fromInput || each.access === "delete")));
    this.met.push(...later.filter((each) => !withdrawn.has(each)));
    for (const [key, each] of this.distinct)
      if (withdrawn.has(each) && !this.met.includes(each)) this.distinct.delete(key);
    return withdrawn.size > 0;
  }

  /** The functions that are open below the tool's own, which a dispatcher or a decorator may stand above. */
  private helpers(): string[] {
    const { name, input } = this.tool;
    const open = input.machine.stack.filter(({ definition }) => !WRAPS.test(definition.name));
    const named = open.findIndex(({ definition }) => spelling(definition.name).includes(spelling(name)));
    const givenAll = open.findLastIndex(({ call }, at) => at < 3 && call.args.includes(input.whole));
    const isLiteral = input.machine.stack[0]?.definition.name === "func";
    const own = named >= 0 && named < 2 ? named : Math.max(givenAll, isLiteral ? -1 : 0);
    return open.slice(own + 1).map(({ definition }) => definition.name);
  }
}

export function canRaise(occurrence: Occurrence): boolean {
  const { kind, controlled, internal } = occurrence;
  return !internal && (isChange(occurrence) || (Boolean(controlled) && /^(?:process|code|database)$/.test(kind)));
}
