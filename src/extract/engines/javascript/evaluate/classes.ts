import { vendoredClass } from "../builtins/vendored.ts";
import { calleeName } from "../syntax/callee-name.ts";
import { type ClassMember, type ClassNode, type Expression, isNode } from "../syntax/nodes.ts";
import type { Site } from "../syntax/source.ts";
import { call, callExternal } from "./calls.ts";
import type { Evaluation } from "./evaluation.ts";
import { evaluate, evaluateItems, handOn } from "./expressions.ts";
import { callClosure, createClosure } from "./functions.ts";
import { getMember, readSlot, setMember } from "./members.ts";
import { type Frame, newFrame, Scope } from "./scope.ts";
import {
  Closure,
  Computed,
  mapOptions,
  Native,
  ObjectValue,
  presentOptions,
  UNKNOWN,
  Unknown,
  type Value,
} from "./values.ts";

/** Where a class keeps its constructor. No property of the program can have this name. */
const CONSTRUCTOR = "#constructor ";

export function defineClass(evaluation: Evaluation, node: ClassNode, outer: Scope): Value {
  const [parent] = presentOptions(evaluate(evaluation, node.parent, outer));
  const scope = new Scope(outer, outer.frame, evaluation.now());
  const library = vendoredClass(node, parent);
  const type = library ?? new Closure(evaluation.allocate(), node, scope);
  if (library) evaluation.observer.passedOver(node, outer.frame.source);
  if (node.name) scope.declare(node.name, type);
  if (type instanceof Closure) defineMethods(evaluation, type, node, parent);
  const statics = node.members.filter(
    ({ kind, isStatic }) => isStatic && (kind === "field" || (library && kind === "method")),
  );
  initialiseFields(evaluation, statics, type, scope);
  if (type instanceof Closure) applyDecorators(evaluation, type, node);
  return type;
}

export function construct(evaluation: Evaluation, callee: Value, args: Value[], site: Site): Value {
  return mapOptions(callee, (type) => {
    if (type instanceof Native) return type.run(evaluation, { self: undefined, args, site });
    if (type instanceof Unknown) return callExternal(evaluation, type, { self: undefined, args, site });
    if (!(type instanceof Closure)) return type === undefined && callee !== undefined ? undefined : UNKNOWN;
    evaluation.observer.called({ self: undefined, args, site });
    const instance = newInstance(evaluation, type);
    instance.prototype = getMember(evaluation, type, "prototype");
    adoptMethods(instance);
    const returned = initialise(evaluation, type, instance, args, site);
    evaluation.observer.createdObject(instance, { source: type.scope.frame.source, at: type.node.start });
    return returned instanceof ObjectValue ? returned : instance;
  });
}

/** `super(…)`. The fields of the calling class are set as soon as it returns. */
export function runParentConstructor(evaluation: Evaluation, frame: Frame, args: Value[], site: Site): Value {
  const type = readSlot(frame.method?.home?.slots?.get("constructor"));
  if (type instanceof Closure && frame.self instanceof ObjectValue)
    initialiseInherited(evaluation, type, frame.self, args, site);
  return frame.self;
}

/** An instance of a class that extends `Map`, `Set` or `Array` is such a collection too. */
function newInstance(evaluation: Evaluation, type: Closure): ObjectValue {
  let base: Value = type;
  for (let depth = 0; base instanceof Closure && depth < 8; depth++) base = base.prototype;
  const site = { source: type.scope.frame.source, at: type.node.start };
  const collection = isCollectionClass(evaluation, base) && base.run(evaluation, { self: undefined, args: [], site });
  return collection instanceof ObjectValue ? collection : new ObjectValue(evaluation.allocate());
}

function isCollectionClass({ globals }: Evaluation, type: Value): type is Native {
  return type instanceof Native && ["Map", "Set", "Array"].some((name) => globals.get(name) === type);
}

