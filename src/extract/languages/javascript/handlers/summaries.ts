import {
  type Closure,
  type Invocation,
  isPrimitive,
  ObjectValue,
  optionsOf,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { keyOf } from "./effect-log.ts";
import { Fingerprint, idOf } from "./fingerprint.ts";
import { topOf } from "./input.ts";
import type { Run } from "./run.ts";
import { holdsInput, inputsIn } from "./sources.ts";
import { record, replay, type SharedSummaries, type Summary } from "./summary.ts";
import { LOGS } from "./tables/libraries.ts";

const CHEAPEST_SUMMARY = 120;
const CHEAPEST_LOG = 40;
const MOST_SUMMARIES = 2000;

/** Follows a helper once for each way in which it is called, and not once for each call. */
export class Summaries {
  private readonly own = new Map<string, Summary>();
  private readonly shared: SharedSummaries;
  private readonly run: Run;
  private stored = "";

  constructor(run: Run, shared: SharedSummaries) {
    this.run = run;
    this.shared = shared;
  }

  call(callee: Closure, invocation: Invocation, follow: () => Value): Value {
    const { evaluation, state } = this.run;
    const { costly } = this.shared;
    if (evaluation.stack.length === 0 || state.isNew(callee)) return follow();
    if (isLogger(callee)) return this.logged(callee, invocation, follow);
    const isCostly = costly.get(callee.node);
    const { steps } = evaluation;
    const result =
      (isCostly ?? invocation.args.every(isPrimitive)) ? this.summarised(callee, invocation, follow) : follow();
    if (!isCostly) costly.set(callee.node, evaluation.steps - steps >= CHEAPEST_SUMMARY);
    return result;
  }

  private summarised(callee: Closure, invocation: Invocation, follow: () => Value): Value {
    const { run, shared, own } = this;
    const { evaluation, state, inputs } = run;
    const values = [callee, invocation.self, ...invocation.args];
    const given = new Fingerprint(run, values);
    if (!given.key) return follow();
    const key = given.key + this.storedInput();
    const ownKey =
      key + [...inputs.checked, `${inputs.isValidated}`].map((mark) => (typeof mark === "string" ? mark : idOf(mark)));
    const known = shared.byKey.get(key) ?? own.get(ownKey);
    if (known && known.resultKey === new Fingerprint(run, [known.result]).key)
      return replay(run, known, callee, invocation);
    const [{ steps }, { inputReads }, { version }] = [evaluation, run, state];
    const [mark, entered, checks] = [state.mark(), run.calls.made.length, inputs.checked.size];
    const summary = record(run, follow);
    const { result } = summary;
    if (evaluation.steps - steps < CHEAPEST_SUMMARY || inputs.checked.size !== checks) return result;
    if (given.isFresh && new Fingerprint(run, values).key !== given.key) return result;
    // A function that this handler made earlier, and left in a queue, is its own work.
    const isOwn =
      given.holdsInput ||
      run.inputReads > inputReads ||
      run.calls.made.slice(entered).some((birth) => birth < mark.time);
    const mayKeepGiven =
      ((given.isFresh || given.isChanged) && state.version !== version) ||
      (given.isFresh && optionsOf(result).some((each) => each instanceof ObjectValue));
    const isShared = !isOwn && !mayKeepGiven && shared.byKey.size < MOST_SUMMARIES;
    // What it set up, such as a connection, must stay for the handlers that will not make the call.
    if (isShared) state.keepSince(mark);
    summary.resultKey = new Fingerprint(run, [result]).key;
    (isShared ? shared.byKey : own).set(isShared ? key : ownKey, summary);
    return result;
  }

  /** A logger that was seen to do nothing but log does the same whatever it is told. */
  private logged(callee: Closure, invocation: Invocation, follow: () => Value): Value {
    const { run, shared } = this;
    const given = invocation.args.flatMap((argument) => [...inputsIn(run, argument).keys()]);
    const levels = invocation.args.filter(
      (argument) => typeof argument === "string" && LOGS.test(argument.toLowerCase()),
    );
    const key = `log ${idOf(callee)} ${levels} ${given.length > 0}`;
    const known = shared.byKey.get(key);
    if (known) {
      for (const path of given) run.inputs.used.add(path);
      const parameters = [...new Set(given.map(topOf))].filter(Boolean).sort();
      const entries = known.entries.map((each) => {
        const effect = each.effect.parameters ? { ...each.effect, parameters } : each.effect;
        return { ...each, effect, key: keyOf(effect) };
      });
      return replay(run, { ...known, entries }, callee, invocation);
    }
    const { steps } = run.evaluation;
    const summary = record(run, follow);
    const onlyLogs = summary.entries.every(
      ({ effect }) => effect.internal || !(effect.controlled || effect.access === "delete"),
    );
    if (onlyLogs && summary.result === undefined && summary.isComplete && run.evaluation.steps - steps >= CHEAPEST_LOG)
      shared.byKey.set(key, summary);
    return summary.result;
  }

  /** Where the handler has put its input outside itself, for a callee to find without being given it. */
  private storedInput(): string {
    const { run } = this;
    const { state, inputReads } = run;
    for (const { holder, name, read } of state.written) {
      const place = `[${idOf(holder)}${name}]`;
      if (!this.stored.includes(place) && holdsInput(run, read())) this.stored += place;
    }
    state.written.clear();
    run.inputReads = inputReads;
    return this.stored;
  }
}

function isLogger({ node, scope }: Closure): boolean {
  return LOGS.test(node.name ?? "") || scope.frame.source.path.includes("telemetry");
}
