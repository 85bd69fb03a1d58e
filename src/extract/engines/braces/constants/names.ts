import { foreign } from "../../machine/values.ts";
import { lastName } from "../syntax/body.ts";
import { hasModifier, isStatic } from "../syntax/declaration.ts";
import { argumentsOf, selfOf } from "./callers.ts";
import type { ConstantEvaluator, Frame } from "./evaluator.ts";
import { applyChange } from "./library.ts";
import { declaredValue, readMember } from "./members.ts";
import { findInScope } from "./scope.ts";
import { type ConstantValue, isComposite, lazy, RuledOut } from "./values.ts";

/** A variable, a parameter, a member of the enclosing type or a constant, in that order. */
export function resolveName(evaluator: ConstantEvaluator, name: string, frame: Frame): ConstantValue {
  const { holder, body } = frame;
  if (body.locals.has(name)) return readVariable(evaluator, name, frame);
  if (name === "this" || name === "self" || name === "Self") return selfOf(evaluator, frame);
  if (holder.parameters.some((parameter) => parameter.name === name)) {
    return argumentsOf(evaluator, frame)?.get(name)?.() ?? foreign(name);
  }
  if (hasModifier(holder, "inline") && /^[A-Z]$/.test(name)) return readTypeParameter(evaluator, frame);
  const member = findInScope(evaluator.project, holder, name, "field");
  if (!member) return foreign(name);
  const self = member.owner && !isStatic(member) ? selfOf(evaluator, frame) : undefined;
  return (
    (isComposite(self) ? readMember(evaluator, self, name, frame) : undefined) ??
    declaredValue(evaluator, member, frame)
  );
}

/** Kotlin lets an inline function read its type argument, and name a tool after it. */
function readTypeParameter(evaluator: ConstantEvaluator, frame: Frame): ConstantValue {
  const given = argumentsOf(evaluator, frame)?.get("<>");
  // A call without one is to another overload.
  if (!given) throw new RuledOut();
  const type = given();
  return foreign(typeof type === "string" ? type : "");
}

function readVariable(evaluator: ConstantEvaluator, name: string, frame: Frame): ConstantValue {
  const known = frame.variables.get(name) ?? lazy(() => foldVariable(evaluator, name, frame));
  frame.variables.set(name, known);
  return known();
}

function foldVariable(evaluator: ConstantEvaluator, name: string, frame: Frame): ConstantValue {
  const initial = frame.body.locals.get(name);
  let value = initial ? evaluator.fold(initial, frame) : foreign();
  for (const { callee, args } of frame.body.changes.get(name) ?? []) {
    if (isComposite(value)) evaluator.project.spend((value.items.length + value.fields.size) / 16);
    value = applyChange(value, lastName(callee), evaluator.defer(args, frame));
  }
  return value;
}
