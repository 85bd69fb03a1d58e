import { callVendored, initialisesModule } from "../builtins/vendored.ts";
import type { FunctionNode, Statement } from "../syntax/nodes.ts";
import { withStepLimit } from "./call-budget.ts";
import type { Evaluation } from "./evaluation.ts";
import { GOES_ON } from "./exits.ts";
import { setMember } from "./members.ts";
import { newFrame, Scope } from "./scope.ts";
import { bind, readVariable } from "./targets.ts";
import { Closure, type Invocation, oneOf, UNKNOWN, type Value } from "./values.ts";

export function createClosure(evaluation: Evaluation, node: FunctionNode, scope: Scope): Closure {
  evaluation.spend(2);
  const closure = new Closure(evaluation.now(), node, scope);
  evaluation.observer.createdFunction(closure);
  return closure;
}

export function callClosure(evaluation: Evaluation, callee: Closure, invocation: Invocation): Value {
  const { node } = callee;
  if (node.kind === "class") return UNKNOWN;
  evaluation.observer.called(invocation);
  const vendored = callVendored(evaluation, callee, invocation);
  if (vendored) return vendored.value;
  if (initialisesModule(callee)) return evaluation.surely(() => enter(evaluation, callee, node, invocation));
  if (evaluation.tracer)
    return evaluation.tracer.enter(callee, invocation, () => enter(evaluation, callee, node, invocation));
  return withStepLimit(evaluation, callee, invocation, () => enter(evaluation, callee, node, invocation));
}

/** Runs a function's body. A generator gives the list of what it yields, unless it stands for an async function. */
function enter(
  evaluation: Evaluation,
  callee: Closure,
  node: FunctionNode,
  invocation: Invocation,
  collects = node.generator,
): Value {
  const { source, self: outerSelf, method: outerMethod } = callee.scope.frame;
  const body = bodyOf(evaluation, callee, node);
  if (!body) return UNKNOWN;
  const { args } = invocation;
  const frame = newFrame(source, {
    callee,
    args,
    self: node.arrow ? outerSelf : invocation.self,
    method: node.arrow ? outerMethod : callee,
  });
  const { branchedAt, doubtedAt, doubt } = evaluation;
  evaluation.branchedAt = doubtedAt;
  evaluation.stack.push({ callee, invocation, doubt });
  try {
    const scope = new Scope(callee.scope, frame, evaluation.now());
    bindParameters(evaluation, node, args, scope);
    if (evaluation.runStatements(body, scope) & GOES_ON) frame.returned.push(undefined);
  } finally {
    evaluation.stack.pop();
    evaluation.branchedAt = branchedAt;
    evaluation.doubtedAt = doubtedAt;
  }
  return collects ? evaluation.list(frame.yielded, true) : oneOf(frame.returned);
}

function bodyOf(evaluation: Evaluation, callee: Closure, node: FunctionNode): Statement[] | undefined {
  callee.calls++;
  const { body } = node;
  if (Array.isArray(body)) return body;
  const { source } = callee.scope.frame;
  const statements = evaluation.parse(source, body, () => source.statements(body));
  // Most functions of a bundle run once, to set a module up, and keeping their bodies would fill the heap.
  if (statements && (node.wasParsed || !source.isBundle)) node.body = statements;
  node.wasParsed = true;
  return statements;
}

function bindParameters(evaluation: Evaluation, node: FunctionNode, args: Value[], scope: Scope): void {
  for (const [index, parameter] of node.parameters.entries()) {
    bind(
      evaluation,
      parameter,
      parameter.kind === "rest" ? evaluation.list(args.slice(index)) : args[index],
      scope,
      scope,
    );
  }
  for (const field of node.fields ?? [])
    setMember(evaluation, scope.frame.self, field, readVariable(evaluation, field, scope));
}

export function runAsync(evaluation: Evaluation, body: Value, invocation: Invocation): Value {
  return body instanceof Closure && body.node.kind === "function"
    ? enter(evaluation, body, body.node, invocation, false)
    : UNKNOWN;
}
