import { charged, evaluate } from "./evaluate.ts";
import { runBody } from "./execute.ts";
import { type Machine, OutOfSteps } from "./machine.ts";
import { withoutNull } from "./members.ts";
import { type Scope, struct } from "./scope.ts";
import {
  type Call,
  type Closure,
  configurable,
  derived,
  either,
  foreign,
  is,
  list,
  mapOptions,
  mayBeInput,
  optionsOf,
  type Value,
} from "./values.ts";

const DEEPEST_STACK = 48;
const MOST_RECURSIONS = 3;
const HELPER_CALL_STEPS = 30_000;
const COSTLY_CALL_STEPS = 3_000;
const MOST_COST = 90_000;

export function invoke(machine: Machine, callee: Value, call: Call): Value {
  return mapOptions(withoutNull(callee), (option) => {
    machine.spend();
    if (machine.tracer) return machine.tracer.call(option, call);
    return is(option, "closure") ? invokeClosure(machine, option, call) : invokeModelled(machine, option, call);
  });
}

/** Calls anything but a function of the program. */
export function invokeModelled(machine: Machine, callee: Value, call: Call): Value {
  if (is(callee, "native")) return charged(machine, callee.run(call));
  machine.spendOnMemory();
  const isModelled = is(callee, "foreign") || is(callee, "type") || is(callee, "struct");
  const result = isModelled ? machine.dialect.call?.(callee, call) : undefined;
  return result === undefined ? resultOf(callee, call) : charged(machine, result);
}

/** Calls a function on behalf of the one that `call` reached, as `map` does. */
export function invokeWith(machine: Machine, callee: Value, args: Value[], call: Call): Value {
  return invoke(machine, callee, { args, named: new Map(), at: call.at, scope: call.scope });
}

/** Calls a function whose callers were not followed. */
export function invokeBlind(machine: Machine, closure: Closure): Value {
  const { definition, scope, bound = [] } = closure;
  const args = definition.parameters.flatMap((parameter, position): Value[] => {
    const { name, initial, rest } = parameter;
    if (position < bound.length || rest === "entries") return [];
    if (initial) return [configurable(evaluate(machine, initial, scope))];
    return [machine.dialect.unknownArgument?.(parameter, scope) ?? foreign(name)];
  });
  return invoke(machine, closure, { args, named: new Map(), at: { file: scope.file, line: definition.line }, scope });
}

/** The symbolic result of a call that cannot be followed. */
function resultOf(callee: Value, call: Call): Value {
  return { ...derived(callee, is(callee, "foreign") ? callee.name : ""), call };
}

function invokeClosure(machine: Machine, closure: Closure, call: Call): Value {
  const { definition } = closure;
  const { stack, costs } = machine;
  const isTooDeep =
    stack.length > DEEPEST_STACK || stack.filter((open) => open.definition === definition).length >= MOST_RECURSIONS;
  if (isTooDeep || (costs.get(definition) ?? 0) >= MOST_COST) return giveUp(closure, call);
  if (machine.matters(closure.scope.file, definition))
    return machine.outsideHelperCall(() => enter(machine, closure, call));
  if (machine.isRunningLow) return giveUp(closure, call);
  if (Number.isFinite(machine.helperCallEnd)) return enter(machine, closure, call);
  return runHelperCall(machine, closure, call);
}

/** Follows a call that cannot lead to a tool, on a small budget. A function that keeps costing much is dropped. */
function runHelperCall(machine: Machine, closure: Closure, call: Call): Value {
  machine.helperCallEnd = machine.steps + HELPER_CALL_STEPS;
  try {
    return enter(machine, closure, call);
  } catch (error) {
    if (!(error instanceof OutOfSteps) || machine.isSpent || machine.isStalled) throw error;
    return giveUp(closure, call);
  } finally {
    const cost = HELPER_CALL_STEPS - (machine.helperCallEnd - machine.steps);
    if (cost > COSTLY_CALL_STEPS)
      machine.costs.set(closure.definition, (machine.costs.get(closure.definition) ?? 0) + cost);
    machine.helperCallEnd = Number.POSITIVE_INFINITY;
  }
}

/** What the function would have added to a list is unknown, and the list must say so. */
function giveUp({ definition }: Closure, call: Call): Value {
  for (const value of call.args.flatMap(optionsOf)) {
    if (is(value, "list") && !value.isTuple && !is(value.items.at(-1), "foreign")) value.items.push(foreign("[]"));
  }
  return foreign(definition.name);
}

export function enter(machine: Machine, closure: Closure, call: Call): Value {
  const { definition } = closure;
  if (!machine.reached.has(definition)) machine.spendOnParsing(definition.unparsedSize ?? 0);
  machine.reached.add(definition);
  machine.stack.push({ definition, call, scope: closure.scope });
  try {
    const { returns, yields } = runBody(machine, definition.body(), bindParameters(machine, closure, call));
    return yields ? { ...list(yields), isYielded: true } : either(returns);
  } finally {
    machine.stack.pop();
    // A function that was dropped halfway gets a turn of its own in the sweep.
    if (machine.isStalled) {
      machine.reached.delete(definition);
      machine.dropped.set(definition, closure.scope.file);
    } else machine.dropped.delete(definition);
  }
}

function bindParameters(machine: Machine, closure: Closure, call: Call): Scope {
  const scope = closure.scope.child();
  const args = [...(closure.bound ?? []), ...call.args];
  const named = new Map([...(closure.preset ?? []), ...call.named]);
  scope.slots.set("%self", args[0] ?? null);
  for (const { name, rest, initial } of closure.definition.parameters) {
    let value: Value | undefined;
    if (rest === "items") value = { ...list(args.splice(0)), isWhole: true };
    else if (rest === "entries") value = struct(named);
    else value = named.has(name) ? named.get(name) : args.shift();
    if (value === undefined && mayBeInput(named.get("**"))) {
      // What the caller sent may be spread over the parameters.
      const sent = mapOptions(named.get("**") ?? null, (entries) => derived(entries, name));
      value = initial ? either([sent, evaluate(machine, initial, closure.scope)]) : sent;
    }
    if (value === undefined) value = initial ? evaluate(machine, initial, closure.scope) : foreign(name);
    named.delete(name);
    scope.slots.set(name, value);
  }
  return scope;
}
