import { compilerHelper } from "../builtins/compiler-helpers.ts";
import { calleeName, unwrap } from "../syntax/callee-name.ts";
import { type Call, isNode, type Member } from "../syntax/nodes.ts";
import type { Site } from "../syntax/source.ts";
import { call } from "./calls.ts";
import { construct, runParentConstructor } from "./classes.ts";
import type { Evaluation } from "./evaluation.ts";
import { evaluate, evaluateCompound, evaluateItems, readMember } from "./expressions.ts";
import { getMember, inherited, itemsOf } from "./members.ts";
import type { Scope } from "./scope.ts";
import {
  Choice,
  type Invocation,
  List,
  ObjectValue,
  oneOf,
  optionsOf,
  presentOptions,
  UNKNOWN,
  Unknown,
  type Value,
} from "./values.ts";

const CHANGES_LIST = new Set<Value>(["push", "unshift", "splice", "add", "delete", "pop", "shift", "clear"]);
const SETTLES = new Set<Value>(["then", "catch", "finally"]);

/** Evaluates a call as it is written: finds the function and its `this`, then hands over to `call`. */
export function evaluateCall(evaluation: Evaluation, node: Call, scope: Scope): Value {
  const site = { source: scope.frame.source, at: node.at };
  const callee = unwrap(node.callee);
  const args = (): Value[] => evaluateItems(evaluation, node.args, scope).items;
  if (!isNode(callee)) return UNKNOWN;
  if (node.kind === "new") return construct(evaluation, evaluateCompound(evaluation, callee, scope), args(), site);
  const helper = compilerHelper(calleeName(callee));
  if (helper) return helper(evaluation, { self: undefined, args: args(), site });
  if (callee.kind === "super") return runParentConstructor(evaluation, scope.frame, args(), site);
  if (callee.kind === "member") return callMethod(evaluation, node, callee, scope, site);
  const target = evaluateCompound(evaluation, callee, scope);
  const isMissing = presentOptions(target).length === 0;
  if (isMissing && node.optional) return undefined;
  if (isMissing && evaluation.tracer)
    return lost(evaluation, calleeName(callee), { self: undefined, args: args(), site });
  return call(evaluation, target, { self: undefined, args: args(), site });
}

function callMethod(evaluation: Evaluation, node: Call, callee: Member, scope: Scope, site: Site): Value {
  const object = evaluate(evaluation, callee.object, scope);
  const settles = SETTLES.has(isNode(callee.key) ? undefined : callee.key);
  if (callee.optional && !settles && presentOptions(object).length === 0) return undefined;
  const key = evaluate(evaluation, callee.key, scope);
  const { items: args } = evaluateItems(evaluation, node.args, scope);
  if (isNode(callee.object) && callee.object.kind === "super") {
    const { self } = scope.frame;
    return call(evaluation, inherited(evaluation, object, String(key), self), { self, args, site });
  }
  // A schema's `catch` takes a value and a promise's takes a function, but both stand for what they are called on.
  if (settles && !(object instanceof ObjectValue && object.slots?.has(String(key))))
    return settle(evaluation, object, key, args, site);
  const receivers = receiversOf(evaluation, object, key);
  const results = receivers.map((self) => {
    const method = isNode(callee.key) ? getMember(evaluation, self, key) : readMember(evaluation, callee, self, scope);
    if (presentOptions(method).length === 0)
      return node.optional || receivers.length > 1 ? undefined : lost(evaluation, key, { self, args, site });
    return evaluation.maybeIf(receivers.length > 1, () => call(evaluation, method, { self, args, site }));
  });
  return oneOf(
    callee.optional && presentOptions(object).length < optionsOf(object).length ? [...results, undefined] : results,
  );
}

/** Lists are merged unless they are to be changed, or each `filter` under a setting would double their number. */
function receiversOf(evaluation: Evaluation, object: Value, key: Value): Value[] {
  if (!(object instanceof Choice)) return [object];
  const options = evaluation.tracer?.resolvedAmong(presentOptions(object)) ?? presentOptions(object);
  const lists = options.filter((option) => option instanceof List);
  if (lists.length < 2 || CHANGES_LIST.has(key)) return options;
  const merged = evaluation.list(itemsOf(evaluation, new Choice(lists)).items, true);
  return [merged, ...options.filter((option) => !(option instanceof List))];
}

function settle(evaluation: Evaluation, promise: Value, key: Value, [handler]: Value[], site: Site): Value {
  if (key === "finally" && handler) call(evaluation, handler, { self: undefined, args: [], site });
  return key === "then" && handler ? call(evaluation, handler, { self: undefined, args: [promise], site }) : promise;
}

/** A function that is not there would stop the real program, so it must have come from code that was not followed. */
function lost(evaluation: Evaluation, key: Value, invocation: Invocation): Value {
  return call(evaluation, new Unknown(undefined, typeof key === "string" ? key : undefined), invocation);
}
