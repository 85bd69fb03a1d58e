import type { Machine } from "./machine.ts";
import { indexOf, memberOf } from "./members.ts";
import { narrow } from "./narrow.ts";
import { applyOperator, concatenate, truthOf } from "./operators.ts";
import { type Scope, Slots, struct } from "./scope.ts";
import type { Argument, Expression, FunctionDefinition, RecordExpression, TypeExpression } from "./syntax.ts";
import {
  type Call,
  type Closure,
  either,
  entriesOf,
  foreign,
  is,
  isScalar,
  itemsOf,
  list,
  optionsOf,
  plain,
  type Type,
  type Value,
} from "./values.ts";

export function evaluate(machine: Machine, expression: Expression, scope: Scope): Value {
  const value = valueOfExpression(machine, expression, scope);
  return machine.tracer && !isScalar(value) ? machine.tracer.evaluated(expression, value) : value;
}

function valueOfExpression(machine: Machine, expression: Expression, scope: Scope): Value {
  machine.spend();
  const valueFor = (inner: Expression): Value => evaluate(machine, inner, scope);
  switch (expression.kind) {
    case "literal":
      return expression.value;
    case "name": {
      const value = scope.lookup(expression.name);
      const isUnset = machine.tracer && (value ?? null) === null && isGlobal(expression.name, scope);
      const later = (isUnset && machine.tracer?.unset(expression.name, scope)) || [];
      if (later.length > 0) return either([...later, null]);
      return value === undefined ? foreign(expression.name) : value;
    }
    case "member":
      return memberOf(machine, valueFor(expression.object), expression.name);
    case "index": {
      const [object, key] = [valueFor(expression.object), valueFor(expression.index)];
      machine.tracer?.lookedUp(expression, key, object);
      return indexOf(machine, object, key);
    }
    case "call": {
      const written = expression.callee;
      const receiver = written.kind === "member" ? valueFor(written.object) : undefined;
      const callee = written.kind === "member" ? memberOf(machine, receiver ?? null, written.name) : valueFor(written);
      const call = evaluateArguments(machine, expression.args, scope, expression.line);
      return machine.invoke(callee, { ...call, callee: written, receiver });
    }
    case "list": {
      const { args } = evaluateArguments(machine, expression.items, scope);
      const isConstant = args.length > 0 && args.every(isScalar) && scope.slots.has("%self");
      return { ...list(args), isTuple: expression.isTuple, constantOf: isConstant ? scope.slots.serial : undefined };
    }
    case "record":
      return (
        (expression.type && machine.dialect.compose?.(expression, scope)) ?? dictionary(machine, expression, scope)
      );
    case "template":
      return charged(machine, concatenate(expression.parts.map(valueFor)));
    case "binary":
      return evaluateBinary(machine, expression, scope);
    case "not": {
      const { likely, isCertain } = decide(machine, expression.operand, scope);
      return isCertain ? !likely : either([!likely, likely]);
    }
    case "choice": {
      const { likely, isCertain } = decide(machine, expression.test, scope);
      const sides = [expression.consequent, expression.alternate];
      const values: Value[] = [];
      const taken = (likely ? sides : sides.reverse()).slice(0, isCertain ? 1 : 2);
      machine.journal.fork(
        taken.map((side) => () => {
          narrow(machine, expression.test, side === expression.consequent, scope);
          const take = (): "next" => {
            values.push(valueFor(side));
            return "next";
          };
          machine.tracer?.branch(expression.test, side === expression.consequent, scope, take) ?? take();
          return undefined;
        }),
      );
      return either(values);
    }
    case "function":
      return closureOf(machine, expression.definition, scope);
    case "type":
      return defineType(machine, expression, scope);
    case "collect":
      return list(machine.runBody(expression.body, scope.child()).yields ?? []);
    case "bind": {
      const value = valueFor(expression.value);
      const owner = (expression.isOuter && scope.owner(expression.name)) || scope;
      machine.journal.write(owner.slots, expression.name, value);
      return value;
    }
    case "unknown":
      return foreign();
  }
}

function isGlobal(name: string, scope: Scope): boolean {
  return scope.owner(name)?.lookup("%self") === undefined;
}

export interface Decision {
  likely: boolean;
  isCertain: boolean;
  value: Value;
}

/**
 * Decides a condition. A stored flag, or membership of a list from outside the function, is never certain: it is how modes are
 * switched, and tools are reported for all modes.
 */
