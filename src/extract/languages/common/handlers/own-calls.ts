import { hasFreeInput } from "../../../effects/text.ts";
import { enter } from "../../../engines/machine/invoke.ts";
import { type Machine, OutOfSteps } from "../../../engines/machine/machine.ts";
import type { Scope } from "../../../engines/machine/scope.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import {
  type Call,
  type Closure,
  either,
  foreign,
  is,
  mayBeInput,
  optionsOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { Checks } from "./checks.ts";
import { isDecidedLocally } from "./decisions.ts";
import type { Input } from "./input.ts";
import { Occurrences } from "./occurrences.ts";
import type { Gives, Observed, Summaries } from "./summaries.ts";
import { ESCAPES, Texts } from "./texts.ts";

const DEEPEST_STACK = 24;
const MOST_ENTRIES = 3;
const MOST_OPTIONS = 3;
const LOGS = /^_?log(?:_\w+|[A-Z]\w*)?$|^_?get_?logger$/i;

/** Follows the calls that one handler makes of the program's own functions. */
export class OwnCalls {
  readonly occurrences: Occurrences;
  readonly checks: Checks;
  /** How many calls could not be followed. */
  missed = 0;
  private decisions = 0;
  private readonly open: Closure[] = [];
  private readonly machine: Machine;
  private readonly input: Input;
  private readonly summaries: Summaries;

  constructor(machine: Machine, input: Input, summaries: Summaries) {
    this.machine = machine;
    this.input = input;
    this.summaries = summaries;
    this.occurrences = new Occurrences(machine);
    this.checks = new Checks(input);
  }

  miss(_why: string, _call?: Call): void {
    this.missed++;
  }

  trusts(test: Expression, scope: Scope): boolean {
    const isTrusted = isDecidedLocally(test, scope, this.open.at(-1)?.definition);
    if (isTrusted) this.decisions++;
    return isTrusted;
  }

  call(closure: Closure, call: Call): Value {
    const { definition } = closure;
    const { stack } = this.machine;
    const given = [...(closure.bound ?? []), ...call.args, ...call.named.values()];
    const hasInput = this.input.within(...given).length > 0;
    const unknown = (gives: Gives): Value => ({
      ...foreign(gives === "escaped" ? "escape" : definition.name),
      call: { ...call, receiver: undefined },
      isInput: gives !== "nothing",
    });
    // What a function that is not followed makes of the input is not known to be open to syntax.
    const unfollowed = unknown(hasInput ? "escaped" : "nothing");
    const isOpen = this.isRecursion(closure, call);
    if (isOpen || (stack.length > 0 && !hasInput && LOGS.test(definition.name))) return unfollowed;
    const known = stack.length > 0 ? this.summaries.find(closure, given, hasInput, unknown) : undefined;
    for (const occurrence of known?.occurrences ?? []) this.occurrences.repeat(occurrence, call.at);
    if (known && !known.isComplete) this.miss("summary", call);
    if (known) return known.result;
    const observed = this.observe(closure, call, hasInput, unfollowed);
    this.summaries.keep(closure, given, hasInput, observed);
    return hasInput && stack.length > 0 && ESCAPES.test(definition.name) ? unfollowed : observed.result;
  }

  /** A wrapper is met again with each function that it wraps, and a registry with each name. Neither is recursion. */
  private isRecursion({ definition, scope }: Closure, call: Call): boolean {
    const choosing = ({ args }: Call): Value[] =>
      args.filter((value) => typeof value === "string" || is(value, "closure"));
    const earlier = this.machine.stack.filter(
      (open, at) => open.definition === definition && this.open[at]?.scope === scope,
    );
    if (earlier.some((open) => choosing(call).every((value) => choosing(open.call).includes(value)))) return true;
    if (earlier.length >= MOST_ENTRIES) this.miss("recursion", call);
    return earlier.length >= MOST_ENTRIES;
  }

  private observe(closure: Closure, call: Call, hasInput: boolean, fallback: Value): Observed {
    const { machine } = this;
    const { missed, decisions } = this;
    const [steps, noted, tested] = [machine.steps, this.occurrences.met.length, this.checks.tested.length];
    this.open.push(closure);
    const entered = this.withinBudget(hasInput, () => enter(machine, closure, { ...call, args: call.args.map(fewer) }));
    this.open.pop();
    const result = entered === undefined ? fallback : fewer(entered);
    const given = this.input.within(result).slice(0, MOST_OPTIONS * 4);
    const isFree = (value: Value): boolean => new Texts(this.input).forms(value).some(hasFreeInput);
    const checked = [...new Set(this.checks.tested.splice(tested))];
    if (call.callee) this.checks.prove(call.callee, checked);
    return {
      result,
      occurrences: [...new Set(this.occurrences.met.slice(noted))],
      isComplete: this.missed === missed,
      steps: machine.steps - steps,
      isDecided: this.decisions > decisions,
      isChecking: checked.length > 0,
      gives: given.length === 0 ? "nothing" : given.some(isFree) ? "free" : "escaped",
    };
  }

  /** A call may take only part of the steps that are left, so that what follows it is still seen. */
  private withinBudget(hasInput: boolean, work: () => Value): Value | undefined {
    const { machine } = this;
    const left = machine.helperCallEnd - machine.steps;
    const kept = machine.stack.length === 0 ? 0 : left * (hasInput ? 0.1 : 0.4);
    machine.helperCallEnd -= kept;
    try {
      if (machine.stack.length < DEEPEST_STACK) return work();
    } catch (error) {
      if (!(error instanceof OutOfSteps) || machine.isSpent) throw error;
    } finally {
      machine.helperCallEnd += kept;
    }
    this.miss(machine.stack.length < DEEPEST_STACK ? "steps" : "depth", machine.stack.at(-1)?.call);
    return undefined;
  }
}

/** Each option is worked on by itself, so a text that may be any of many is kept only as a few of them. */
function fewer(value: Value): Value {
  const options = optionsOf(value);
  if (options.length <= MOST_OPTIONS * 2) return value;
  const isText = (option: Value): boolean =>
    typeof option === "string" || (is(option, "foreign") && option.origin.startsWith("%"));
  const texts = options.filter(isText);
  const kept = [texts.filter(mayBeInput), texts.filter((text) => !mayBeInput(text))].flatMap((some) =>
    some.slice(0, MOST_OPTIONS),
  );
  return either([
    ...options.filter((option) => !isText(option)),
    ...kept,
    ...(kept.length < texts.length ? [foreign()] : []),
  ]);
}
