import { type Declaration, hasModifier } from "../syntax/declaration.ts";
import type { ConstantEvaluator, Frame } from "./evaluator.ts";
import { type CallArgument, type ConstantValue, composite, type Lazy, LIST, lazy } from "./values.ts";

/** Whether a function or type can take so many arguments. Overloads are told apart by nothing else. */
export function accepts({ parameters }: Declaration, given: readonly { name?: string }[]): boolean {
  const count = given.filter(({ name }) => name !== "<>").length;
  const needed = parameters.filter((parameter) => !parameter.code && !isRest(parameter)).length;
  return count >= needed && (count <= parameters.length || parameters.some(isRest));
}

/** Each parameter's value. A type argument goes under the name `<>`. */
export function bindArguments(
  evaluator: ConstantEvaluator,
  callee: Declaration,
  given: CallArgument[],
  frame: Frame,
): Map<string, Lazy> {
  const { items, fields: bound } = composite("", given);
  callee.parameters.forEach((parameter, index) => {
    if (bound.has(parameter.name)) return;
    const rest = (): ConstantValue => ({ ...composite(LIST), items: items.slice(index) });
    const initial = lazy(() => evaluator.declaredValue(parameter, frame));
    bound.set(parameter.name, isRest(parameter) ? rest : (items[index] ?? initial));
  });
  return bound;
}

function isRest(parameter: Declaration): boolean {
  return parameter.type.endsWith("...") || hasModifier(parameter, "vararg", "params");
}
