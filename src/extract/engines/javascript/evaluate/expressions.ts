import {
  type Compound,
  type Expression,
  type Item,
  isNode,
  type ObjectNode,
  type Span,
  type Target,
} from "../syntax/nodes.ts";
import { call } from "./calls.ts";
import type { Evaluation } from "./evaluation.ts";
import { createClosure } from "./functions.ts";
import { copyProperties, getMember, inherited, itemsOf, setMember } from "./members.ts";
import { importDynamically, importMeta } from "./modules.ts";
import { applyBinary, applyUnary } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { bind, forEachObject, readVariable } from "./targets.ts";
import {
  Check,
  Choice,
  Closure,
  Computed,
  isPrimitive,
  ObjectValue,
  type Option,
  oneOf,
  optionsOf,
  Pattern,
  presentOptions,
  truthOf,
  UNKNOWN,
  Unknown,
  type Value,
} from "./values.ts";

type Of<Kind extends Compound["kind"]> = Compound & { kind: Kind };

/** A large table in a bundle is parsed only if it could describe tools. Most are encodings and MIME types. */
const DESCRIBES_TOOLS = /description|inputSchema|operationId|[tT]ool/;

export function evaluate(evaluation: Evaluation, node: Expression, scope: Scope): Value {
  if (!isNode(node)) return node;
  const value = evaluateCompound(evaluation, node, scope);
  if (value instanceof Closure && node.kind !== "function" && node.kind !== "class" && node.kind !== "assign")
    value.escaped = true;
  return value;
}

/** As `evaluate`, but a function does not count as handed on. */
export function evaluateCompound(evaluation: Evaluation, node: Compound, scope: Scope): Value {
  evaluation.spend();
  const { source, self, method } = scope.frame;
  switch (node.kind) {
    case "name": {
      const value = readVariable(evaluation, node.name, scope);
      return evaluation.tracer ? evaluation.tracer.readVariable(node.name, value, scope) : value;
    }
    case "member":
      return readMember(evaluation, node, evaluate(evaluation, node.object, scope), scope);
    case "call":
    case "new":
      return evaluation.evaluateCall(node, scope);
    case "this":
      return self;
    case "super":
      return method?.home ? (method.home.prototype ?? evaluation.objectValue()) : UNKNOWN;
    case "function":
      return createClosure(evaluation, node, scope);
    case "class":
      return evaluation.defineClass(node, scope);
    case "object":
      return createObject(evaluation, node, scope);
    case "list": {
      const { items, loose } = evaluateItems(evaluation, node.items, scope);
      return evaluation.list(items, loose);
    }
    case "join":
      if (evaluation.tracer && node.tag) {
        const parts = node.parts.map((part) => evaluate(evaluation, part, scope));
        return evaluation.tracer.callTag(evaluate(evaluation, node.tag.callee, scope), parts, {
          source,
          at: node.tag.at,
        });
      }
      return node.parts.reduce<Value>(
        (text, part) => applyBinary(evaluation, "+", text, evaluate(evaluation, part, scope)),
        "",
      );
    case "regex":
      return Object.assign(new Pattern(evaluation.allocate()), { source: node.pattern, flags: node.flags });
    case "unary":
      if (node.operator === "delete") return deleteMember(evaluation, node.operand, scope);
      return applyUnary(node.operator, evaluate(evaluation, node.operand, scope));
    case "binary":
      return applyBinary(
        evaluation,
        node.operator,
        evaluate(evaluation, node.left, scope),
        evaluate(evaluation, node.right, scope),
      );
    case "logical":
      return evaluateLogical(evaluation, node, scope);
    case "conditional":
      return evaluateConditional(evaluation, node, scope);
    case "assign":
      return forEachObject(evaluation, node.target, scope, () => {
        const value =
          isExport(node.target) && isNode(node.value)
            ? evaluateCompound(evaluation, node.value, scope)
            : evaluate(evaluation, node.value, scope);
        const isHandedOn = node.target.kind === "member" && !isExport(node.target);
        bind(evaluation, node.target, isHandedOn ? handOn(value) : value, scope);
        return value;
      });
    case "step": {
      const before = evaluate(evaluation, node.target, scope);
      const after = typeof before === "number" ? before + node.by : UNKNOWN;
      bind(evaluation, node.target, after, scope);
      return node.prefix ? after : before;
    }
    case "sequence":
      return node.steps.map((step) => evaluate(evaluation, step, scope)).at(-1);
    case "yield": {
      // Compilers turn `await` into `yield`, so it also gives its operand back.
      const { items } = evaluateItems(evaluation, [node.value], scope);
      scope.frame.yielded.push(...items);
      return items[0];
    }
    case "import":
      return importDynamically(evaluation, evaluate(evaluation, node.specifier, scope), { source, at: node.at });
    case "meta":
      return importMeta(evaluation, source);
    case "deferred":
      return evaluateDeferred(evaluation, node, scope);
    case "opaque":
      return UNKNOWN;
  }
}

