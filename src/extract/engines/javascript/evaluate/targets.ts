import type { Target } from "../syntax/nodes.ts";
import { isNode } from "../syntax/nodes.ts";
import type { Evaluation } from "./evaluation.ts";
import { copyProperties, getMember, itemsOf, readSlot, setMember } from "./members.ts";
import type { Scope } from "./scope.ts";
import { Choice, holdsTool, mapOptions, oneOf, presentOptions, UNKNOWN, Unknown, type Value } from "./values.ts";

const WORDING = /^(?:name|title|description|enum)$/;

export function readVariable(evaluation: Evaluation, name: string, scope: Scope): Value {
  const holder = scope.find(name);
  if (holder) return readSlot(holder.variables?.get(name));
  if (name !== "arguments") return evaluation.globalValue(name);
  let owner: Scope | undefined = scope;
  while (owner && owner.frame.callee !== owner.frame.method) owner = owner.parent;
  return evaluation.list([...(owner?.frame.args ?? [])]);
}

/** Stores a value in a variable, a property or a destructuring pattern. `declaresIn` is set for a declaration. */
export function bind(evaluation: Evaluation, target: Target, value: Value, scope: Scope, declaresIn?: Scope): void {
  switch (target.kind) {
    case "name":
      if (declaresIn) declaresIn.declare(target.name, value);
      else assignVariable(evaluation, target.name, value, scope);
      break;
    case "member":
      setMember(evaluation, evaluation.evaluate(target.object, scope), evaluation.evaluate(target.key, scope), value);
      break;
    case "default": {
      const fallback = (): Value => evaluation.evaluate(target.fallback, scope);
      const filled = mapOptions(value, (option) => {
        if (option instanceof Unknown) return oneOf([option, evaluation.maybe(fallback)]);
        return option === undefined ? fallback() : option;
      });
      bind(evaluation, target.target, filled, scope, declaresIn);
      break;
    }
    case "items":
      for (const [index, item] of target.targets.entries()) {
        const part = item.kind === "rest" ? restOfList(evaluation, value, index) : getMember(evaluation, value, index);
        bind(evaluation, item, part, scope, declaresIn);
      }
      break;
    case "keys": {
      const keys = target.entries.map((entry) => {
        const key = evaluation.evaluate(entry.key, scope);
        bind(evaluation, entry.target, getMember(evaluation, value, key), scope, declaresIn);
        return key;
      });
      if (target.rest) bind(evaluation, target.rest, restOfObject(evaluation, value, keys), scope, declaresIn);
      break;
    }
    case "rest":
      bind(evaluation, target.target, value, scope, declaresIn);
      break;
    case "ignored":
  }
}

/** Runs `row.text = f(row)` once for each object that `row` may be, so that none is given what was made of another. */
export function forEachObject(evaluation: Evaluation, target: Target, scope: Scope, assign: () => Value): Value {
  const object = target.kind === "member" && isNode(target.object) ? target.object : undefined;
  const name = object?.kind === "name" ? object.name : "";
  const holder = name === "" ? undefined : scope.find(name);
  const held = holder?.variables?.get(name);
  if (!holder || !(held instanceof Choice)) return assign();
  const isWording = target.kind === "member" && typeof target.key === "string" && WORDING.test(target.key);
  if (!isWording && held.options.filter(holdsTool).length < 2) return assign();
  try {
    return mapOptions(oneOf(presentOptions(held)), (option) => {
      holder.declare(name, option);
      return evaluation.maybe(assign);
    });
  } finally {
    holder.declare(name, held);
  }
}

function assignVariable(evaluation: Evaluation, name: string, value: Value, scope: Scope): void {
  const holder = scope.find(name) ?? scope.outermost;
  evaluation.tracer?.willAssign(holder, name);
  const since = holder.frame === scope.frame ? evaluation.branchedAt : evaluation.doubtedAt;
  if (holder.birth > since) {
    holder.declare(name, value);
    return;
  }
  const earlier = readSlot(holder.variables?.get(name));
  // A counter that may have changed could have any value, and keeping each would only multiply the options.
  const isCounter = typeof earlier === "number" && typeof value === "number" && earlier !== value;
  holder.declare(name, isCounter ? UNKNOWN : oneOf([earlier, value]));
}

function restOfList(evaluation: Evaluation, value: Value, from: number): Value {
  if (value instanceof Unknown) return value;
  const { items, loose } = itemsOf(evaluation, value);
  return evaluation.list(items.slice(from), loose);
}

function restOfObject(evaluation: Evaluation, value: Value, taken: Value[]): Value {
  const rest = evaluation.objectValue();
  copyProperties(evaluation, rest, value);
  for (const key of taken) if (typeof key === "string") rest.slots?.delete(key);
  return rest;
}
