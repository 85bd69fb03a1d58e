import type { Occurrence } from "../../../effects/occurrence.ts";
import {
  type Closure,
  type Invocation,
  isPrimitive,
  ObjectValue,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Run } from "./run.ts";

/** A costly call that the input played no part in, such as connecting, signing in or filling a cache. */
export interface SetUp {
  invocation: Invocation;
  result: Value;
  /** Their paths start at the call. */
  occurrences: Occurrence[];
  isComplete: boolean;
}

export const LONGEST_LOG = 2000;
const CHEAPEST_SET_UP = 1500;

/** Every handler would repeat such a call, so the first keeps its changes to the program and the rest take its result. */
export function runInitOnce(run: Run, callee: Closure, invocation: Invocation, call: () => Value): Value {
  const { evaluation, state, setUps } = run;
  const depth = evaluation.stack.length;
  const isFresh = [callee, invocation.self].some((value) => value instanceof ObjectValue && state.isNew(value));
  if (depth === 0 || isFresh || !invocation.args.every(isPrimitive)) return call();
  const known = setUps.get(callee);
  if (known && isSameCall(known.invocation, invocation)) return repeat(run, known, invocation);
  const { steps } = evaluation;
  const { inputReads, isComplete, log } = run;
  const [mark, first] = [state.mark(), log.length];
  run.isComplete = true;
  const entered = run.calls.made.length;
  try {
    const result = call();
    // A function that this handler made earlier, and left in a queue, is its own work.
    const isOwn = run.inputReads > inputReads || run.calls.made.slice(entered).some((birth) => birth < mark.time);
    if (!isOwn && log.length < LONGEST_LOG && evaluation.steps - steps >= CHEAPEST_SET_UP) {
      const occurrences = log.slice(first).map((each) => ({ ...each, path: each.path?.slice(depth + 1) }));
      setUps.set(callee, { invocation, result, occurrences, isComplete: run.isComplete });
      state.keepSince(mark);
    }
    return result;
  } finally {
    run.isComplete &&= isComplete;
  }
}

function repeat(run: Run, { result, occurrences, isComplete }: SetUp, invocation: Invocation): Value {
  for (const { path = [], ...occurrence } of occurrences)
    run.add({ ...occurrence, path: [...run.pathTo(invocation.site), ...path] });
  run.isComplete &&= isComplete;
  return result;
}

function isSameCall(earlier: Invocation, later: Invocation): boolean {
  const { self, args } = later;
  return (
    earlier.self === self &&
    earlier.args.length === args.length &&
    args.every((each, index) => each === earlier.args[index])
  );
}
