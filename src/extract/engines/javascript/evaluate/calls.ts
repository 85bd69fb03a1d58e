import type { Evaluation } from "./evaluation.ts";
import { getMember, itemsOf } from "./members.ts";
import {
  Choice,
  Closure,
  holdsTool,
  type Invocation,
  List,
  mapOptions,
  Native,
  oneOf,
  optionsOf,
  presentOptions,
  UNKNOWN,
  Unknown,
  type Value,
} from "./values.ts";

const SPEAKS_OF_TOOLS = /[mM]cp|MCP|[tT]ools\b/;

export function call(evaluation: Evaluation, callee: Value, invocation: Invocation): Value {
  evaluation.spend();
  if (callee instanceof Closure) return evaluation.callClosure(callee, invocation);
  if (callee instanceof Native) {
    evaluation.observer.called(invocation);
    return callee.run(evaluation, invocation);
  }
  if (callee instanceof Unknown) return callExternal(evaluation, callee, invocation);
  if (!(callee instanceof Choice)) return UNKNOWN;
  const options = evaluation.tracer?.resolvedAmong(presentOptions(callee)) ?? presentOptions(callee);
  if (options.length === 0) return undefined;
  if (options.length === 1) return call(evaluation, options[0], invocation);
  const callOne = (option: Value): Value => evaluation.maybe(() => call(evaluation, option, invocation));
  // Functions that are picked from a table are branches as much as the cases of a `switch` are.
  return oneOf(
    options.map((option, index) => evaluation.observer.guarded([`#${index}`], invocation.site, () => callOne(option))),
  );
}

/** Calls a function as code that was not followed might: with arguments that could be anything. */
export function callBlindly(evaluation: Evaluation, callee: Closure): Value {
  const count = callee.node.kind === "function" ? callee.node.parameters.length : 0;
  const args = Array.from({ length: count }, () => new Unknown());
  const site = { source: callee.scope.frame.source, at: callee.node.start };
  return evaluation.maybe(() => evaluation.callClosure(callee, { self: callee.receiver ?? new Unknown(), args, site }));
}

/** `call`, `apply` and `bind`, for any kind of function. */
export function callIndirectly(
  evaluation: Evaluation,
  how: string,
  callee: Value,
  { args: given, site }: Invocation,
): Value {
  const [self, ...args] = given;
  if (how === "call") return call(evaluation, callee, { self, args, site });
  if (how === "apply")
    return call(evaluation, callee, { self, args: args[0] ? itemsOf(evaluation, args[0]).items : [], site });
  if (callee instanceof Unknown && args.length === 0) return callee;
  if (callee instanceof Closure) callee.receiver = self;
  return new Native((_, later) => call(evaluation, callee, { ...later, self, args: [...args, ...later.args] }));
}

export function callExternal(evaluation: Evaluation, callee: Unknown, invocation: Invocation): Value {
  const { name, parent, origin } = callee;
  // A client's own `call` takes the name of what is to be called, where a function's takes its `this`.
  const isIndirect = name === "call" && !(evaluation.tracer && typeof invocation.args[0] === "string");
  if (parent && !callee.args && (isIndirect || name === "apply" || name === "bind")) {
    return callIndirectly(evaluation, name, parent, invocation);
  }
  evaluation.noteListener(callee, invocation);
  if (evaluation.tracer) return evaluation.tracer.callExternal(callee, invocation);
  // Most calls that leave the code build a schema, which neither serves anything nor needs its callbacks run.
  if (origin === "zod" && !/parse/i.test(name ?? "")) return resultOfOutside(evaluation, callee, invocation);
  const modelled = evaluation.callModelled(callee, invocation);
  if (modelled) return modelled.value;
  if (evaluation.observer.calledOutside(callee, invocation)) return resultOfOutside(evaluation, callee, invocation);
  const chosen = toolsChosenBy(evaluation, callee, invocation);
  if (chosen) return chosen;
  for (const callback of invocation.args) {
    if (callback instanceof Closure && isWorthRunning(evaluation, callback)) callBlindly(evaluation, callback);
  }
  return resultOfOutside(evaluation, callee, invocation);
}

function resultOfOutside(evaluation: Evaluation, { origin, name, parent }: Unknown, { args }: Invocation): Unknown {
  evaluation.spend(2);
  const result = new Unknown(origin, name, parent, args);
  // Trimming or wrapping a description that is partly known leaves it as well known as it was.
  result.text = parent?.text;
  return result;
}

/** `names.flatMap((name) => TOOLSETS[name])` gives some of the known tools, whatever the names are. */
function toolsChosenBy(evaluation: Evaluation, { name = "", parent }: Unknown, invocation: Invocation): Value {
  const [callback] = invocation.args;
  if (!(name === "map" || name === "flatMap") || !(callback instanceof Closure)) return undefined;
  if (callback.scope.frame.source.isBundle && !/tool/i.test(callback.text)) return undefined;
  const names = evaluation.list(itemsOf(evaluation, parent).items, true);
  const mapped = call(evaluation, getMember(evaluation, names, name), invocation);
  return mapped instanceof List && mapped.items.flatMap(optionsOf).some(holdsTool) ? mapped : undefined;
}

/** A library calls what it is given: a command's action, a route, the builder of a server. */
function isWorthRunning(evaluation: Evaluation, callback: Closure): boolean {
  if (callback.node.kind === "class" || callback.calls > 0) return false;
  return (
    !callback.scope.frame.source.isBundle ||
    evaluation.observer.matters(callback) ||
    SPEAKS_OF_TOOLS.test(callback.text)
  );
}

/** A value that may be given directly or as a function that returns it. */
export function resultOf(evaluation: Evaluation, value: Value): Value {
  return mapOptions(value, (option) => (option instanceof Closure ? callBlindly(evaluation, option) : option));
}
