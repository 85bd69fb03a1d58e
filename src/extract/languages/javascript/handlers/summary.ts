import type { Closure, Invocation, Value } from "../../../engines/javascript/evaluate/values.ts";
import type { Span } from "../../../engines/javascript/syntax/nodes.ts";
import type { Entry } from "./effect-log.ts";
import type { Run } from "./run.ts";

/** What a costly call came to, so that the same call need not be followed again. */
export interface Summary {
  result: Value;
  /** The result's fingerprint. One that its caller has changed since cannot be given out again. */
  resultKey?: string;
  entries: Entry[];
  isComplete: boolean;
  hasLooseEnds: boolean;
  foundEmpty: string[];
}

/** What all of a server's handlers have in common: logging, and the calls that the input plays no part in. */
export class SharedSummaries {
  readonly byKey = new Map<string, Summary>();
  /** Whether each function that was called has ever cost enough to be worth a summary. */
  readonly costly = new Map<Span, boolean>();

  /** Drops those that found something empty which has been filled since. */
  forget(name: string): void {
    for (const [key, { foundEmpty }] of this.byKey) if (foundEmpty.includes(name)) this.byKey.delete(key);
  }
}

/** Follows a call, and notes what it came to. */
export function record(run: Run, follow: () => Value): Summary {
  const { isComplete, hasLooseEnds, evaluation } = run;
  const [problems, emptied] = [evaluation.problems.length, run.state.foundEmpty.length];
  run.isComplete = true;
  run.hasLooseEnds = false;
  try {
    const { result, entries } = run.effects.record(follow);
    return {
      result,
      entries,
      isComplete: run.isComplete && evaluation.problems.length === problems,
      hasLooseEnds: run.hasLooseEnds,
      foundEmpty: [...new Set(run.state.foundEmpty.slice(emptied))],
    };
  } finally {
    run.isComplete &&= isComplete;
    run.hasLooseEnds ||= hasLooseEnds;
  }
}

/** Has a call come to what it did before. */
export function replay(
  run: Run,
  { result, entries, isComplete, hasLooseEnds, foundEmpty }: Summary,
  callee: Closure,
  { site }: Invocation,
): Value {
  run.state.foundEmpty.push(...foundEmpty);
  run.effects.replay(entries, callee, site);
  run.isComplete &&= isComplete;
  run.hasLooseEnds ||= hasLooseEnds;
  return result;
}
