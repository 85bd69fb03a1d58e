import type { Parameter } from "../../../../model/tool.ts";
import type { Trace } from "../../../effects/handler-facts.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import type { Observer } from "../../../engines/javascript/evaluate/evaluation.ts";
import type { Value } from "../../../engines/javascript/evaluate/values.ts";
import type { Span } from "../../../engines/javascript/syntax/nodes.ts";
import { noteValidation } from "./checks.ts";
import { argumentsFor, type Handler } from "./find-handlers.ts";
import { Inputs, topOf } from "./input.ts";
import { Run, type SharedHandlerState } from "./run.ts";
import { noteWholeEnvironmentIn } from "./secrets.ts";
import { holdsInput, inputsIn } from "./sources.ts";

export interface HandlerTrace extends Trace {
  /** The strings that its way was chosen by, and the functions that were called. */
  literals: Set<string>;
  functions: Set<Span>;
  ranOut: boolean;
}

/** Calls one handler with unknown input, within a number of steps, and leaves the program's state as it was. */
export function traceHandler(
  following: SharedHandlerState,
  handler: Handler,
  tool: { name: string; parameters: readonly Parameter[] },
  steps: number,
): HandlerTrace {
  const { evaluation } = following;
  Object.assign(evaluation, { limit: evaluation.steps + steps, deadline: Infinity, shortOfStepsAt: Infinity });
  const run = new Run(following, new Inputs(tool.parameters));
  const returned = new Set<string>();
  const { observer } = evaluation;
  evaluation.problems.length = 0;
  Object.assign(evaluation, { tracer: run, observer: silentObserver(run) });
  try {
    const result = callHandler(run, handler, tool.name);
    for (const path of inputsIn(run, result).keys()) returned.add(topOf(path));
    // What takes the input from a queue, and does the work, is not known.
    run.hasLooseEnds ||= run.state.queues.some((queue) => holdsInput(run, queue));
    noteWholeEnvironmentIn(run, [result], handler.site);
  } catch {
    // Out of steps, out of stack or tripped by odd code: none of these may cost the list of tools.
    run.isComplete = false;
  } finally {
    Object.assign(evaluation, { tracer: undefined, observer });
    run.state.restore();
  }
  const { inputs } = run;
  const occurrences = [...run.occurrences.values()];
  const used = new Set(
    [...inputs.used, ...returned, ...occurrences.flatMap(({ parameters = [] }) => parameters)].map(topOf),
  );
  return {
    occurrences,
    isComplete: run.isComplete && evaluation.problems.length === 0 && !(run.hasLooseEnds && run.effectCount === 0),
    ranOut: evaluation.steps > evaluation.limit,
    uses: { declared: inputs.names, used, returned },
    literals: run.keys,
    functions: new Set(run.calls.costs.keys()),
  };
}

function callHandler(run: Run, handler: Handler, name: string): Value {
  const { evaluation } = run;
  const { callee, self, site, schema } = handler;
  if (schema) noteValidation(run, schema.value);
  return evaluation.maybe(() => {
    const args = argumentsFor(evaluation, handler, name, run.inputs.create(evaluation));
    return call(evaluation, callee, { self, args, site });
  });
}

/** The list of tools is settled by now, so nothing that a handler does is to count towards it. */
function silentObserver({ keys, choices }: Run): Observer {
  const nothing = (): undefined => undefined;
  const never = (): boolean => false;
  return {
    calledOutside: never,
    called: nothing,
    assignedOutside: nothing,
    decorated: never,
    createdObject: nothing,
    passedOver: nothing,
    createdFunction: nothing,
    declared: nothing,
    rejected: nothing,
    skipped: nothing,
    matters: never,
    isMarked: never,
    guarded(strings, _, body) {
      for (const literal of strings) keys.add(literal);
      const outer = choices.length;
      choices.push(...strings);
      try {
        return body();
      } finally {
        choices.length = outer;
      }
    },
  };
}
