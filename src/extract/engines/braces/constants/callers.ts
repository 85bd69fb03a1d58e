/** Works backwards from code to whoever runs it, for the arguments and the object that a frame was not given. */

import { foreign } from "../../machine/values.ts";
import { type Project, placeOfSite, type Site } from "../project.ts";
import { argumentsAt, lastName } from "../syntax/body.ts";
import { codeOf, type Declaration, isAbstract, placeOf } from "../syntax/declaration.ts";
import { accepts, bindArguments } from "./arguments.ts";
import type { ConstantEvaluator, Frame } from "./evaluator.ts";
import { findInScope, moduleOf } from "./scope.ts";
import { type ConstantValue, DEEPEST_CALL, isComposite, RuledOut } from "./values.ts";

/** The arguments of a frame. Unless a call gave them, they are those at each place that calls or constructs it. */
export function argumentsOf(evaluator: ConstantEvaluator, frame: Frame): Frame["args"] {
  if (frame.args || frame.depth > DEEPEST_CALL) return frame.args;
  const { project, choices } = evaluator;
  const callee = frame.holder;
  const calledAs = callee.name === "new" ? (callee.owner?.name ?? "") : callee.name;
  const sites = project.sitesOf(calledAs).filter((site) => mayCall(project, site, callee));
  const site = choices.choose(callee, sites);
  if (!site) return undefined;
  if (choices.isOpen) evaluator.origin = placeOfSite(site);
  const caller = callerFrame(evaluator, site, frame);
  frame.args = bindArguments(evaluator, callee, evaluator.defer(argumentsAt(site), caller), caller);
  return frame.args;
}

/** The object that a method runs on. Unless a call said which, it is each concrete class or variant that has it. */
export function selfOf(evaluator: ConstantEvaluator, frame: Frame): ConstantValue {
  const { owner, kind, name } = frame.holder;
  if (!owner) return foreign("this");
  const isBuilding = owner.name.endsWith("Builder") && kind === "function" && name !== owner.name;
  frame.self ??= isBuilding ? builderFromCaller(evaluator, owner, frame) : someInstance(evaluator, owner, frame);
  return frame.self;
}

function someInstance(evaluator: ConstantEvaluator, owner: Declaration, frame: Frame): ConstantValue {
  const { project, choices } = evaluator;
  const kinds = isAbstract(owner) ? project.subtypes(({ name }) => name === owner.name) : project.variants(owner.name);
  const type = choices.choose(owner, kinds.length > 0 || isAbstract(owner) ? kinds : [owner]);
  if (!type) return foreign("this");
  if (type !== owner) evaluator.origin = placeOf(type);
  return evaluator.instantiate(type, undefined, frame);
}

/** A builder's state is what one of the chains that end in this method has put in it. */
function builderFromCaller(evaluator: ConstantEvaluator, builder: Declaration, frame: Frame): ConstantValue {
  const { project, choices } = evaluator;
  const mention = builder.name === "Builder" ? (builder.owner?.name ?? "") : builder.name;
  const sites = project
    .sitesOf(frame.holder.name)
    .filter(({ holder }) => holder.owner?.name !== builder.name && codeOf(holder).includes(mention));
  const isUsed = sites.length > 0 || project.files.some((file) => file !== builder.file && file.text.includes(mention));
  if (!isUsed) throw new RuledOut();
  const site = frame.depth > DEEPEST_CALL ? undefined : choices.choose(frame.holder, sites);
  if (site?.expression.kind !== "call" || site.expression.callee.kind !== "member") return foreign("this");
  const receiver = evaluator.fold(site.expression.callee.object, callerFrame(evaluator, site, frame));
  if (isComposite(receiver) && receiver.type !== builder.name) throw new RuledOut();
  evaluator.origin = placeOf(site.holder);
  return receiver;
}

function callerFrame(evaluator: ConstantEvaluator, { holder, body }: Site, { depth }: Frame): Frame {
  return evaluator.frameFor(holder, { body, depth: depth + 1 });
}

function mayCall(project: Project, site: Site, callee: Declaration): boolean {
  const { expression, holder } = site;
  project.spend(1 / 8);
  if (isOverload(holder, callee) || !accepts(callee, argumentsAt(site))) return false;
  if (expression.kind === "record") return true;
  if (expression.callee.kind !== "member") {
    const seen = findInScope(project, holder, callee.name, "function");
    return !seen || (seen.owner === callee.owner && seen.file === callee.file);
  }
  const qualifier = lastName(expression.callee.object);
  const isInModule = !callee.owner && callee.file.grammar.hasStructLiterals;
  if (isInModule) return [moduleOf(callee), "super", "crate"].includes(qualifier);
  return !/^[A-Z]/.test(qualifier) || qualifier === "Self" || qualifier === callee.owner?.name;
}

/** An overload that only hands on its arguments has the same callers, so it need not be followed. */
function isOverload(left: Declaration, right: Declaration): boolean {
  return left.name === right.name && left.owner === right.owner && left.parameters.length === right.parameters.length;
}
