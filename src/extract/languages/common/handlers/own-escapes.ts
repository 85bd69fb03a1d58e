import { hasFreeInput } from "../../../effects/text.ts";
import {
  dottedName,
  type Expression,
  type FunctionDefinition,
  type Statement,
} from "../../../engines/machine/syntax.ts";
import { either, is, optionsOf, type Value } from "../../../engines/machine/values.ts";
import { ESCAPES } from "./escapes.ts";
import type { Input } from "./input.ts";

/** Calls that sort or change a text's characters one by one. */
const WORKS_ON_CHARACTERS = /^(?:is(?:alnum|alpha|digit)|Is(?:Letter|Digit)|translate|ascii_letters)$/;
/** A quote, or the end of a range of plain characters. */
const TELLING_CHARACTER = /^['"`z9]$/;

const sifting = new WeakMap<FunctionDefinition, boolean>();

export function isNamedForEscaping({ name }: FunctionDefinition): boolean {
  return ESCAPES.test(name);
}

/**
 * What to go on with after a function of the server's own that claims to escape. The claim counts only as far as the body
 * bears it out. Undefined if it escapes character by character, which is not followed.
 */
export function asEscaped(definition: FunctionDefinition, result: Value, input: Input): Value | undefined {
  if (!hasFreeInput(input.holesIn([result]))) return result;
  return withoutShortCuts(result, input) ?? (siftsCharacters(definition) ? undefined : result);
}

/** A function that escapes on one way hands back, on the others, what it found to be empty or plain. */
function withoutShortCuts(result: Value, input: Input): Value | undefined {
  const options = optionsOf(result).flatMap((option) => (is(option, "foreign") && option.alternatives) || [option]);
  const settled = options.filter((option) => !hasFreeInput(input.holesIn([option])));
  // To refuse the input in an error that quotes it is not to escape it.
  const isEscaped = (option: Value): boolean =>
    input.isIn(is(option, "list") && option.isTuple ? option.items[0] : option);
  return settled.some(isEscaped) ? either(settled) : undefined;
}

function siftsCharacters(definition: FunctionDefinition): boolean {
  const sifts = sifting.get(definition) ?? definition.body().some(holdsSifting);
  sifting.set(definition, sifts);
  return sifts;
}

function holdsSifting(node: Statement | Expression): boolean {
  if (node.kind === "function") return siftsCharacters(node.definition);
  if (node.kind === "member" && WORKS_ON_CHARACTERS.test(node.name)) return true;
  if (looksForQuote(node)) return true;
  const isComparison = node.kind === "binary" && /^(?:==|!=|<=|>|in)$/.test(node.operator);
  if (isComparison && isTellingCharacter(node.right, node.operator) && isCharacter(node.left)) return true;
  return Object.values(node).flatMap(nodesIn).some(holdsSifting);
}

/** A name that is refused if it holds a quote needs no escaping. */
function looksForQuote(node: Statement | Expression): boolean {
  if (node.kind !== "if" || !/^(?:jump|return)$/.test(node.consequent.at(-1)?.kind ?? "")) return false;
  const isSearch = (test: Expression): boolean => {
    if (test.kind === "call")
      return (
        /^strings\.Contains/.test(dottedName(test.callee) ?? "") &&
        test.args.some(({ value }) => isTellingCharacter(value, "in"))
      );
    if (test.kind !== "binary") return false;
    return test.operator === "||"
      ? [test.left, test.right].some(isSearch)
      : test.operator === "in" && isTellingCharacter(test.left, "==");
  };
  return isSearch(node.test);
}

/** A loop's variable, as opposed to the first or last character of a text. */
function isCharacter({ kind }: Expression): boolean {
  return kind === "name";
}

function isTellingCharacter(expression: Expression, operator: string): boolean {
  if (expression.kind === "list") return expression.items.some(({ value }) => isTellingCharacter(value, "=="));
  if (expression.kind !== "literal" || typeof expression.value !== "string") return false;
  return (operator === "in" ? [...expression.value] : [expression.value]).some((each) => TELLING_CHARACTER.test(each));
}

function nodesIn(part: unknown): (Statement | Expression)[] {
  if (typeof part !== "object" || part === null) return [];
  return "kind" in part ? [part as Statement | Expression] : Object.values(part).flatMap(nodesIn);
}
