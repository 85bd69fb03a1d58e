import type { Unplaced } from "../../../effects/occurrence.ts";
import { enter } from "../../../engines/machine/invoke.ts";
import { type Machine, OutOfSteps } from "../../../engines/machine/machine.ts";
import { type Scope, Slots } from "../../../engines/machine/scope.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import {
  type Call,
  type Closure,
  type Foreign,
  foreign,
  is,
  mayBeInput,
  optionsOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { Checks } from "./checks.ts";
import { isDecidedLocally } from "./decisions.ts";
import type { Input } from "./input.ts";
import type { CalledTool } from "./language.ts";
import { Occurrences } from "./occurrences.ts";
import { asEscaped, isNamedForEscaping } from "./own-escapes.ts";
import type { Observed, Summaries, Summary } from "./summaries.ts";
import { Uses } from "./uses.ts";
import { VerbChecks } from "./verb-checks.ts";
import { widen } from "./widen.ts";

const DEEPEST_STACK = 32;
const MOST_ENTRIES = 3;
const LOGS = /^_?log(?:_\w+|[A-Z]\w*)?$|^_?get_?logger$/i;

/** Follows the calls that one handler makes of the program's own functions. */
export class OwnCalls {
  readonly occurrences: Occurrences;
  readonly checks: Checks;
  readonly verbs: VerbChecks;
  readonly uses: Uses;
  /** How many calls could not be followed, and may act on the input. */
  missed = 0;
  /** How many other calls went to unknown code. They matter only if nothing else shows what the handler does. */
  unknownCalls = 0;
  private decisions = 0;
  private cuts = 0;
  private readonly machine: Machine;
  private readonly input: Input;
  private readonly summaries: Summaries;

  constructor(tool: CalledTool, summaries: Summaries) {
    this.machine = tool.input.machine;
    this.input = tool.input;
    this.summaries = summaries;
    this.occurrences = new Occurrences(tool);
    this.verbs = new VerbChecks(tool.input);
    this.checks = new Checks(tool.input, this.verbs);
    this.uses = new Uses(tool.input);
  }

  note(effect: Unplaced, at: Call["at"]): void {
    this.verbs.ran(effect);
    this.occurrences.note(effect, at);
  }

  trusts(test: Expression, scope: Scope): boolean {
    const isTrusted = isDecidedLocally(test, scope, this.machine.stack.at(-1)?.definition);
    if (isTrusted) this.decisions++;
    return isTrusted;
  }

  call(closure: Closure, call: Call): Value {
    const { definition } = closure;
    const isHelper = this.machine.stack.length > 0;
    const given = [...(closure.bound ?? []), ...call.args, ...call.named.values()];
    const hasInput = this.input.isIn(...given);
    // What a function that is not followed makes of the input is not known to be open to syntax.
    const unfollowed = resultOf(hasInput ? "escape" : definition.name, call, hasInput);
    if (this.isRecursion(closure, call) || (isHelper && !hasInput && LOGS.test(definition.name))) return unfollowed;
    const mayEscape = hasInput && isHelper && isNamedForEscaping(definition);
    const known = isHelper ? this.summaries.find(closure, given, this.input) : undefined;
    const result = known ? this.repeat(known, closure, call, given) : this.observe(closure, call, given, hasInput);
    return mayEscape ? (asEscaped(definition, result, this.input) ?? unfollowed) : result;
  }

  private repeat(known: Summary, closure: Closure, call: Call, given: Value[]): Value {
    if (known.checksVerb) this.verbs.repeat(given);
    for (const occurrence of known.occurrences) {
      this.verbs.ran(occurrence);
      this.occurrences.repeat(occurrence, call.at);
    }
    if (!known.isComplete) this.missed++;
    if (known.isCutShort) this.cuts++;
    if (known.callsUnknownCode) this.unknownCalls++;
    if (known.checks) this.checks.repeat(call, this.input.namesIn(given), known.checks === "enforces");
    this.uses.noteHandedOver(given);
    if (known.result !== undefined) return known.result;
    // Under its own name, the result would pass for that of a library's function which escapes.
    const ownName = isNamedForEscaping(closure.definition) ? "result" : closure.definition.name;
    const name = known.gives === "escaped" ? "escape" : ownName;
    const result = resultOf(name, call, known.gives !== "nothing");
    return { ...result, deferred: { closure } };
  }

