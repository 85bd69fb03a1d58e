import { derived, foreign, is } from "../../machine/values.ts";
import { type Declaration, isStatic } from "../syntax/declaration.ts";
import { accepts, bindArguments } from "./arguments.ts";
import { selfOf } from "./callers.ts";
import type { ConstantEvaluator, Frame } from "./evaluator.ts";
import type { Invocation } from "./library.ts";
import { findInScope, moduleOf } from "./scope.ts";
import {
  type CallArgument,
  type CompositeValue,
  type ConstantValue,
  composite,
  DEEPEST_CALL,
  fieldOf,
  isComposite,
  isUnknown,
  LIST,
  lazy,
  plainKey,
} from "./values.ts";

export function memberOf(
  evaluator: ConstantEvaluator,
  object: ConstantValue,
  name: string,
  frame: Frame,
): ConstantValue {
  if (name === "await") return object;
  if (isComposite(object)) return readMember(evaluator, object, name, frame) ?? derived(foreign(object.type), name);
  if (!isUnknown(object)) return foreign(name);
  if (name === "simpleName" && object.name === "class" && is(object.of, "foreign") && object.of.name)
    return object.of.name;
  if (name === "entries") return variantList(evaluator, object.name, frame) ?? derived(object, name);
  const members = staticMembers(evaluator, object.name, name, frame);
  const member = members.find(({ kind }) => kind === "field" || kind === "variant");
  return member ? declaredValue(evaluator, member, frame) : derived(object, name);
}

/** A field, property or getter of an instance, in whichever spelling. */
export function readMember(
  evaluator: ConstantEvaluator,
  object: CompositeValue,
  name: string,
  frame: Frame,
): ConstantValue | undefined {
  const stored = /^\d+$/.test(name) ? object.items[Number(name)] : fieldOf(object, name);
  const { declared } = object;
  if (stored || !declared) return stored?.();
  const readable = evaluator.project
    .membersOf(declared)
    .filter((each) => each.code && each.parameters.length === 0 && plainKey(each.name) === plainKey(name));
  const member = readable.find((each) => each.name === name) ?? readable[0];
  if (member) return run(evaluator, member, [], object, frame);
  const isJvmEnum = declared.kind === "variant" && declared.file.grammar.annotationMark === "@";
  return isJvmEnum && name === "name" ? declared.name : undefined;
}

export function declaredValue(evaluator: ConstantEvaluator, member: Declaration, frame: Frame): ConstantValue {
  if (member.kind === "variant") return evaluator.instantiate(member, undefined, frame);
  return member.code ? run(evaluator, member, [], undefined, frame) : foreign(member.name);
}

/** Follows a call into the program's own code. Undefined when it leads elsewhere. */
export function callDeclared(
  evaluator: ConstantEvaluator,
  invocation: Invocation,
  frame: Frame,
): ConstantValue | undefined {
  const { receiver, name, given } = invocation;
  if (receiver === undefined) return callUnqualified(evaluator, invocation, frame);
  if (isUnknown(receiver)) {
    const method = findOverload(staticMembers(evaluator, receiver.name, name, frame), invocation);
    if (method) return run(evaluator, method, given, undefined, frame);
    return name === "values" || name === "iter" ? variantList(evaluator, receiver.name, frame) : undefined;
  }
  if (!isComposite(receiver)) return undefined;
  const method = receiver.declared && findOverload(evaluator.project.membersOf(receiver.declared), invocation);
  if (method && !isSetter(method)) return run(evaluator, method, given, receiver, frame);
  return given.length === 0 ? readMember(evaluator, receiver, name, frame) : undefined;
}

export function run(
  evaluator: ConstantEvaluator,
  callee: Declaration,
  given: CallArgument[],
  self: ConstantValue | undefined,
  caller: Frame,
): ConstantValue {
  if (caller.depth > DEEPEST_CALL * 2) return foreign(callee.name);
  const frame = evaluator.frameFor(callee, { self, depth: caller.depth + 1 });
  frame.args = bindArguments(evaluator, callee, given, frame);
  return evaluator.fold(frame.body.result, frame);
}

function callUnqualified(
  evaluator: ConstantEvaluator,
  invocation: Invocation,
  frame: Frame,
): ConstantValue | undefined {
  const seen = findInScope(evaluator.project, frame.holder, invocation.name, "function");
  const isMethod = !seen || (seen.owner && !isStatic(seen) && !seen.file.grammar.hasStructLiterals);
  const receiver = seen && isMethod && !seen.code ? selfOf(evaluator, frame) : frame.self;
  const onSelf =
    isMethod && isComposite(receiver) ? callDeclared(evaluator, { ...invocation, receiver }, frame) : undefined;
  const overload = seen && findOverload(seen.owner?.members ?? [seen], invocation);
  return onSelf ?? (overload && run(evaluator, overload, invocation.given, isMethod ? receiver : undefined, frame));
}

function findOverload(members: Declaration[], { name, given }: Invocation): Declaration | undefined {
  return members.find((each) => each.kind === "function" && each.name === name && each.code && accepts(each, given));
}

/** A builder's setter is not followed: what it does to the builder is assumed from its name. */
function isSetter(method: Declaration): boolean {
  const { type, owner, name, parameters } = method;
  const givesItself = /\bSelf\b|Builder/.test(type) || type.endsWith(owner?.name ?? "");
  return givesItself && parameters.length > 0 && !isStatic(method) && !/^(?:create|of|from)/i.test(name);
}

/** What `Owner.name` or `module::name` may mean. */
function staticMembers({ project }: ConstantEvaluator, owner: string, name: string, { holder }: Frame): Declaration[] {
  const types = project.named(owner, "type", holder.file);
  const inTypes = types.flatMap((type) => project.membersOf(type)).filter((each) => each.name === name);
  if (inTypes.length > 0 || !holder.file.grammar.hasStructLiterals) return inTypes;
  const free = [...project.named(name, "field"), ...project.named(name, "function")].filter((each) => !each.owner);
  return free.filter((each) => moduleOf(each) === owner || (free.length === 1 && /^(?:crate|super)$/.test(owner)));
}

function variantList(evaluator: ConstantEvaluator, name: string, frame: Frame): CompositeValue | undefined {
  const items = evaluator.project.variants(name).map((variant) => lazy(() => declaredValue(evaluator, variant, frame)));
  return items.length > 0 ? { ...composite(LIST), items } : undefined;
}
