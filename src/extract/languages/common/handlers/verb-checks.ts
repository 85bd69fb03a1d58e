import { DELETING_VERB, READING_VERB } from "../../../effects/checks.ts";
import { isChange, type Unplaced } from "../../../effects/occurrence.ts";
import type { Flow } from "../../../engines/machine/execute.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import { is, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { Input } from "./input.ts";

/** A test for one of these guards nothing by itself, but may follow one for `SELECT`. */
const LOOKS_UP = /^(?:show|desc(?:ribe)?|explain|with|pragma) ?$/i;
const MOST_WORDS = 40;
const LONGEST_WORD = 400;

/** Comparing the caller's text with the verbs of SQL is how code keeps a query from writing, if it then refuses the rest. */
export class VerbChecks {
  /** Whether a statement of the caller's was run with no comparison before it, or although it failed one. */
  isUnguarded = false;
  /** Each parameter that was compared, with how many statements had been run by then. */
  private readonly seen: [name: string, statements: number][] = [];
  /** For each test, the outcome by which the statement only reads. */
  private readonly passes = new Map<Expression, boolean>();
  private statements = 0;
  private runDespite = 0;
  /** Whether the innermost such test has passed, within one of its sides. */
  private hasPassed: boolean | undefined;
  /** Whether the code ran what passed a test and left, so that what follows is for the rest. */
  private hasLeft = false;
  /** How often it has turned away what failed one before running any, after which only reads are left to be told apart. */
  private refusals = 0;
  private readonly input: Input;

  constructor(input: Input) {
    this.input = input;
  }

  compared(test: Expression, given: Value[]): void {
    const words = given
      .flatMap(optionsOf)
      .flatMap((each) => (is(each, "list") ? each.items.slice(0, MOST_WORDS) : [each]));
    const has = (verb: RegExp): boolean =>
      words.some((word) => typeof word === "string" && word.length < LONGEST_WORD && verb.test(word));
    const [reads, deletes] = [has(READING_VERB), has(DELETING_VERB)];
    if (reads !== deletes) this.repeat(given);
    if (reads === deletes && (reads || !has(LOOKS_UP))) return;
    this.passes.set(test, (test.kind === "binary" && test.operator === "!=") === deletes);
  }

  /** For a function that was earlier seen to compare what it is given. */
  repeat(given: Value[]): void {
    for (const name of this.input.namesIn(given)) this.seen.push([name, this.statements]);
  }

  /** Starts to watch a call. Gives what ends that, and says whether the call guards all its statements by itself. */
  watch(): () => boolean {
    const { statements, runDespite, refusals } = this;
    const from = this.seen.length;
    return () => this.seen[from]?.[1] === statements && (this.runDespite === runDespite || this.refusals > refusals);
  }

  branch(test: Expression, holds: boolean, side: () => Flow): Flow {
    const { statements, hasPassed } = this;
    const passes = this.isPassedBy(test, holds);
    this.hasPassed = passes ?? hasPassed;
    try {
      const flow = side();
      this.hasLeft ||= passes === true && flow === "return" && this.statements > statements;
      this.refusals += Number(passes === false && (flow === "raise" || flow === "return") && this.statements === 0);
      return flow;
    } finally {
      this.hasPassed = hasPassed;
    }
  }

  ran(effect: Unplaced): void {
    const { kind, controlled, parameters = [] } = effect;
    if (kind !== "database" || !controlled) return;
    const isDespite = !(this.hasPassed ?? !this.hasLeft);
    this.statements++;
    this.runDespite += Number(isDespite);
    const isLetThrough = (isDespite && this.refusals === 0) || isChange(effect);
    this.isUnguarded ||= isLetThrough || !this.seen.some(([name]) => parameters.includes(name));
  }

  private isPassedBy(test: Expression, holds: boolean): boolean | undefined {
    if (test.kind === "not") return this.isPassedBy(test.operand, !holds);
    const passing = this.passes.get(test.kind === "call" ? test.callee : test);
    return passing === undefined ? undefined : passing === holds;
  }
}
