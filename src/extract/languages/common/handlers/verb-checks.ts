import { DELETING_VERB, READING_VERB } from "../../../effects/checks.ts";
import { isChange, type Unplaced } from "../../../effects/occurrence.ts";
import type { Flow } from "../../../engines/machine/execute.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import { is, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { Input } from "./input.ts";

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
  private failures = 0;
  private depth = 0;
  /** Where the code ran what passed a test and left, so that what follows is for the rest. */
  private leftAt = -1;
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
    if (reads === deletes) return;
    this.repeat(given);
    this.passes.set(test, test.kind === "binary" && test.operator === "!=" ? !reads : reads);
  }

  /** For a function that was earlier seen to compare what it is given. */
  repeat(given: Value[]): void {
    for (const name of this.input.namesIn(given)) this.seen.push([name, this.statements]);
  }

  /** Starts to watch a call. Gives what ends that, and says whether the call guards all its statements by itself. */
  watch(): () => boolean {
    const { statements, runDespite } = this;
    const from = this.seen.length;
    return () => this.seen[from]?.[1] === statements && this.runDespite === runDespite;
  }

  branch(test: Expression, holds: boolean, side: () => Flow): Flow {
    const { statements, failures, depth } = this;
    this.failures += Number(this.fails(test, holds));
    this.depth++;
    try {
      const flow = side();
      if (flow === "return" && this.statements > statements && this.fails(test, !holds)) this.leftAt = depth;
      return flow;
    } finally {
      Object.assign(this, { failures, depth });
    }
  }

  ran(effect: Unplaced): void {
    const { kind, controlled, parameters = [] } = effect;
    if (kind !== "database") return;
    const isDespite = this.depth <= this.leftAt || (Boolean(controlled) && (this.failures > 0 || isChange(effect)));
    this.statements += Number(Boolean(controlled));
    this.runDespite += Number(isDespite);
    this.isUnguarded ||= isDespite || (Boolean(controlled) && !this.seen.some(([name]) => parameters.includes(name)));
  }

  private fails(test: Expression, holds: boolean): boolean {
    if (test.kind === "not") return this.fails(test.operand, !holds);
    return this.passes.get(test.kind === "call" ? test.callee : test) === !holds;
  }
}
