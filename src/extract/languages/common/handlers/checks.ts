import { isAllowList, isDenyList, TELLING_SIGN } from "../../../effects/checks.ts";
import type { Flow } from "../../../engines/machine/execute.ts";
import type { Scope } from "../../../engines/machine/scope.ts";
import { dottedName, type Expression } from "../../../engines/machine/syntax.ts";
import {
  type Call,
  derived,
  type Foreign,
  is,
  itemsOf,
  mapOptions,
  mayBeInput,
  optionsOf,
  trailOf,
  type Value,
} from "../../../engines/machine/values.ts";
import { compiledFrom } from "./escapes.ts";
import type { Input } from "./input.ts";
import type { VerbChecks } from "./verb-checks.ts";

const COMPARES =
  /^(?:startswith|match|search|fullmatch|findall|HasPrefix|Contains(?:Any)?|EqualFold|Match(?:String)?)$/;
const TAKES_PART = /^(?:r?split\w*|r?partition|suffix|stem|urlparse|Split\w*|Fields|Cut|Ext|Base|Parse)$/;
const PLAIN_TYPES = /^(?:int|float|bool|Decimal|date(?:time)?|UUID)$/;
const IS_PLAIN = /^(?:isalnum|isalpha|isdigit|isdecimal|isidentifier|isnumeric)$/;

/** A parameter that was checked as a whole, or a value that is only a part of one. */
type Mark = string | Foreign;

/** What a test makes sure of, and by which of its outcomes. */
interface Proof {
  marks: Mark[];
  holds: boolean;
}

/** Follows the tests by which a handler makes sure that its input holds no syntax. */
export class Checks {
  private readonly proofs = new Map<Expression | Value | undefined, Proof>();
  /** The calls that look the input up in a table of the code's own, and give nothing if it is not there. */
  private readonly lookUps = new Map<Expression, Proof>();
  /** What those calls gave, and the expressions that last read it. */
  private readonly found = new Map<Expression | Value, Proof>();
  /** The parameters that were tested so far, and those without which the code went no further. */
  private readonly tested: string[] = [];
  private readonly enforced: string[] = [];
  /** The variables that the branches at hand have seen to be set. */
  private readonly set: string[] = [];
  private readonly input: Input;
  private readonly verbs: VerbChecks;

  constructor(input: Input, verbs: VerbChecks) {
    this.input = input;
    this.verbs = verbs;
  }

  lookedUp(expression: Expression, part: Value, whole: Value): void {
    if (!mayBeInput(part) && !mayBeInput(whole)) return;
    this.verbs.compared(expression, [part, whole]);
    if (optionsOf(part).includes(TELLING_SIGN)) this.prove(expression, this.testedIn([whole]), false);
    // The choices may be the code's own, or names that it has asked for, such as those of a database's tables.
    const isChoices = (each: Value): boolean => typeof each === "object" && !(is(each, "foreign") && each.sketch);
    if (mayBeInput(part) && optionsOf(whole).every(isChoices) && !this.input.isIn(whole))
      this.prove(expression, this.testedIn([part]));
  }

  compared(test: Expression, left: Value, right: Value): void {
    if (test.kind !== "binary" || typeof right !== "string" || right === "" || !mayBeInput(left)) return;
    this.verbs.compared(test, [left, right]);
    // A function that goes through a text and lets an underscore pass is a test for a plain name.
    if (right === "_") this.tested.push(...namesAmong(this.testedIn([left])));
    const isSlice = test.left.kind === "call" && dottedName(test.left.callee) === "%slice";
    // Choosing what to do by a parameter does not make the function a test of it.
    if (!isSlice) this.proofs.set(test, { marks: this.testedIn([left]), holds: test.operator === "==" });
  }

  /** A test's outcome may be kept in a variable, and acted on later. */
  noteOutcome(expression: Expression, value: Value): void {
    const isLookUp = expression.kind === "binary" && expression.operator === "in";
    const proof = this.proofs.get(expression.kind === "call" ? expression.callee : isLookUp ? expression : undefined);
    const lookUp = expression.kind === "call" && is(value, "either") && this.lookUps.get(expression.callee);
    if (proof?.marks.length && is(value, "foreign")) this.proofs.set(value, proof);
    if (lookUp) this.found.set(value, lookUp);
    // Within a branch the variable holds only some of its values, so the proof goes with the place where it is read.
    const found = this.found.get(value);
    if (found) this.found.set(expression, found);
    else if (this.found.size > 0) this.found.delete(expression);
  }