export function decide(machine: Machine, test: Expression, scope: Scope): Decision {
  const value = evaluate(machine, test, scope);
  const truth = truthOf(value);
  const isFlag = typeof value === "boolean" && ["name", "member", "index"].includes(test.kind);
  const likely = truth ?? truthOf(optionsOf(value)[0] ?? null) ?? true;
  return { likely, isCertain: truth !== undefined && (machine.tracer?.trusts(test, scope) ?? !isFlag), value };
}

function evaluateBinary(machine: Machine, expression: Expression & { kind: "binary" }, scope: Scope): Value {
  const { operator, left, right } = expression;
  if (operator === "&&" || operator === "||") {
    const stopsOn = operator === "||";
    const first = decide(machine, left, scope);
    if (first.isCertain && first.likely === stopsOn) return first.value;
    const second = decide(machine, right, scope);
    const last =
      typeof second.value === "boolean" && !second.isCertain ? [second.value, !second.value] : [second.value];
    if (first.isCertain) return either(last);
    if (second.isCertain && second.value === stopsOn) return stopsOn;
    const stopping = optionsOf(first.value).filter((option) => truthOf(option) !== !stopsOn);
    return either(typeof first.value === "boolean" ? [...last, stopsOn] : [...stopping, ...last]);
  }
  const first = evaluate(machine, left, scope);
  const second = evaluate(machine, right, scope);
  if (operator === "in") machine.tracer?.lookedUp(expression, first, second);
  if (operator === "==" || operator === "!=") machine.tracer?.compared(expression, first, second);
  const isSetting = right.kind !== "list" && is(second, "list") && second.constantOf !== scope.slots.serial;
  // What is empty when a server starts need not be when its tools are called.
  if (operator === "in" && (machine.tracer ? itemsOf(second).length === 0 : isSetting)) return foreign();
  return charged(machine, applyOperator(operator, first, second));
}

/** A value that doubles at each step must run out of steps before it runs out of memory. */
export function charged(machine: Machine, value: Value): Value {
  for (const option of optionsOf(value)) machine.spend(1 + weightOf(option));
  return value;
}

function weightOf(value: Value): number {
  if (is(value, "list")) return value.items.length;
  if (is(value, "struct")) return value.slots.size * 4;
  const text = is(value, "foreign") ? value.sketch : value;
  return typeof text === "string" ? text.length >> 4 : 0;
}

export function evaluateArguments(machine: Machine, args: readonly Argument[], scope: Scope, line = 0): Call {
  machine.spendOnMemory(6);
  const call: Call = { args: [], named: new Map(), at: machine.visit(scope.file, line), scope };
  for (const { value: expression, name, spread } of args) {
    const value = evaluate(machine, expression, scope);
    if (spread === "items") call.args = call.args.concat(itemsOf(charged(machine, value)));
    else if (spread === "entries") {
      for (const [key, item] of entriesOf(value)) call.named.set(typeof key === "string" ? key : "**", item);
    } else if (name === undefined) call.args.push(value);
    else call.named.set(name, value);
  }
  return call;
}

function dictionary(machine: Machine, { entries, line }: RecordExpression, scope: Scope): Value {
  machine.spendOnMemory();
  const result = struct([], undefined, machine.visit(scope.file, line));
  for (const entry of entries) {
    const key = entry.key && plain(evaluate(machine, entry.key, scope));
    const value = evaluate(machine, entry.value, scope);
    if (key !== undefined) result.slots.set(key, value);
    else for (const [inner, item] of entriesOf(charged(machine, value))) result.slots.set(inner, item);
  }
  machine.dialect.dictionaryBuilt?.(result);
  return result;
}

function closureOf(machine: Machine, definition: FunctionDefinition, scope: Scope): Closure {
  machine.spendOnMemory();
  const outer = scope.isClassBody ? (scope.parent ?? scope) : scope;
  const closure: Closure = { kind: "closure", definition, scope: outer, slots: new Slots() };
  if (machine.matters(scope.file, definition)) machine.skipped.set(definition, { closure });
  return closure;
}

function defineType(machine: Machine, definition: TypeExpression, scope: Scope): Type {
  const call = evaluateArguments(machine, definition.bases ?? [], scope);
  machine.spendOnMemory(64);
  const outer = scope.child();
  const body = outer.child();
  body.isClassBody = true;
  const type: Type = {
    kind: "type",
    name: definition.name ?? "",
    definition,
    scope: body,
    bases: call.args,
    slots: body.slots,
  };
  outer.slots.set("%type", type);
  if (definition.body) machine.runBody(definition.body, body);
  machine.dialect.typeDefined?.(type, call);
  return type;
}