  /** A wrapper is met again with each function that it wraps, and a registry with each name. Neither is recursion. */
  private isRecursion({ definition, scope }: Closure, call: Call): boolean {
    const choosing = ({ args }: Call): Value[] =>
      args.filter((value) => (typeof value === "string" && /^[\w:/-]{1,80}$/.test(value)) || is(value, "closure"));
    const earlier = this.machine.stack.filter((open) => open.definition === definition && open.scope === scope);
    if (earlier.some((open) => choosing(call).every((value) => choosing(open.call).includes(value)))) return true;
    if (earlier.length >= MOST_ENTRIES) this.missed++;
    return earlier.length >= MOST_ENTRIES;
  }

  private observe(closure: Closure, call: Call, given: Value[], hasInput: boolean): Value {
    const { machine, input, missed, decisions, unknownCalls, cuts } = this;
    const { steps, journal } = machine;
    const noted = this.occurrences.met.length;
    const checks = this.checks.watch(call);
    const checksVerb = this.verbs.watch();
    const [stored, since, size] = [journal.givenInput.length, Slots.nextSerial(), sizeOf(given)];
    const entered = this.withinBudget(hasInput, () => enter(machine, closure, call));
    const result = entered === undefined ? resultOf("escape", call, hasInput) : widen(entered);
    const { tested, enforced } = checks();
    const holes = input.holesIn([result]);
    const checked = tested.length > 0 || enforced.length > 0 ? input.namesIn(given) : [];
    const isWhole = (names: string[]): boolean => names.length === 0 || names.length === checked.length;
    const observed: Observed = {
      result,
      gives: holes.length === 0 ? "nothing" : holes.every(({ constrained }) => constrained) ? "escaped" : "free",
      occurrences: [...new Set(this.occurrences.met.slice(noted))],
      isComplete: this.missed === missed,
      callsUnknownCode: this.unknownCalls > unknownCalls,
      checks: enforced.length > 0 ? "enforces" : tested.length > 0 ? "tests" : undefined,
      checksVerb: checksVerb(),
      steps: machine.steps - steps,
      isDecided: this.decisions > decisions,
      isCutShort: entered === undefined || this.cuts > cuts,
      isRepeatable:
        isWhole(tested) &&
        isWhole(enforced) &&
        sizeOf(given) === size &&
        journal.givenInput.slice(stored).every((serial) => serial >= since),
    };
    this.summaries.keep(closure, given, input, observed);
    return result;
  }

  /** A call may take only part of the steps that are left, so that what follows it is still seen. */
  private withinBudget(hasInput: boolean, work: () => Value): Value | undefined {
    const { machine } = this;
    const left = machine.helperCallEnd - machine.steps;
    const kept = machine.stack.length === 0 ? 0 : left * (hasInput ? 0.05 : 0.1);
    machine.helperCallEnd -= kept;
    try {
      if (machine.stack.length < DEEPEST_STACK) return work();
    } catch (error) {
      if (!(error instanceof OutOfSteps) || machine.isSpent) throw error;
    } finally {
      machine.helperCallEnd += kept;
    }
    this.missed++;
    this.cuts++;
    return undefined;
  }
}

function resultOf(name: string, call: Call, isInput: boolean): Foreign {
  return { ...foreign(name), call: { ...call, receiver: undefined }, isInput };
}

/** How much the lists and dictionaries among some values hold, to tell whether a function added to one or filled it. */
function sizeOf(values: Value[]): number {
  const sizeOfOne = (value: Value): number => {
    if (is(value, "list")) return value.items.length;
    if (!is(value, "struct")) return Number(mayBeInput(value));
    return Number(mayBeInput(value.filledBy)) + (value.type ? 0 : value.slots.size);
  };
  return values.flatMap(optionsOf).reduce<number>((size, value) => size + sizeOfOne(value), 0);
}