function defineMethods(evaluation: Evaluation, type: Closure, node: ClassNode, parent: Value): void {
  const prototype = evaluation.objectValue({ constructor: type });
  type.prototype = parent;
  if (parent instanceof Closure) prototype.prototype = getMember(evaluation, parent, "prototype");
  else if (!isCollectionClass(evaluation, parent)) prototype.prototype = parent instanceof Native ? UNKNOWN : parent;
  type.define("prototype", prototype);
  evaluation.observer.createdFunction(type);
  if (node.create)
    type.define(CONSTRUCTOR, Object.assign(new Closure(type.birth, node.create, type.scope), { home: prototype }));
  for (const member of node.members) {
    if (member.kind === "field" || !isNode(member.value) || member.value.kind !== "function") continue;
    const home = member.isStatic ? type : prototype;
    const method = Object.assign(createClosure(evaluation, member.value, type.scope), {
      home,
      receiver: member.isStatic ? type : undefined,
    });
    const key = evaluate(evaluation, member.key, type.scope);
    const site = { source: type.scope.frame.source, at: member.at };
    if (typeof key !== "string") continue;
    home.define(
      key,
      member.kind === "getter"
        ? new Computed((self) => callClosure(evaluation, method, { self, args: [], site }))
        : method,
    );
  }
}

function initialise(evaluation: Evaluation, type: Value, self: ObjectValue, args: Value[], site: Site): Value {
  if (type instanceof Unknown) return callExternal(evaluation, type, { self, args, site });
  if (!(type instanceof Closure)) return undefined;
  if (type.node.kind === "function") return callClosure(evaluation, type, { self, args, site });
  type.calls++;
  const create = readSlot(type.slots?.get(CONSTRUCTOR));
  if (!create || type.node.parent === undefined) initialiseInherited(evaluation, type, self, args, site);
  return create ? call(evaluation, create, { self, args, site }) : undefined;
}

function initialiseInherited(
  evaluation: Evaluation,
  type: Closure,
  self: ObjectValue,
  args: Value[],
  site: Site,
): void {
  initialise(evaluation, type.prototype, self, args, site);
  const fields =
    type.node.kind === "class" ? type.node.members.filter(({ kind, isStatic }) => kind === "field" && !isStatic) : [];
  initialiseFields(evaluation, fields, self, type.scope);
}

function initialiseFields(evaluation: Evaluation, fields: ClassMember[], self: Value, outer: Scope): void {
  if (fields.length === 0) return;
  const { source } = outer.frame;
  const scope = new Scope(outer, newFrame(source, { self }), evaluation.now());
  for (const { key, value, at } of fields) {
    if (typeof value === "string") evaluation.observer.declared(undefined, value, { source, at });
    setMember(evaluation, self, evaluate(evaluation, key, scope), handOn(evaluate(evaluation, value, scope)));
  }
}

/** Remembers an instance for each method, in case only code that was not followed calls it. */
function adoptMethods(instance: ObjectValue): void {
  let { prototype } = instance;
  for (let depth = 0; prototype instanceof ObjectValue && depth < 8; depth++) {
    for (const slot of prototype.slots?.values() ?? []) if (slot instanceof Closure) slot.receiver = instance;
    prototype = prototype.prototype;
  }
}

function applyDecorators(evaluation: Evaluation, type: Closure, node: ClassNode): void {
  const prototype = getMember(evaluation, type, "prototype");
  for (const { decorators, key, isStatic } of node.members) {
    for (const decorator of decorators)
      applyDecorator(evaluation, decorator, isStatic ? type : prototype, evaluate(evaluation, key, type.scope), type);
  }
  for (const decorator of node.decorators) applyDecorator(evaluation, decorator, type, undefined, type);
}

function applyDecorator(
  evaluation: Evaluation,
  decorator: Expression,
  target: Value,
  key: Value,
  { scope, node }: Closure,
): void {
  const written = isNode(decorator) && decorator.kind === "call" ? decorator : undefined;
  const site = { source: scope.frame.source, at: written?.at ?? node.start };
  const { items } = evaluateItems(evaluation, written?.args ?? [], scope);
  if (evaluation.observer.decorated(calleeName(written?.callee), items, key, site)) return;
  const descriptor = evaluation.objectValue({ value: key === undefined ? target : getMember(evaluation, target, key) });
  call(evaluation, evaluate(evaluation, decorator, scope), {
    self: undefined,
    args: [handOn(target), key, descriptor],
    site,
  });
}
