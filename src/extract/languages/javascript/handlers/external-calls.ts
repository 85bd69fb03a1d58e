import { emit } from "../../../engines/javascript/builtins/events.ts";
import { callModelled } from "../../../engines/javascript/builtins/libraries.ts";
import { call } from "../../../engines/javascript/evaluate/calls.ts";
import { isSchema } from "../../../engines/javascript/evaluate/schema-shape.ts";
import {
  Closure,
  type Invocation,
  isCallable,
  ObjectValue,
  oneOf,
  optionsOf,
  presentOptions,
  UNKNOWN,
  Unknown,
  type Value,
} from "../../../engines/javascript/evaluate/values.ts";
import { FRAMEWORK } from "../tools/sdk.ts";
import { assume, noteValidation } from "./checks.ts";
import { callOnData, checkOf, isDataCall } from "./data.ts";
import { describeCall, VALIDATES } from "./describe-call.ts";
import { callByType, calleeByType } from "./methods.ts";
import type { Run } from "./run.ts";
import { noteSecretsIn } from "./secrets.ts";
import { holdsInput } from "./sources.ts";
import { effectsOf } from "./tables/effects-of.ts";
import { COMPUTES, isKnownLibrary, LOGS, QUIET, TRANSFORMS } from "./tables/libraries.ts";
import type { ExternalCall } from "./tables/table.ts";
import { isOptionalHook, noteUnfollowed } from "./unfollowed.ts";
import { MEMORY, Unset } from "./unset.ts";

/** A timer passes its further arguments to its callback. */
const FIRST_PASSED_ON = new Map([
  ["setTimeout", 2],
  ["setInterval", 2],
  ["setImmediate", 1],
  ["nextTick", 1],
]);

/** A call of code that is not the server's own: notes its effects, runs its callbacks and says what it gives back. */
export function callExternal(run: Run, callee: Unknown, invocation: Invocation): Value {
  const { evaluation } = run;
  const wrapped = wrappedBy(callee);
  if (wrapped) return call(evaluation, wrapped, invocation);
  const outside = describeCall(run, callee, invocation);
  const passedOn = invocation.args.slice(FIRST_PASSED_ON.get(outside.name) ?? Infinity);
  if (passedOn.length > 0)
    return void evaluation.maybe(() =>
      call(evaluation, invocation.args[0], { ...invocation, self: undefined, args: passedOn }),
    );
  if (isValidation(outside)) return validated(outside);
  if (callee.origin === "async_hooks" && /^(?:run|getStore)$/.test(outside.name)) return callStorage(outside);
  if (callee.origin === "assert" && /^(?:|ok|strict)$/.test(outside.name)) return void assume(run, invocation.args[0]);
  if (callee.origin === "process" && outside.name === "getBuiltinModule")
    return evaluation.nodeModule(String(invocation.args[0]))?.value;
  if (outside.hasInput && emit(evaluation, callee, invocation)) return UNKNOWN;
  const check = outside.hasInput && /^(?:net|validator|uuid)$/.test(outside.library) ? checkOf(outside) : undefined;
  if (check) return check;
  const modelled = outside.hasInput ? undefined : callModelled(evaluation, callee, invocation);
  if (modelled) return modelled.value;
  if (FRAMEWORK.test(callee.origin ?? "") && !outside.isUnresolved && !outside.names.includes("Client"))
    return answerOf(outside);
  const typed = outside.isUnresolved && !callee.traced ? calleeByType(outside) : undefined;
  if (typed) return callExternal(run, typed, invocation);
  const onlyComputes = (callee.traced && outside.isUnresolved) || COMPUTES.test(outside.library);
  const effects = onlyComputes ? undefined : effectsOf(outside);
  for (const effect of effects ?? []) run.note(effect, invocation.site);
  if (effects?.length) noteSecretsIn(run, [...invocation.args, callee], invocation.site);
  if (!effects && isDataCall(outside)) return callOnData(outside);
  const [root] = outside.chain;
  if (root instanceof Unset && !LOGS.test(outside.name) && !isOptionalHook(outside)) run.unset.add(root);
  const own = !effects && outside.isUnresolved ? callByType(outside) : undefined;
  if (own) return own.value;
  if (!effects) noteUnfollowed(outside);
  const answer = answerOf(outside, !effects && outside.hasInput && transforms(outside));
  return oneOf([...runCallbacks(outside).filter(() => !effects), answer]);
}

