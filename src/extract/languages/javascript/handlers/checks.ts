import { isAllowList, isDenyList, READING_VERB, WRITING_VERB } from "../../../effects/checks.ts";
import { THROWS } from "../../../engines/javascript/evaluate/exits.ts";
import { readSlot } from "../../../engines/javascript/evaluate/members.ts";
import { chainOf, shapeOf } from "../../../engines/javascript/evaluate/schema-shape.ts";
import {
  Check,
  isTraced,
  Joined,
  mapOptions,
  optionsOf,
  Pattern,
  presentOptions,
  UNKNOWN,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { harmless } from "./calls.ts";
import { pathOf, topOf } from "./input.ts";
import type { Run } from "./run.ts";
import { inputsIn } from "./sources.ts";

const PLAIN_FORMATS =
  /^(?:enum|nativeEnum|number|int|boolean|uuid|cuid2?|ulid|nanoid|date|datetime|time|ip|ipv[46]|email)$/;
const KEEPS_CHARACTERS = /^(?:trim|toString|to(?:Lower|Upper)Case)$/;

/** The answer to `pattern.test(input)`, `choices.includes(input)` or `input === "a"`, which remembers what it makes sure of. */
export function testInput(value: Value, against: Pattern | readonly Value[]): Value {
  if (against instanceof Pattern) {
    if (allowsOnlyPlain(against) || isDenyList(against.source))
      return new Check(value, allowsOnlyPlain(against), "form");
    return testVerb(value, [against.source]) ?? UNKNOWN;
  }
  const isFixed =
    against.length > 0 &&
    against.every((word) =>
      optionsOf(word).every((option) => typeof option === "string" || (option instanceof Unknown && !option.traced)),
    );
  return (
    testVerb(value, against) ??
    (isFixed
      ? new Check(value, true, against.length > 1 || typeof against[0] !== "string" ? "form" : "equality")
      : UNKNOWN)
  );
}

/** Looking for the verbs of SQL in the caller's text is how code keeps a query from writing. */
export function testVerb(value: Value, words: readonly Value[]): Check | undefined {
  const has = (verb: RegExp): boolean =>
    words.some((word) => typeof word === "string" && word.length < 400 && verb.test(word));
  return has(READING_VERB) === has(WRITING_VERB) ? undefined : new Check(value, has(READING_VERB), "verb");
}

/** Runs one side of an `if`. What its test made sure of holds within it, and afterwards if failure leaves or replaces the input. */
export function branchOn<Result>(
  run: Run,
  test: Value,
  truth: boolean,
  side: () => Result,
  leaves: (result: Result) => boolean,
): Result {
  const { checked } = run.inputs;
  const assumed = marksIf(run, test, truth).filter((mark) => !checked.has(mark));
  for (const mark of assumed) checked.add(mark);
  const isCase = truth && test instanceof Check && test.kind === "equality";
  const before = isCase ? new Set(checked) : undefined;
  const earlier = run.replaced.length;
  const { inputReads } = run;
  const result = whileNumbers(run, narrowedIf(run, test, truth), side);
  // What one of the caller's actions checks, and then returns, is not checked for the next.
  if (before && leaves(result)) for (const mark of checked) if (!before.has(mark)) checked.delete(mark);
  for (const mark of assumed) checked.delete(mark);
  const replaced = run.replaced.slice(earlier).flatMap(marksOf);
  // To deal with a text in another way, or to find nothing in a table of aliases, and then return, is not to refuse it.
  const isHandedOn =
    result !== THROWS && (isOfKind(test, "key") || (isOfKind(test, "type") && run.inputReads > inputReads));
  if (!isHandedOn && (leaves(result) || replaced.length > 0))
    for (const mark of marksIf(run, test, !truth)) if (leaves(result) || replaced.includes(mark)) checked.add(mark);
  return result;
}

/** `choices.includes(input) ? input : "name"` gives a value that stays checked wherever it goes. */
export function chooseOn(run: Run, test: Value, truth: boolean, side: () => Value): Value {
  if (marksIf(run, test, truth).length === 0) return side();
  const isSettled = (value: Value): boolean =>
    isTraced(value) && ![...inputsIn(run, value, "shell").values()].includes(true);
  const marked = (): Value => mapOptions(side(), (option) => (isSettled(option) ? harmless(run, option) : option));
  return branchOn(run, test, truth, marked, () => false);
}

/** Notes that a schema was applied to the input, and which of its strings that leaves no room for syntax in. */
export function noteValidation(run: Run, schema: Value, data?: Value): void {
  const { inputs } = run;
  const isPlain = ({ name = "", args: [first] = [] }: Unknown): boolean =>
    PLAIN_FORMATS.test(name) || (first instanceof Pattern && allowsOnlyPlain(first));
  if (data instanceof Unknown && schema instanceof Unknown && pathOf(data) && chainOf(schema).some(isPlain))
    for (const mark of marksOf(data)) inputs.checked.add(mark);
  else inputs.isValidated = true;
  for (const [name, slot] of shapeOf(run.evaluation, schema)?.slots ?? []) {
    const links = presentOptions(readSlot(slot)).flatMap((field) => (field instanceof Unknown ? chainOf(field) : []));
    if (links.some(isPlain)) inputs.checked.add(name);
  }
}

/** `assert(test)`. */
export function assume(run: Run, test: Value): void {
  for (const mark of marksIf(run, test, true)) run.inputs.checked.add(mark);
}

/** Whether a statement that these parameters make up was seen to be one that reads. */
export function isVerbChecked({ inputs }: Run, parameters: readonly string[]): boolean {
  return parameters.some((name) => inputs.checked.has(`verb of ${name}`));
}

/** What is known of the input if a test comes out so. A test of its first word says nothing of the rest of it. */
function marksIf(run: Run, test: Value, outcome: boolean): (string | Unknown)[] {
  const options = optionsOf(test);
  // A comparison is often only one part of a condition, which may come out either way for another reason.
  const isOnlyChecks = options.every((option) => option instanceof Check || !(option instanceof Unknown));
  return options.flatMap((check) => {
    if (
      !(check instanceof Check) ||
      check.passes !== outcome ||
      (/^(?:equality|type|key)$/.test(check.kind) && !isOnlyChecks)
    )
      return [];
    if (check.kind === "verb") return [...inputsIn(run, check.value).keys()].map((path) => `verb of ${topOf(path)}`);
    return optionsOf(check.value).flatMap((value) => (value instanceof Unknown ? marksOf(value) : []));
  });
}

/** The values that are numbers or booleans if a test comes out so. What is made of them there stays plain once it has ended. */
function narrowedIf(run: Run, test: Value, outcome: boolean): Value[] {
  const checks = optionsOf(test)
    .filter((option) => option instanceof Check)
    .filter(({ kind, passes }) => kind === "type" && passes === outcome);
  return checks.length > 0 && marksIf(run, test, outcome).length > 0 ? checks.map(({ value }) => value) : [];
}

function isOfKind(test: Value, kind: Check["kind"]): boolean {
  return optionsOf(test).some((option) => option instanceof Check && option.kind === kind);
}

function whileNumbers<Result>({ numbers }: Run, narrowed: Value[], side: () => Result): Result {
  numbers.push(...narrowed);
  try {
    return side();
  } finally {
    numbers.length -= narrowed.length;
  }
}

function marksOf(value: Unknown): (string | Unknown)[] {
  const path = pathOf(value);
  if (path !== undefined) return [path.replace(/\[\]$/, "")];
  const parts =
    value instanceof Joined
      ? value.parts.filter((part) => part !== "")
      : KEEPS_CHARACTERS.test(value.name ?? "")
        ? [value.parent]
        : [];
  const [whole] = parts;
  return [value, ...(parts.length === 1 && whole instanceof Unknown ? marksOf(whole) : [])];
}

function allowsOnlyPlain({ source, flags }: Pattern): boolean {
  return !flags.includes("m") && isAllowList(source);
}
