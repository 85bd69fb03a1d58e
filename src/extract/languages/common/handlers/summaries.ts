import type { Occurrence } from "../../../effects/occurrence.ts";
import { enter } from "../../../engines/machine/invoke.ts";
import type { Machine } from "../../../engines/machine/machine.ts";
import { indexOf, memberOf } from "../../../engines/machine/members.ts";
import { Slots } from "../../../engines/machine/scope.ts";
import type { FunctionDefinition } from "../../../engines/machine/syntax.ts";
import {
  type Closure,
  foreign,
  is,
  isScalar,
  type List,
  mapOptions,
  mayBeInput,
  optionsOf,
  trailOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { type Detail, keyOf } from "./call-key.ts";
import type { Input } from "./input.ts";

/** Below this many steps, a call is made again rather than remembered. */
const LEAST_STEPS = 60;
/** A function that works on the input is followed anew until it has cost this much in all. */
const STEPS_BEFORE_DEFERRING = 3000;
const MOST_TRIES = 3;
const MOST_SUMMARIES = 2400;

/** What one call of a function gave and did. */
export interface Summary {
  /** Undefined where it depends on the arguments: it is then worked out only if an effect needs it. */
  result?: Value;
  /** What the result holds of the input. */
  gives: "nothing" | "escaped" | "free";
  occurrences: Occurrence[];
  isComplete: boolean;
  /** Whether it, or a call within it, ran out of steps. */
  isCutShort: boolean;
  callsUnknownCode: boolean;
  /** What it does with all the input that it is given: tests it, or refuses it unless it is plain. */
  checks?: "tests" | "enforces";
  /** Whether it compares the input with the verbs of SQL, before any statement of its own. */
  checksVerb: boolean;
}

interface CachedSummary extends Summary {
  /** The handler that it was made for, and whether a later one has used it. */
  madeFor: number;
  isReused?: boolean;
}

export interface Observed extends Summary {
  result: Value;
  steps: number;
  /** Whether an argument's value ruled a branch out. */
  isDecided: boolean;
  /** False if it stores the input, or checks only a part of it. */
  isRepeatable: boolean;
}

/** Remembers costly calls from one handler to the next. Most of a server's code sets up clients and formats answers. */
export class Summaries {
  private readonly known = new Map<
    FunctionDefinition,
    { cost: number; cutFor: Set<number>; byDetail: Map<Detail, Map<string, CachedSummary>> }
  >();
  private readonly ofOneHandler: [Map<string, CachedSummary>, key: string][] = [];
  private count = 0;
  private handlerCount = 0;
  private readonly isQuiet: (library: string) => boolean;

  constructor(isQuiet: (library: string) => boolean) {
    this.isQuiet = isQuiet;
  }

  /** Forgets the results that are made of the last handler's input. A result holds much memory, so the unused go too. */
  endHandler(): void {
    this.handlerCount++;
    for (const [summaries, key] of this.ofOneHandler.splice(0)) this.count -= Number(summaries.delete(key));
    if (this.count < MOST_SUMMARIES / 4) return;
    for (const summaries of [...this.known.values()].flatMap(({ byDetail }) => [...byDetail.values()])) {
      for (const [key, { result, isReused }] of summaries)
        if (result !== undefined && !isReused) this.count -= Number(summaries.delete(key));
    }
  }

  find(closure: Closure, given: Value[], input: Input): Summary | undefined {
    const known = this.known.get(closure.definition);
    for (const [detail, summaries] of known?.byDetail ?? []) {
      const found = summaries.get(keyOf(closure, given, detail, input));
      if (!found) continue;
      found.isReused ||= found.madeFor !== this.handlerCount;
      return found.result === undefined ? found : { ...found, result: copyOf(found.result) };
    }
    return undefined;
  }

  keep(closure: Closure, given: Value[], input: Input, observed: Observed): void {
    const { result, steps, isDecided, isRepeatable, ...summary } = observed;
    // A function that was made within this call sees variables that may have changed by the next.
    if (steps < LEAST_STEPS || !isRepeatable || input.isNewer(closure.scope.slots) || this.count > MOST_SUMMARIES)
      return;
    const known = this.known.get(closure.definition) ?? { cost: 0, cutFor: new Set(), byDetail: new Map() };
    this.known.set(closure.definition, known);
    known.cost += steps;
    if (summary.isCutShort) known.cutFor.add(this.handlerCount);
    const set = (detail: Detail, kept: Summary, isLasting = true): void => {
      const key = keyOf(closure, given, detail, input);
      const summaries = known.byDetail.get(detail) ?? new Map<string, CachedSummary>();
      if (key === "") return;
      this.count += Number(!summaries.has(key));
      known.byDetail.set(detail, summaries.set(key, { ...kept, madeFor: this.handlerCount }));
      if (!isLasting) this.ofOneHandler.push([summaries, key]);
    };
    const reached = summary.occurrences.filter(({ fromInput }) => fromInput);
    const names = reached.length > 0 ? input.namesIn(given) : [];
    const isLasting =
      reached.every(({ parameters }) => parameters?.every((name) => names.includes(name))) &&
      // The next handler's try goes further, since it knows what this one has worked out.
      !(summary.isCutShort && known.cutFor.size < MOST_TRIES);
    const exact = reached.length > 0 ? "parameters" : "values";
    const isPure = !isDecided && summary.occurrences.length === 0 && summary.isComplete;
    const isDeferred =
      isLasting &&
      known.cost > STEPS_BEFORE_DEFERRING &&
      this.isData(result) &&
      (known.cost > STEPS_BEFORE_DEFERRING * 15 || !optionsOf(result).some(opensWithInput));
    if (isDeferred && (isPure || summary.gives !== "nothing")) set(isPure ? "objects" : exact, summary);
    else if (isLasting && summary.gives === "nothing") set(exact, { ...summary, result: copyOf(result) });
    else set("parameters", { ...summary, result: copyOf(result) }, false);
  }

  /** Whether a value is of no account until an effect is given it: it is no function, client or command. */
  private isData(value: Value, depth = 0): boolean {
    return optionsOf(value).every((option) => {
      if (is(option, "foreign")) return option.origin.startsWith("%") || this.isQuiet(option.origin);
      if (is(option, "list"))
        return depth > 1 || (!mayBeCommand(option) && option.items.every((item) => this.isData(item, depth + 1)));
      if (!is(option, "struct")) return isScalar(option);
      if (/client|api|service|store|manager|session|conn|builder/i.test(option.type?.name ?? "")) return false;
      return depth > 1 || [...option.slots.values()].every((held) => this.isData(held, depth + 1));
    });
  }
}

/** The value of a call that was put off, or of a part of it. Any other value is given back. */
export function workedOut(machine: Machine, value: Value): Value {
  return mapOptions(value, (option) => {
    const trail = trailOf(option).filter((step) => is(step, "foreign"));
    const root = trail.at(-1);
    const steps = trail.slice(0, -1).reverse();
    if (!root?.deferred || !root.call || steps.some(({ call, parts }) => call || parts)) return option;
    const { deferred } = root;
    deferred.result ??= enter(machine, deferred.closure, root.call);
    const whole = workedOut(machine, deferred.result);
    return steps.reduce<Value>(
      (held, { name, key = foreign() }) =>
        name === "[]" ? indexOf(machine, held, key) : memberOf(machine, held, name),
      whole,
    );
  });
}

function mayBeCommand({ items: [first] }: List): boolean {
  return optionsOf(first).some((word) => typeof word === "string" && /^[\w./-]{1,60}$/.test(word));
}

/** Such a list is most often an answer's lines, but may be a command line whose words were not known this time. */
function opensWithInput(value: Value): boolean {
  return is(value, "list") && !value.isTuple && mayBeInput(value.items[0]);
}

/** The caller may add to a list or a dictionary, which the next caller must not see. */
function copyOf(value: Value): Value {
  return mapOptions(value, (option) => {
    if (is(option, "list")) return { ...option, items: option.isTuple ? option.items.map(copyOf) : [...option.items] };
    return is(option, "struct") && !option.type ? { ...option, slots: new Slots(option.slots) } : option;
  });
}
