import { isAllowList, READING_VERB, WRITING_VERB } from "../../../effects/checks.ts";
import { inputsOf } from "../../../effects/text.ts";
import type { Flow } from "../../../engines/machine/execute.ts";
import type { Expression } from "../../../engines/machine/syntax.ts";
import {
  type Call,
  is,
  isScalar,
  itemsOf,
  mayBeInput,
  optionsOf,
  plain,
  trailOf,
  type Value,
} from "../../../engines/machine/values.ts";
import type { Input } from "./input.ts";
import { Texts } from "./texts.ts";

const COMPARES = /^(?:startswith|match|search|fullmatch|findall|HasPrefix|Contains|EqualFold|Match(?:String)?)$/;
const IS_PLAIN = /^(?:isalnum|isalpha|isdigit|isdecimal|isidentifier|isnumeric)$/;

/** Follows the tests by which a handler makes sure that its input holds no syntax. */
export class Checks {
  /** The parameters that each test, if it holds, has checked. */
  private readonly proofs = new Map<Expression, string[]>();
  /** All such parameters so far, by which a function of the program's is seen to be a test too. */
  readonly tested: string[] = [];
  private readonly input: Input;

  constructor(input: Input) {
    this.input = input;
  }

  lookedUp(expression: Expression, part: Value, whole: Value): void {
    this.noteVerbs([part, whole]);
    const choices =
      mayBeInput(part) && !mayBeInput(whole)
        ? optionsOf(whole)
            .filter((each) => typeof each !== "string")
            .flatMap(itemsOf)
        : [];
    if (choices.length > 0 && choices.some((choice) => isScalar(plain(choice))))
      this.prove(expression, this.namesIn([part]));
  }

  called(name: string, { callee, receiver = null, args }: Call): void {
    if (!callee || !(COMPARES.test(name) || IS_PLAIN.test(name))) return;
    const compiled = trailOf(receiver).flatMap(
      (step) => (is(step, "foreign") && /compile$/i.test(step.name) && step.call?.args) || [],
    );
    const given = [receiver, ...compiled, ...args];
    this.noteVerbs(given);
    if (name === "Contains" && is(args[0], "list")) this.lookedUp(callee, args[1] ?? null, args[0]);
    const isPattern =
      /match/i.test(name) && given.some((each) => typeof each === "string" && isAllowList(each, name === "fullmatch"));
    if (isPattern || IS_PLAIN.test(name)) this.prove(callee, this.namesIn(given));
  }

  prove(test: Expression, names: string[]): void {
    this.proofs.set(test, names);
    this.tested.push(...names);
  }

  /** What a test made sure of holds within its side, and afterwards if only failure leaves. */
  branch(test: Expression, holds: boolean, side: () => Flow): Flow {
    const { checked } = this.input;
    const assumed = this.provenBy(test, holds).filter((name) => !checked.has(name));
    const otherwise = this.provenBy(test, !holds);
    for (const name of assumed) checked.add(name);
    const flow = side();
    for (const name of assumed) checked.delete(name);
    if (flow === "raise" || flow === "return") for (const name of otherwise) checked.add(name);
    return flow;
  }

  private provenBy(test: Expression, holds: boolean): string[] {
    if (test.kind === "not") return this.provenBy(test.operand, !holds);
    if (test.kind === "binary" && /^(?:&&|\|\|)$/.test(test.operator)) {
      // In `if name and name not in NAMES`, a missing name needs no check.
      const isWhole = (test.operator === "&&") === holds || test.left.kind === "name" || isComparison(test.left);
      return isWhole ? [test.left, test.right].flatMap((side) => this.provenBy(side, holds)) : [];
    }
    if (test.kind === "binary" && test.right.kind === "literal" && isComparison(test))
      return this.provenBy(test.left, holds === (test.operator === "!="));
    return (holds && this.proofs.get(test.kind === "call" ? test.callee : test)) || [];
  }

  /** Comparing the caller's text with the verbs of SQL is how code keeps a query from writing. */
  private noteVerbs(given: Value[]): void {
    const words = given.flatMap(optionsOf).flatMap((each) => (is(each, "list") ? each.items.slice(0, 40) : [each]));
    if (
      words.some(
        (word) => typeof word === "string" && word.length < 400 && (READING_VERB.test(word) || WRITING_VERB.test(word)),
      )
    )
      for (const name of this.namesIn(given)) this.input.verbChecked.add(name);
  }

  private namesIn(values: Value[]): string[] {
    return inputsOf(values.filter(mayBeInput).map((value) => new Texts(this.input).first(value)));
  }
}

function isComparison(test: Expression): boolean {
  return test.kind === "binary" && /^[=!]=$/.test(test.operator) && test.right.kind === "literal" && !test.right.value;
}