/** `promisify(exec)`, `memoize(load)` and `withTracing(handler)` give a function that calls the one they were given. */
function wrappedBy({ origin, name, args }: Unknown): Value {
  if (name === "promisify" && args) return args[0];
  if (origin === "fetch-cookie" && args) return args[0];
  return args?.findLast(
    (argument) => isCallable(argument) && !(argument instanceof Closure && argument.node.kind === "class"),
  );
}

function isValidation({ callee, name, library, args, isUnresolved, run }: ExternalCall): boolean {
  if (!VALIDATES.test(name) || !args.some((argument) => holdsInput(run, argument))) return false;
  return (
    isSchema(callee.parent) ||
    /zod|valibot|typebox/.test(library) ||
    FRAMEWORK.test(library) ||
    (isUnresolved && args[0] instanceof ObjectValue)
  );
}

function validated({ run, callee, name, args }: ExternalCall): Value {
  const data = args.find((argument) => holdsInput(run, argument));
  noteValidation(run, data === args[0] ? callee.parent : args[0], data);
  return name.startsWith("safe")
    ? run.evaluation.objectValue({ success: UNKNOWN, error: new Unknown("zod"), data, output: data })
    : data;
}

/** An `AsyncLocalStorage` gives back what it was last run with, or whatever the transport put there. */
function callStorage({ run, callee, name, args: [store, body, ...args], site }: ExternalCall): Value {
  if (name === "getStore") return run.stores.get(callee.parent) ?? new Unknown(MEMORY);
  run.stores.set(callee.parent, store);
  return call(run.evaluation, body, { self: undefined, args, site });
}

/** Whether a library's call gives back its input in another form, and not an answer to it. */
function transforms({ name, library, chain, isUnresolved, site, names }: ExternalCall): boolean {
  if (TRANSFORMS.test(name)) return true;
  if (isUnresolved || chain.some((link) => link.args)) return false;
  // A plain function that answers at once has asked nobody.
  const isImmediate = /(?:[=(,+{]|return) ?$/.test(
    site.source.text.slice(Math.max(site.at - 80, 0), site.at).replace(/[\w$]+$/, ""),
  );
  return QUIET.test(library) || (isImmediate && names.length < 2 && /^[a-z]|^$/.test(name) && !isKnownLibrary(library));
}

function answerOf({ run, callee: { origin, name, parent }, args, callee }: ExternalCall, traced = false): Unknown {
  run.evaluation.spend(4);
  // What is called may itself be the result of a call, whose arguments are an instance's settings.
  const answer = new Unknown(origin, name, callee.args ? callee : parent, args);
  answer.traced = traced;
  if (!traced && (args.length > 0 || parent?.args)) run.answers.add(answer);
  return answer;
}

/** A library calls what it is given, with values of its own. A page's `evaluate` passes on the rest of its arguments. */
function runCallbacks({ run, callee, args, name, site }: ExternalCall): Value[] {
  const { evaluation } = run;
  return args.flatMap((argument, index) =>
    optionsOf(argument).flatMap((callback) => {
      if (!isCallable(callback) || (callback instanceof Closure && callback.node.kind === "class")) return [];
      const own = Array.from(
        { length: 3 },
        () => new Unknown(callee.origin, undefined, callee.traced ? undefined : callee.parent),
      );
      for (const value of own) run.answers.add(value);
      const given = name.startsWith("evaluate") ? args.slice(index + 1) : own;
      return presentOptions(evaluation.maybe(() => call(evaluation, callback, { self: undefined, args: given, site })));
    }),
  );
}
