import type { Parameter } from "../../../../model/tool.ts";
import { isHousekeeping } from "../../../effects/files.ts";
import type { Trace } from "../../../effects/handler-facts.ts";
import type { Occurrence } from "../../../effects/occurrence.ts";
import { isUpkeep } from "../../../effects/upkeep.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import type { Observer } from "../../../engines/javascript/evaluate/evaluation.ts";
import { Unknown, type Value } from "../../../engines/javascript/evaluate/values.ts";
import type { Span, Statement } from "../../../engines/javascript/syntax/nodes.ts";
import { noteValidation } from "./checks.ts";
import { siteOf } from "./effect-log.ts";
import { argumentsFor, type Handler } from "./find-handlers.ts";
import { Inputs, topOf } from "./input.ts";
import { Run, type SharedHandlerState } from "./run.ts";
import { noteWholeEnvironmentIn } from "./secrets.ts";
import { holdsInput, inputsIn, noteStored } from "./sources.ts";
import type { Unset } from "./unset.ts";

const STEPS_PER_INITIALISER = 60_000;
const MOST_RETRIES = 3;

export interface CalledTool {
  name: string;
  parameters: readonly Parameter[];
}

export interface HandlerTrace extends Trace {
  /** The strings that its way was chosen by, the functions that were called, and the errors that seemed certain. */
  literals: Set<string>;
  functions: Set<Span>;
  refusals: Set<Statement>;
  ranOut: boolean;
}

/** Calls one handler with unknown input, within a number of steps, and leaves the program's state as it was. */
export function traceHandler(
  following: SharedHandlerState,
  handler: Handler,
  tool: CalledTool,
  steps: number,
): HandlerTrace {
  for (let retries = 0; ; retries++) {
    const run = new Run(following, new Inputs(tool.parameters));
    const trace = traceOnce(run, handler, tool.name, steps);
    if (retries === MOST_RETRIES || steps < STEPS_PER_INITIALISER || !initialise(following, run.unset)) return trace;
  }
}

function traceOnce(run: Run, handler: Handler, name: string, steps: number): HandlerTrace {
  const { evaluation, inputs, effects } = run;
  const returned = new Set<string>();
  effects.toolName = name;
  withTracer(run, steps, () => {
    const result = callHandler(run, handler, name);
    for (const path of inputsIn(run, result).keys()) returned.add(topOf(path));
    // What takes the input from a queue, and does the work, is not known.
    run.hasLooseEnds ||= run.state.queues.some((queue) => holdsInput(run, queue));
    noteWholeEnvironmentIn(run, [result], handler.site);
  });
  run.state.restore();
  const { occurrences } = effects;
  const used = new Set(
    [...inputs.used, ...returned, ...occurrences.flatMap(({ parameters = [] }) => parameters)].map(topOf),
  );
  return {
    occurrences,
    isComplete:
      run.isComplete &&
      !effects.isFull &&
      evaluation.problems.length === 0 &&
      !(run.hasLooseEnds && !occurrences.some(isWork)),
    ranOut: evaluation.steps > evaluation.limit,
    uses: { declared: inputs.names, used, returned },
    literals: run.keys,
    functions: new Set(run.calls.costs.keys()),
    refusals: run.refusals,
  };
}

/** Runs the functions that fill what a handler found empty, and keeps what they leave. False if there are none. */
function initialise(following: SharedHandlerState, unset: ReadonlySet<Unset>): boolean {
  const { evaluation, initialisers, summaries } = following;
  const found = [...unset].flatMap((each) => initialisers.of(each));
  for (const { callee, self, name } of found) {
    summaries.forget(name ?? "");
    const args = Array.from({ length: 4 }, () => new Unknown(undefined, name));
    withTracer(new Run(following, new Inputs([])), STEPS_PER_INITIALISER, () =>
      call(evaluation, callee, { self, args, site: siteOf(callee) }),
    );
  }
  return found.length > 0;
}

/** Signing in, logging and reporting use do not show that the handler's own work was found. */
function isWork(occurrence: Occurrence, _: number, all: readonly Occurrence[]): boolean {
  const { kind, internal, fromInput, helpers = [], location } = occurrence;
  const isAside = location.includes("telemetry") || (!fromInput && helpers.some(isHousekeeping));
  return (
    kind !== "secret-read" && !internal && !isAside && !(isUpkeep(occurrence, all) && helpers.some(isHousekeeping))
  );
}

function withTracer(run: Run, steps: number, body: () => void): void {
  const { evaluation } = run;
  const { observer } = evaluation;
  evaluation.problems.length = 0;
  Object.assign(evaluation, { limit: evaluation.steps + steps, deadline: Infinity, shortOfStepsAt: Infinity });
  Object.assign(evaluation, { tracer: run, observer: silentObserver(run) });
  try {
    evaluation.maybe(body);
  } catch {
    // Out of steps, out of stack or tripped by odd code: none of these may cost the list of tools.
    run.isComplete = false;
  } finally {
    Object.assign(evaluation, { tracer: undefined, observer });
  }
}

function callHandler(run: Run, handler: Handler, name: string): Value {
  const { evaluation } = run;
  const { callee, self, site, schema } = handler;
  if (schema) noteValidation(run, schema.value);
  const args = argumentsFor(evaluation, handler, name, run.inputs.create(evaluation));
  return call(evaluation, callee, { self, args, site });
}

/** The list of tools is settled by now, so nothing that a handler does is to count towards it. */
function silentObserver(run: Run): Observer {
  const { keys } = run;
  const { choices } = run.effects;
  const nothing = (): undefined => undefined;
  const never = (): boolean => false;
  return {
    calledOutside: never,
    called: nothing,
    assignedOutside: (object, key, value) => [key, value].forEach((each) => void noteStored(run, object, each)),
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