  called(name: string, { callee, receiver = null, args }: Call): void {
    if (callee && /^(?:any|all)$/.test(name)) this.proveForEach(callee, args[0], name === "all");
    if (callee && name === "isinstance") this.provePlainType(callee, args);
    if (callee && name === "get") this.proveListed(callee, receiver, args);
    if (!callee || !(COMPARES.test(name) || IS_PLAIN.test(name))) return;
    const given = [receiver, compiledFrom(receiver) ?? null, ...args];
    this.verbs.compared(callee, given);
    if (name === "Contains" && is(args[0], "list")) this.lookedUp(callee, args[1] ?? null, args[0]);
    const patterns = /match|search|Any/i.test(name) ? given.filter((each) => typeof each === "string") : [];
    if (IS_PLAIN.test(name) || patterns.some((each) => isAllowList(each, name === "fullmatch")))
      this.prove(callee, this.testedIn(given));
    else if (patterns.some(isDenyList) || (name === "Contains" && args[1] === TELLING_SIGN))
      this.prove(callee, this.testedIn(given), false);
  }

  /** Starts to watch a call of the program's own function, which is a test too if it makes one. Gives what ends that. */
  watch({ callee }: Call): () => { tested: string[]; enforced: string[] } {
    const [testedFrom, enforcedFrom] = [this.tested.length, this.enforced.length];
    return () => {
      const tested = [...new Set(this.tested.splice(testedFrom))];
      if (callee) this.prove(callee, tested);
      return { tested, enforced: [...new Set(this.enforced.slice(enforcedFrom))] };
    };
  }

  /** For a function that was earlier seen to check what it is given. */
  repeat({ callee }: Call, names: string[], isEnforced: boolean): void {
    if (callee) this.prove(callee, names);
    if (isEnforced) this.enforce(names);
  }

  /** Whether the code calls a function only if it is set, as it does a hook. */
  isGuarded({ callee }: Call): boolean {
    return this.set.includes((callee && dottedName(callee)) ?? "?");
  }

  /** What a test made sure of holds within its side, and afterwards if only failure leaves. */
  branch(test: Expression, holds: boolean, scope: Scope, side: () => Flow): Flow {
    const { checked } = this.input;
    const marks = this.provenBy(test, holds, scope);
    const assumed = namesAmong(marks).filter((name) => !checked.has(name));
    const otherwise = namesAmong(this.provenBy(test, !holds, scope));
    for (const name of assumed) checked.add(name);
    if (marks.length > 0) this.markChecked(test, scope, marks);
    this.set.push((holds && dottedName(test.kind === "binary" && test.operator === "!=" ? test.left : test)) || "");
    try {
      const flow = side();
      // A helper that finds nothing in a table of aliases, and returns, has refused nothing.
      const isRefusal = flow === "raise" || (flow === "return" && !this.isHelpersLookUp(test));
      if (isRefusal) this.enforce(otherwise);
      return flow;
    } finally {
      this.set.pop();
      for (const name of assumed) checked.delete(name);
    }
  }

  private isHelpersLookUp(test: Expression): boolean {
    if (test.kind === "not") return this.isHelpersLookUp(test.operand);
    if (test.kind === "binary") return [test.left, test.right].some((side) => this.isHelpersLookUp(side));
    return this.input.machine.stack.length > 1 && this.found.has(test);
  }

  /** A variable that passed a test stays checked wherever its value goes, also once the branch has ended. */
  private markChecked(test: Expression, scope: Scope, marks: Mark[]): void {
    const mark = (option: Value): Value => {
      if (!is(option, "foreign") || option.parts || option.name === "%checked") return option;
      const sources = this.input.namesIn([option]);
      const isChecked = marks.includes(option) || (sources.length > 0 && sources.every((name) => marks.includes(name)));
      return isChecked ? derived(option, "%checked") : option;
    };
    for (const name of variablesIn(test)) {
      const slots = scope.owner(name)?.slots;
      const held = slots?.get(name);
      if (slots && held && mayBeInput(held)) this.input.machine.journal.write(slots, name, mapOptions(held, mark));
    }
  }

