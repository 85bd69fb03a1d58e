import type { Scope } from "../../../engines/machine/scope.ts";
import { dottedName, type Expression, type FunctionDefinition } from "../../../engines/machine/syntax.ts";
import { is, isScalar, mayBeInput, optionsOf, plain } from "../../../engines/machine/values.ts";
import { idOf } from "./object-ids.ts";

/**
 * Whether a test is decided by a text or an argument that the function holds, as a tool's name or an HTTP method is.
 * Any other outcome is only that of the state in which the server starts.
 */
export function isDecidedLocally(test: Expression, scope: Scope, within: FunctionDefinition | undefined): boolean {
  const inner = (part: Expression): boolean => isDecidedLocally(part, scope, within);
  switch (test.kind) {
    case "literal":
      return typeof test.value === "boolean";
    case "name": {
      const value = scope.lookup(test.name);
      const isLocal = scope.owner(test.name)?.lookup("%self") !== undefined;
      const isArgument = within?.parameters.some(({ name }) => name === test.name) ?? false;
      return (
        isLocal && optionsOf(value).every((each) => typeof plain(each) === "string" || (isArgument && isScalar(each)))
      );
    }
    case "member":
      return /^\w+(?:\.params)?\.name$/i.test(dottedName(test) ?? "");
    case "not":
      return inner(test.operand);
    case "binary":
      return inner(test.left) || (test.operator !== "in" && test.right.kind !== "literal" && inner(test.right));
    case "call":
      return (
        (onlyConverts(test.callee, scope) && test.args.some(({ value }) => inner(value))) ||
        /\biscoroutinefunction$/.test(dottedName(test.callee) ?? "") ||
        (test.callee.kind === "member" && inner(test.callee.object)) ||
        (/^strings\.|^%slice$/.test(dottedName(test.callee) ?? "") && test.args.some(({ value }) => inner(value)))
      );
    default:
      return false;
  }
}

/** An enumeration, or a function that only answers a question about its argument. */
function onlyConverts(callee: Expression, scope: Scope): boolean {
  const value = callee.kind === "name" ? scope.lookup(callee.name) : undefined;
  if (!is(value, "closure")) return is(value, "type");
  const [only, ...rest] = value.definition.body().filter(({ kind }) => kind !== "evaluate");
  return rest.length === 0 && only?.kind === "return";
}

/** Whether a test is of the code's own note that a file is only a working copy. */
export function testsTemporary(test: Expression, scope: Scope): boolean {
  if (test.kind === "binary")
    return test.operator === "&&" && [test.left, test.right].some((side) => testsTemporary(side, scope));
  return test.kind === "name" && /^_?is_?te?mp/i.test(test.name) && !mayBeInput(scope.lookup(test.name));
}

/** Whether a test compares something with the time at which an entry runs out. */
export function testsExpiry(test: Expression): boolean {
  if (test.kind !== "binary") return test.kind === "call" && namesExpiry(test.callee);
  if (test.operator === "&&") return testsExpiry(test.left) || testsExpiry(test.right);
  return /^[<>]=?$/.test(test.operator) && (namesExpiry(test.left) || namesExpiry(test.right));
}

function namesExpiry(test: Expression): boolean {
  if (test.kind === "call") return test.args.some(({ value }) => namesExpiry(value));
  if (test.kind === "index") return namesExpiry(test.index);
  const word = test.kind === "literal" ? test.value : (test.kind === "name" || test.kind === "member") && test.name;
  return typeof word === "string" && /^(?:is_?)?expire[ds]/i.test(word);
}

/** The choices of the caller's that a test asks about, as in `action == "add"`. */
export function choiceIn(test: Expression, scope: Scope): string[] {
  if (test.kind !== "binary") return [];
  if (/^(?:&&|\|\|)$/.test(test.operator)) return [test.left, test.right].flatMap((side) => choiceIn(side, scope));
  const isChoice = test.operator === "in" || (test.operator === "==" && test.right.kind !== "unknown");
  const [root = ""] = dottedName(test.left)?.split(".") ?? [];
  return isChoice && mayBeInput(scope.lookup(root)) ? [String(idOf(test))] : [];
}