export function evaluateItems(evaluation: Evaluation, nodes: Item[], scope: Scope): { items: Value[]; loose: boolean } {
  const items: Value[] = [];
  let loose = false;
  for (const node of nodes) {
    if (isNode(node) && node.kind === "spread") {
      const spread = itemsOf(evaluation, evaluate(evaluation, node.value, scope));
      for (const item of spread.items) items.push(item);
      loose ||= spread.loose;
    } else items.push(handOn(evaluate(evaluation, node, scope)));
  }
  return { items, loose };
}

export function readMember(evaluation: Evaluation, node: Of<"member">, object: Value, scope: Scope): Value {
  const isCutShort = node.optional && presentOptions(object).length < optionsOf(object).length;
  if (isCutShort && presentOptions(object).length === 0) return undefined;
  const key = evaluate(evaluation, node.key, scope);
  if (isNode(node.object) && node.object.kind === "super" && typeof key === "string") {
    return inherited(evaluation, object, key, scope.frame.self);
  }
  const found = getMember(evaluation, object, key);
  const value = evaluation.tracer ? evaluation.tracer.readMember(node, object, key, found, scope) : found;
  return isCutShort ? oneOf([value, undefined]) : value;
}

export function handOn(value: Value): Value {
  if (value instanceof Closure) value.escaped = true;
  return value;
}

/** Exporting a function is not yet a use of it. */
function isExport(target: Target): boolean {
  return (
    target.kind === "member" &&
    isNode(target.object) &&
    target.object.kind === "name" &&
    target.object.name === "exports"
  );
}

function createObject(evaluation: Evaluation, node: ObjectNode, scope: Scope): ObjectValue {
  const objectValue = new ObjectValue(evaluation.allocate());
  const site = { source: scope.frame.source, at: node.at };
  for (const entry of node.entries) {
    const value = handOn(evaluate(evaluation, entry.value, scope));
    if (entry.kind === "spread") {
      copyProperties(evaluation, objectValue, value);
      continue;
    }
    const key = evaluate(evaluation, entry.key, scope);
    if (value instanceof Closure) value.receiver ??= objectValue;
    if (entry.kind === "getter")
      objectValue.define(String(key), new Computed((self) => call(evaluation, value, { self, args: [], site })));
    else if (key !== "__proto__") setMember(evaluation, objectValue, key, value);
  }
  evaluation.observer.createdObject(objectValue, site);
  return objectValue;
}

function evaluateLogical(evaluation: Evaluation, node: Of<"logical">, scope: Scope): Value {
  const left = evaluate(evaluation, node.left, scope);
  const decides = (option: Option): boolean | undefined => {
    if (option instanceof Unknown) return undefined;
    return node.operator === "??"
      ? option !== null && option !== undefined
      : Boolean(option) === (node.operator === "||");
  };
  if (optionsOf(left).every((option) => decides(option) === true)) return left;
  const kept = optionsOf(left).filter((option) => decides(option) !== false);
  const right = evaluation.maybeIf(kept.length > 0, () => evaluate(evaluation, node.right, scope));
  // All that is known of an unknown that stops an `&&` is that it is falsy.
  return oneOf([
    ...kept.map((option) =>
      node.operator === "&&" && option instanceof Unknown && !(option instanceof Check) ? false : option,
    ),
    right,
  ]);
}

function evaluateConditional(evaluation: Evaluation, node: Of<"conditional">, scope: Scope): Value {
  const test = evaluate(evaluation, node.test, scope);
  const truth = truthOf(test);
  if (truth !== undefined) return evaluate(evaluation, truth ? node.yes : node.no, scope);
  const sides = [true, false].map((side) => {
    const run = (): Value => evaluation.maybe(() => evaluate(evaluation, side ? node.yes : node.no, scope));
    return evaluation.tracer ? evaluation.tracer.choose(test, side, run) : run();
  });
  return oneOf(sides);
}

function deleteMember(evaluation: Evaluation, node: Expression, scope: Scope): Value {
  if (!isNode(node) || node.kind !== "member") return true;
  const [object, key] = [evaluate(evaluation, node.object, scope), evaluate(evaluation, node.key, scope)];
  if (!(object instanceof ObjectValue) || key instanceof Choice || !isPrimitive(key)) return true;
  if (evaluation.isSure(object)) object.slots?.delete(String(key));
  else if (object.slots?.has(String(key))) setMember(evaluation, object, key, undefined);
  return true;
}

function evaluateDeferred(evaluation: Evaluation, span: Span, scope: Scope): Value {
  const { source } = scope.frame;
  if (!DESCRIBES_TOOLS.test(source.text.slice(span.start, span.end))) return UNKNOWN;
  return evaluate(
    evaluation,
    evaluation.parse(source, span, () => source.expression(span)) ?? { kind: "opaque" },
    scope,
  );
}