  /** A test of a text's first word, or of a path's ending, says nothing of the rest. */
  private testedIn(values: Value[]): Mark[] {
    return values.flatMap(optionsOf).flatMap((value): Mark[] => {
      if (!is(value, "foreign") || !value.isInput) return [];
      const isPart =
        !isEachName(value) && trailOf(value).some((step) => is(step, "foreign") && TAKES_PART.test(step.name));
      return isPart ? [value] : this.input.namesIn([value]);
    });
  }

  /** It holds for the variable within the branch, and not for the parameter: the other branch goes on with a text. */
  private provePlainType(test: Expression, [value = null, type = null]: Value[]): void {
    const types = is(type, "list") ? type.items : [type];
    const isPlain = types.every((each) => (is(each, "foreign") || is(each, "native")) && PLAIN_TYPES.test(each.name));
    const marks = isPlain ? optionsOf(value).filter((each) => is(each, "foreign")) : [];
    this.proofs.set(test, { marks, holds: true });
  }

  private proveListed(test: Expression, table: Value, [key = null, fallback = null]: Value[]): void {
    const isListed = fallback === null && mayBeInput(key) && is(table, "struct") && !this.input.isIn(table);
    if (!isListed) return void this.lookUps.delete(test);
    this.lookUps.set(test, { marks: this.testedIn([key]), holds: true });
  }

  private proveForEach(test: Expression, outcomes: Value | undefined, holds: boolean): void {
    const proofs = itemsOf(outcomes ?? null)
      .flatMap(optionsOf)
      .flatMap((outcome) => this.proofs.get(outcome) ?? []);
    this.prove(
      test,
      proofs.flatMap((proof) => (proof.holds === holds ? proof.marks : [])),
      holds,
    );
  }

  private prove(test: Expression, marks: Mark[], holds = true): void {
    this.proofs.set(test, { marks, holds });
    this.tested.push(...namesAmong(marks));
  }

  private enforce(names: string[]): void {
    for (const name of names) this.input.checked.add(name);
    this.enforced.push(...names);
  }

  private provenBy(test: Expression, holds: boolean, scope: Scope): Mark[] {
    if (test.kind === "not") return this.provenBy(test.operand, !holds, scope);
    if (test.kind === "binary" && /^(?:&&|\|\|)$/.test(test.operator)) {
      const [left = [], right = []] = [test.left, test.right].map((side) => this.provenBy(side, holds, scope));
      // In `if name and name not in NAMES`, a missing name needs no check.
      const isEither = test.left.kind === "name" || test.left.kind === "literal" || isComparison(test.left);
      return (test.operator === "&&") === holds || isEither
        ? [...left, ...right]
        : left.filter((name) => right.includes(name));
    }
    if (test.kind === "binary" && isComparison(test))
      return this.provenBy(test.left, holds === (test.operator === "!="), scope);
    const proof =
      this.found.get(test) ??
      this.proofs.get(test.kind === "call" ? test.callee : test.kind === "name" ? scope.lookup(test.name) : test);
    return proof?.holds === holds ? proof.marks : [];
  }
}

/** Stands for every part of a dotted name, in a loop over them. */
function isEachName({ name, key, of }: Foreign): boolean {
  return (
    name === "[]" && key === undefined && is(of, "foreign") && /^split$/i.test(of.name) && of.call?.args.at(-1) === "."
  );
}

function namesAmong(marks: Mark[]): string[] {
  return marks.filter((mark) => typeof mark === "string");
}

function variablesIn(test: Expression): string[] {
  if (test.kind === "not") return variablesIn(test.operand);
  if (test.kind === "binary") return [test.left, test.right].flatMap(variablesIn);
  if (test.kind !== "call") return test.kind === "name" ? [test.name] : [];
  const receiver = test.callee.kind === "member" ? [test.callee.object] : [];
  return [...receiver, ...test.args.map(({ value }) => value)].flatMap(variablesIn);
}

function isComparison(test: Expression): boolean {
  return test.kind === "binary" && /^[=!]=$/.test(test.operator) && test.right.kind === "literal" && !test.right.value;
}
