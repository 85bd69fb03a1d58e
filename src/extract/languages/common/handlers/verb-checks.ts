import { DELETING_VERB, READING_VERB } from "../../../effects/checks.ts";
import type { Unplaced } from "../../../effects/occurrence.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import { is, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { Input } from "./input.ts";

const MOST_WORDS = 40;
const LONGEST_WORD = 400;

/** Comparing the caller's text with the verbs of SQL is how code keeps a query from writing, if it then refuses the rest. */
export class VerbChecks {
  /** The parameters that were compared, in order, with repeats. */
  readonly names: string[] = [];
  /** How many of the caller's statements were run with no comparison before them, or were run although they failed it. */
  unguarded = 0;
  /** For each test, the outcome by which the statement only reads. */
  private readonly passes = new Map<Expression, boolean>();
  private failures = 0;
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
    this.names.push(...this.input.namesIn(given));
    this.passes.set(test, test.kind === "binary" && test.operator === "!=" ? !reads : reads);
  }

  /** Runs one side of a test. */
  branch<Result>(test: Expression, holds: boolean, side: () => Result): Result {
    const isFailure = Number(this.passes.size > 0 && this.fails(test, holds));
    this.failures += isFailure;
    try {
      return side();
    } finally {
      this.failures -= isFailure;
    }
  }

  ran({ kind, controlled, parameters = [] }: Unplaced): void {
    if (kind !== "database" || !controlled) return;
    if (this.failures > 0 || !parameters.some((name) => this.names.includes(name))) this.unguarded++;
  }

  private fails(test: Expression, holds: boolean): boolean {
    if (test.kind === "not") return this.fails(test.operand, !holds);
    return this.passes.get(test.kind === "call" ? test.callee : test) === !holds;
  }
}
