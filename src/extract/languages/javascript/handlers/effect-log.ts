import { effectKey } from "../../../../model/effect.ts";
import { formatLocation } from "../../../../model/tool.ts";
import { isHousekeeping } from "../../../effects/files.ts";
import type { Occurrence, Unplaced } from "../../../effects/occurrence.ts";
import type { Evaluation } from "../../../engines/javascript/evaluate/evaluation.ts";
import { type Closure, type Invocation, isCallable } from "../../../engines/javascript/evaluate/values.ts";
import type { Site } from "../../../engines/javascript/syntax/source.ts";

/** A call on the way to an effect. */
interface Step {
  site: Site;
  /** Absent for a function that only wraps another, as `withAuth(handler)` does, or that picks the tool by its name. */
  name: string | undefined;
}

export interface Entry {
  effect: Unplaced;
  /** The same for two that need not both be kept. */
  key: string;
  site: Site;
  steps: readonly Step[];
  choices: readonly string[];
}

/** Those further out are the dispatcher's, and say nothing of what an effect is for. */
const NEAREST_HELPERS = 3;
const MOST_OCCURRENCES = 200;

/** The effects that one call of a handler has come to. */
export class EffectLog {
  /** Counts those that are not housekeeping, repeats included. */
  count = 0;
  toolName = "";
  private readonly distinct = new Map<string, Entry>();
  /** What each call that is being summarised has come to so far, the innermost last. */
  private readonly recordings: Map<string, Entry>[] = [];
  /** The strings that the branches under way were chosen by. */
  readonly choices: string[] = [];
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
  }

  get isFull(): boolean {
    return this.distinct.size > MOST_OCCURRENCES;
  }

  get occurrences(): Occurrence[] {
    return Array.from(this.distinct.values(), ({ effect, site, steps, choices }) => ({
      ...effect,
      branch: choices.join(),
      location: placeOf(site),
      path: steps.map((step) => placeOf(step.site)),
      helpers: steps
        .slice(1)
        .flatMap(({ name }) => name ?? [])
        .slice(-NEAREST_HELPERS),
    }));
  }

  note(effect: Unplaced, site: Site): void {
    this.evaluation.spend(20);
    this.add({ effect, key: keyOf(effect), site, steps: this.steps(), choices: [...this.choices] });
  }

  /** Runs a call, and gives its effects with the steps that lead on from it. */
  record<Result>(call: () => Result): { result: Result; entries: Entry[] } {
    const recording = new Map<string, Entry>();
    const depth = this.evaluation.stack.length + 1;
    const chosen = this.choices.length;
    this.recordings.push(recording);
    try {
      const result = call();
      return {
        result,
        entries: Array.from(recording.values(), (each) => ({
          ...each,
          steps: each.steps.slice(depth),
          choices: each.choices.slice(chosen),
        })),
      };
    } finally {
      this.recordings.pop();
      const outer = this.recordings.at(-1);
      if (outer) for (const [key, entry] of recording) if (!outer.has(key)) outer.set(key, entry);
    }
  }

  /** Adds what an earlier call of the same function came to. */
  replay(entries: readonly Entry[], callee: Closure, site: Site): void {
    if (entries.length === 0) return;
    const start = [...this.steps(), { site, name: callee.node.name }];
    this.evaluation.spend(2 * entries.length);
    for (const entry of entries)
      this.add({ ...entry, steps: [...start, ...entry.steps], choices: [...this.choices, ...entry.choices] });
  }

  private add(entry: Entry): void {
    const { effect } = entry;
    const key = effect.kind === "database" ? `${entry.key} ${entry.choices}` : entry.key;
    const recording = this.recordings.at(-1);
    if (!effect.internal && effect.kind !== "secret-read") this.count++;
    if (recording && !recording.has(key)) recording.set(key, entry);
    if (!this.distinct.has(key) && !this.isFull) this.distinct.set(key, entry);
  }

  private dispatches({ node }: Closure, { args }: Invocation): boolean {
    return args.includes(this.toolName) && !isHousekeeping(node.name ?? "");
  }

  /** The handler, then each call that is under way. */
  private steps(): Step[] {
    return this.evaluation.stack.map(({ callee, invocation }, depth) => ({
      site: depth === 0 ? siteOf(callee) : invocation.site,
      name: invocation.args.some(isCallable) || this.dispatches(callee, invocation) ? undefined : callee.node.name,
    }));
  }
}

export function keyOf(effect: Unplaced): string {
  return `${effectKey(effect)} ${effect.subject} ${effect.parameters}`;
}

export function siteOf({ scope, node }: Closure): Site {
  return { source: scope.frame.source, at: node.start };
}

function placeOf({ source, at }: Site): string {
  return formatLocation(source.locate(at));
}
