import type { Occurrence } from "../../../effects/occurrence.ts";
import { type Closure, is, isScalar, optionsOf, type Value } from "../../../engines/machine/values.ts";

/** Below this many steps, a call is made again rather than remembered. */
const MEMOISE_MIN_STEPS = 150;
/** Following input through a function tells how it is quoted and joined, which is worth more steps. */
const MEMOISE_MIN_STEPS_WITH_INPUT = 1200;
const MOST_SUMMARIES = 5000;

/** What a result holds of the input. */
export type Gives = "nothing" | "escaped" | "free";

/** What one call of a function gave and did. */
export interface Summary {
  result: Value;
  occurrences: Occurrence[];
  isComplete: boolean;
}

export interface Observed extends Summary {
  steps: number;
  /** Whether an argument's value ruled a branch out. */
  isDecided: boolean;
  /** Whether it tested the input. */
  isChecking: boolean;
  gives: Gives;
}

/** Remembers dear calls from one handler to the next. Most of a server's code sets up clients and formats answers. */
export class Summaries {
  private readonly exact = new Map<string, Summary>();
  /** Functions that only work on data, with what their results hold. */
  private readonly pure = new Map<string, Gives>();
  private readonly ids = new WeakMap<object, number>();
  private count = 0;

  /** `unknown` stands in for a result that is not worked out again. */
  find(closure: Closure, given: Value[], hasInput: boolean, unknown: (gives: Gives) => Value): Summary | undefined {
    const key = this.keyOf(closure, given, true);
    const known = hasInput ? undefined : this.exact.get(key);
    const gives = this.pure.get(key) ?? this.pure.get(this.keyOf(closure, given, false));
    return known ?? (gives === undefined ? undefined : { result: unknown(gives), occurrences: [], isComplete: true });
  }

  keep(closure: Closure, given: Value[], hasInput: boolean, observed: Observed): void {
    const { result, occurrences, isComplete, steps, isDecided, isChecking, gives } = observed;
    const givesInput = gives !== "nothing";
    if (
      steps < (hasInput && givesInput ? MEMOISE_MIN_STEPS_WITH_INPUT : MEMOISE_MIN_STEPS) ||
      this.exact.size + this.pure.size > MOST_SUMMARIES
    )
      return;
    if (!hasInput && !givesInput) this.exact.set(this.keyOf(closure, given, true), { result, occurrences, isComplete });
    if (isComplete && occurrences.length === 0 && !isChecking && isData(result) && (hasInput || !givesInput))
      this.pure.set(this.keyOf(closure, given, isDecided), gives);
  }

  private keyOf({ definition, scope }: Closure, given: Value[], withValues: boolean): string {
    const shapes = given.map((value) => this.shapeOf(value, withValues, 0));
    // A nested function also depends on the variables that it was made with.
    return [this.idOf(definition), this.idOf(scope), withValues, ...shapes].join("\n");
  }

  private shapeOf(value: Value, withValues: boolean, depth: number): string {
    const shapes = optionsOf(value)
      .slice(0, 12)
      .map((option) => {
        const inner = (parts: Value[]): string =>
          depth > 0
            ? ""
            : parts
                .slice(0, 24)
                .map((part) => this.shapeOf(part, withValues, 1))
                .join();
        if (isScalar(option)) return withValues ? String(option).slice(0, 200) : "";
        if (is(option, "foreign"))
          return `${option.isInput ? "input" : option.origin.startsWith("%") ? "" : option.origin}${withValues ? (option.sketch?.slice(0, 200) ?? "") : ""}`;
        if (is(option, "list")) return `[${withValues ? inner(option.items) : ""}]`;
        if (is(option, "struct"))
          return `${is(option.type, "type") ? this.idOf(option.type) : ""}{${withValues ? inner([...option.slots.values()]) : ""}}`;
        return is(option, "closure")
          ? `${this.idOf(option.definition)}@${this.idOf(option.scope)}`
          : String(this.idOf(option));
      });
    return [...new Set(shapes)].join("|");
  }

  private idOf(object: object): number {
    if (!this.ids.has(object)) this.ids.set(object, this.count++);
    return this.ids.get(object) ?? 0;
  }
}

/** Whether nothing is lost, for effects, by not knowing a value: it is no function, client or statement. */
function isData(value: Value, depth = 0): boolean {
  return optionsOf(value).every((option) => {
    if (is(option, "list")) return depth > 0 || option.items.every((item) => isData(item, 1));
    if (is(option, "struct")) return !/client|api|service|store|manager|session|conn/i.test(option.type?.name ?? "");
    if (is(option, "foreign")) return !/client|session|connect/i.test(option.name);
    return isScalar(option);
  });
}
