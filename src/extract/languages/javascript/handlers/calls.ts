import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { CallAborted } from "../../../engines/javascript/evaluate/evaluation.ts";
import {
  Closure,
  type Invocation,
  isCallable,
  isPrimitive,
  isTraced,
  mapOptions,
  ObjectValue,
  optionsOf,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import type { Span } from "../../../engines/javascript/syntax/nodes.ts";
import { bundledCallee, writtenCallee } from "./bundled.ts";
import { idOf } from "./fingerprint.ts";
import type { Run } from "./run.ts";
import { holdsInput, inputsIn, storedIn } from "./sources.ts";
import { MEMORY } from "./unset.ts";

const DEEPEST_CALL = 60;
const DEEPEST_RECURSION = 2;
/** A wrapper such as `withRetry` may stand several times on one path, each time around another function. */
const DEEPEST_WRAPPING = 6;
/** What one call may spend in its own body. A costly call counts this much against its caller, and no more. */
const STEPS_PER_CALL = 40_000;
const COSTLIEST_CALL = 150;
/** A function that has cost this much, over several calls that all led to no effect, only works on data. */
const STEPS_TO_SHOW_IDLE = 2000;
const CALLS_TO_SHOW_IDLE = 2;
const LONGEST_WORD = 60;
const ESCAPES =
  /escape(?!d?(?:html|regex|xml))|quote(?!s)|saniti[sz]e.*(?:shell|arg|command|sql|ident|name|string|input)/i;

interface Cost {
  calls: number;
  steps: number;
  hasEffects: boolean;
  /** What it gave back, by the parts of the input that it was given. */
  results: Map<string, Value>;
}

/** Decides which calls of the server's own functions are followed, so that no one of them uses up a handler's budget. */
export class Calls {
  readonly costs = new Map<Span, Cost>();
  /** For each call of a function that the handler itself made, when it was made. */
  readonly made: number[] = [];
  private readonly run: Run;

  constructor(run: Run) {
    this.run = run;
  }

  enter(callee: Closure, invocation: Invocation, body: () => Value): Value {
    const { run } = this;
    const { args } = invocation;
    const library = run.evaluation.stack.length > 0 ? bundledCallee(callee, invocation) : undefined;
    if (library) return run.callExternal(library, invocation);
    // Compiled for ES5, an async function is a switch over the step that it has come to. Every step is taken.
    if (args[1] instanceof Closure && /^_+(?:ts_)?generator\d*$/.test(writtenCallee(invocation.site).at(-1) ?? ""))
      return call(run.evaluation, args[1], { ...invocation, self: args[0], args: [new Unknown("JSON")] });
    if (run.state.isNew(callee)) this.made.push(callee.birth);
    const cost = this.costs.get(callee.node) ?? { calls: 0, steps: 0, hasEffects: false, results: new Map() };
    this.costs.set(callee.node, cost);
    const wraps = args.some((argument) => optionsOf(argument).some((option) => option instanceof Closure));
    if (this.isRecursion(callee, args, wraps)) return new Unknown(MEMORY);
    // A callback is handed the whole list with each item, and seldom takes it.
    const taken = takenBy(callee, args);
    const isIdle = !wraps && !cost.hasEffects && cost.calls >= CALLS_TO_SHOW_IDLE && cost.steps >= STEPS_TO_SHOW_IDLE;
    const given = isIdle ? this.inputsGiven(taken) : undefined;
    if (given !== undefined && cost.results.has(given)) return likeBefore(cost.results.get(given));
    const returned = run.summaries.call(callee, taken === args ? invocation : { ...invocation, args: taken }, () =>
      this.limited(cost, body),
    );
    const result = isEscaper(callee) ? escaped(run, returned) : returned;
    if (!cost.hasEffects && cost.steps >= STEPS_TO_SHOW_IDLE / CALLS_TO_SHOW_IDLE)
      cost.results.set(given ?? this.inputsGiven(taken), result);
    return result;
  }

  /** The input in each argument. A fixed word or an object of the program's counts too, since it may choose what is done. */
  private inputsGiven(args: Value[]): string {
    const { run } = this;
    const keyOf = (argument: Value): string => {
      if (typeof argument === "string") return argument.slice(0, LONGEST_WORD);
      const older = optionsOf(argument).flatMap((each) =>
        each instanceof ObjectValue && !run.state.isPassing(each.birth) ? idOf(each) : [],
      );
      return `${older} ${[...inputsIn(run, argument)]} ${storedIn(run, argument).length}`;
    };
    return args.map(keyOf).join("|");
  }

  private isRecursion(callee: Closure, args: Value[], wraps: boolean): boolean {
    const { stack } = this.run.evaluation;
    const same = stack.filter((active) => active.callee.node === callee.node);
    if (same.length === 0 && stack.length < DEEPEST_CALL) return false;
    if (stack.length >= DEEPEST_CALL || same.length >= DEEPEST_WRAPPING) {
      this.run.isComplete = false;
      return true;
    }
    // A chain of middleware comes back to its dispatcher with the next index, by way of a callback.
    const isChain = stack.at(-1)?.callee.node !== callee.node && stack.at(-2)?.invocation.args.some(isCallable);
    const tells = (each: Value): boolean =>
      (wraps && each instanceof Closure) || (Boolean(isChain) && typeof each === "number");
    const isRepeat = (earlier: Value[]): boolean =>
      args.every((each, index) => !tells(each) || each === earlier[index]);
    const repeats = same.filter((active) => active.callee === callee && isRepeat(active.invocation.args)).length;
    this.run.hasLooseEnds ||= repeats >= DEEPEST_RECURSION && Boolean(isChain);
    return repeats >= DEEPEST_RECURSION;
  }

  private limited(cost: Cost, body: () => Value): Value {
    const { evaluation, effects } = this.run;
    const { count } = effects;
    const { steps, deadline } = evaluation;
    evaluation.deadline = steps + STEPS_PER_CALL;
    try {
      return body();
    } catch (error) {
      if (!(error instanceof CallAborted)) throw error;
      this.run.isComplete = false;
      return new Unknown(MEMORY);
    } finally {
      const spent = evaluation.steps - steps;
      evaluation.deadline = deadline + Math.max(spent - COSTLIEST_CALL, 0);
      cost.calls++;
      cost.steps += spent;
      cost.hasEffects ||= effects.count > count;
    }
  }
}

function takenBy({ node }: Closure, args: Value[]): Value[] {
  const isFixed = node.kind === "function" && node.arrow && node.parameters.at(-1)?.kind !== "rest";
  return isFixed && args.length > node.parameters.length ? args.slice(0, node.parameters.length) : args;
}

/** A value that is made from another, with no syntax left in it. */
export function harmless(run: Run, from: Value): Unknown {
  return Object.assign(new Unknown(undefined, "escape", undefined, [from]), { traced: holdsInput(run, from) });
}

/** Other fixed arguments may have given another fixed answer. */
function likeBefore(earlier: Value): Value {
  return mapOptions(earlier, (option) => (isPrimitive(option) ? new Unknown(MEMORY) : option));
}

/** What escapes a text is seen as it is followed, unless it hands back as it is a text that it found to be plain. */
function isEscaper({ node, text }: Closure): boolean {
  return ESCAPES.test(node.name ?? "") && /\.(?:test|match)\(/.test(text) && /\.replace(?:All)?\(/.test(text);
}

function escaped(run: Run, result: Value): Value {
  const isFree = (option: Value): boolean => [...inputsIn(run, option).values()].includes(true);
  // What it does escape is left as it is, to be judged by where it stands.
  return mapOptions(result, (option) => (isTraced(option) && isFree(option) ? harmless(run, option) : option));
}
