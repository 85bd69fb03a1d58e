import { invoke, invokeBlind, invokeWith } from "../../engines/machine/invoke.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { storedMember } from "../../engines/machine/members.ts";
import { type Scope, struct } from "../../engines/machine/scope.ts";
import type { Field } from "../../engines/machine/syntax.ts";
import {
  argument,
  type Call,
  type Closure,
  configurable,
  derived,
  type Foreign,
  foreign,
  is,
  itemsOf,
  lineageOf,
  list,
  mapOptions,
  native,
  optionsOf,
  SETTING,
  type Struct,
  type Type,
  type Value,
} from "../../engines/machine/values.ts";
import { append } from "../../text/groups.ts";

const MOST_RECEIVERS = 400;
const MOST_IMPLEMENTATIONS = 3;

/** Python's object model, as far as registering a tool can depend on it. */
export class Classes {
  private readonly all: Type[] = [];
  private readonly instances = new Map<Value, Struct[]>();
  private readonly machine: Machine;
  private making: Type | undefined;

  constructor(machine: Machine) {
    this.machine = machine;
  }

  define(type: Type, call: Call): void {
    this.all.push(type);
    if (outsideBase(type, /Enum$|^Flag$/)) makeMembers(type);
    const hook = storedMember({ ...type, slots: struct().slots }, "__init_subclass__");
    if (is(hook, "closure")) invoke(this.machine, hook, { ...call, args: [type] });
    const metaclass = call.named.get("metaclass") ?? storedMember(type, "%metaclass");
    if (!is(metaclass, "type")) return;
    type.slots.set("%metaclass", metaclass);
    const parts = [type.name, list(type.bases), struct(type.slots)];
    this.making = type;
    for (const [name, first] of [
      ["__new__", metaclass],
      ["__init__", type],
    ] as const) {
      const step = storedMember(metaclass, name);
      if (step) invokeWith(this.machine, step, [first, ...parts], call);
    }
    this.making = undefined;
  }

  /** What `super().__new__(…)` gives: in a metaclass the class that is being defined, else a blank instance. */
  makeNew(type: Type, call: Call): Value {
    return this.making ?? this.allocate(type, call);
  }

  construct(type: Type, call: Call): Value {
    if (outsideBase(type, /Enum$/)) {
      const members = itemsOf(type);
      return mapOptions(
        call.args[0] ?? null,
        (given) => members.find((member) => storedMember(member, "value") === given) ?? given,
      );
    }
    if (outsideBase(type, /^TypedDict$/)) return struct(call.named, undefined, call.at);
    const maker = storedMember(type, "__new__");
    const made =
      maker &&
      optionsOf(invoke(this.machine, maker, { ...call, args: [type, ...call.args] })).find((option) =>
        is(option, "struct"),
      );
    const instance = is(made, "struct") ? made : this.allocate(type, call);
    const initialiser = storedMember(type, "__init__");
    if (initialiser === undefined) this.fillFields(instance, call);
    else invoke(this.machine, initialiser, { ...call, args: [instance, ...call.args] });
    const afterwards = storedMember(type, "__post_init__");
    if (afterwards !== undefined) invokeWith(this.machine, afterwards, [instance], call);
    return instance;
  }

  private allocate(type: Type, { at }: Call): Struct {
    const instance = struct([], type, at);
    for (const ancestor of lineageOf(type)) append(this.instances, ancestor, instance);
    return instance;
  }

  /** What a dataclass or a model does with its arguments. */
  fillFields(instance: Struct, call: Call): void {
    if (outsideBase(instance.type, /Settings$/)) instance.filledBy = foreign("", SETTING);
    if (call.named.has("**")) instance.filledBy = derived(call.named.get("**"), "[]");
    for (const [position, { name }] of fieldsOf(instance.type).entries()) {
      const given = argument(call, name, position);
      if (given === undefined && instance.filledBy?.isInput) {
        instance.slots.set(name, derived(instance.filledBy, name));
        continue;
      }
      const initial = given === undefined ? this.defaultOf(storedMember(instance, name), call) : given;
      if (initial !== undefined)
        instance.slots.set(name, given === undefined && instance.filledBy ? configurable(initial) : initial);
    }
    if (outsideBase(instance.type, /^NamedTuple$/)) {
      for (const [position, { name }] of fieldsOf(instance.type).entries())
        instance.slots.set(position, instance.slots.get(name) ?? null);
    }
    for (const [name, value] of call.named) instance.slots.set(name, value);
  }

  member(object: Struct | Type, name: string): Value | undefined {
    const type = is(object, "type") ? object : object.type;
    if (is(object, "struct") && object.slots.has(name)) return object.slots.get(name);
    if (name === "__class__") return type;
    if (is(type, "type") && name === "__doc__") return docstringOf(type) ?? null;
    if (is(object, "type") && name === "__name__") return object.name;
    if (name === "__subclasses__")
      return native(name, () => list(this.all.filter(({ bases }) => bases.includes(object))));
    const found = storedMember(object, name);
    return found === undefined ? undefined : this.bind(found, object);
  }

  /** `super()`: the same object, seen from the bases of the class in which the call is written. */
  above(scope: Scope): Value {
    const self = scope.lookup("%self") ?? null;
    const owner = scope.lookup("%type");
    const lineage = lineageOf(is(self, "struct") ? self.type : self);
    const ancestors =
      owner !== undefined && lineage.includes(owner)
        ? lineage.slice(lineage.indexOf(owner) + 1)
        : lineageOf(owner).slice(1);
    return { ...derived(self, "%super"), typeArguments: ancestors };
  }

  memberAbove({ of: self = null, typeArguments: ancestors = [] }: Foreign, name: string): Value {
    const holder = ancestors.find((ancestor) => is(ancestor, "type") && ancestor.slots.has(name));
    const found = holder && storedMember(holder, name);
    return found && (is(self, "struct") || is(self, "type")) ? this.bind(found, self) : derived(self, name);
  }

  /** The objects that a method could be called on: those seen, or else one made up for each class. */
  receivers(closure: Closure): Value[] | undefined {
    const owner = closure.scope.slots.get("%type");
    if (!is(owner, "type") || closure.slots.get("%kind") === "staticmethod") return undefined;
    const { name } = closure.definition;
    const leaves = this.leaves()
      .filter((type) => lineageOf(type).includes(owner))
      .slice(0, MOST_RECEIVERS);
    if (closure.slots.get("%kind") === "classmethod") return leaves;
    return leaves.flatMap(
      (type) => this.instances.get(type)?.slice(0, MOST_RECEIVERS) ?? [this.invent(type, name !== "__init__")],
    );
  }

  /** The classes that no other extends. */
  leaves(): Type[] {
    const extended = new Set(this.all.flatMap(({ bases }) => bases));
    return this.all.filter((type) => !extended.has(type));
  }

  /** A class if it has instances, and otherwise those that extend it, where they are few. */
  implementations(type: Type): Type[] {
    if (this.instances.get(type)?.some((instance) => instance.type === type)) return [type];
    const leaves = this.leaves().filter((leaf) => lineageOf(leaf).includes(type) && !leaf.bases.some(isProtocol));
    return leaves.length <= MOST_IMPLEMENTATIONS && !outsideBase(type, /Enum$|^TypedDict$/) ? leaves : [];
  }

  /** The classes that define a method of such a name, each with that name. An interface defines none. */
  methods(isWanted: (name: string) => boolean): [Type, string][] {
    this.machine.spend(this.all.length);
    return this.all.flatMap((type) =>
      [...type.slots].flatMap(([name, method]): [Type, string][] =>
        typeof name === "string" && isWanted(name) && is(method, "closure") && !type.bases.some(isProtocol)
          ? [[type, name]]
          : [],
      ),
    );
  }

  /** The instances of the classes whose names match. */
  instancesNamed(name: RegExp): Struct[] {
    return this.all.filter((type) => name.test(type.name)).flatMap((type) => this.instances.get(type) ?? []);
  }

  instanceOf(type: Type): Struct {
    return this.instances.get(type)?.[0] ?? this.invent(type, true);
  }

  private invent(type: Type, initialises: boolean): Struct {
    const instance = { ...struct([], type), filledBy: foreign() };
    append(this.instances, type, instance);
    const initialiser = storedMember(type, "__init__");
    if (initialises && is(initialiser, "closure")) invokeBlind(this.machine, { ...initialiser, bound: [instance] });
    return instance;
  }

  private bind(member: Value, object: Struct | Type): Value {
    return mapOptions(member, (option) => {
      if (!is(option, "closure") || option.bound) return option;
      const kind = option.slots.get("%kind");
      if (kind === "classmethod") return { ...option, bound: [is(object, "type") ? object : (object.type ?? null)] };
      if (kind === "staticmethod" || is(object, "type")) return option;
      const method = { ...option, bound: [object] };
      return kind === "property" ? invokeBlind(this.machine, method) : method;
    });
  }

  private defaultOf(declared: Value | undefined, call: Call): Value | undefined {
    if (!is(declared, "foreign") || !declared.call || !/^(?:field|Field|PrivateAttr)$/.test(declared.name))
      return declared;
    const factory = declared.call.named.get("default_factory");
    return factory === undefined ? argument(declared.call, "default", 0) : invokeWith(this.machine, factory, [], call);
  }
}

/** The ancestor from a library whose name matches. */
export function outsideBase(type: Value | undefined, name: RegExp): Foreign | undefined {
  return lineageOf(type).find((base): base is Foreign => is(base, "foreign") && name.test(base.name));
}

/** The annotated attributes of a class, inherited ones first, each with the class that declares it. */
export function fieldsOf(type: Value | undefined): (Field & { owner: Type })[] {
  const owners = lineageOf(type).filter((owner) => is(owner, "type"));
  const fields = owners.reverse().flatMap((owner) => owner.definition.fields.map((field) => ({ ...field, owner })));
  return [...new Map(fields.map((field) => [field.name, field])).values()];
}

export function docstringOf(value: Closure | Type): string | undefined {
  const body = is(value, "closure") ? value.definition.body() : value.definition.body;
  // Reports of syntax errors come first, and have no line.
  const first = body?.find(({ line }) => line > 0);
  if (first?.kind !== "evaluate") return undefined;
  const parts = first.value.kind === "template" ? first.value.parts : [first.value];
  const texts = parts.map((part) =>
    part.kind === "literal" && typeof part.value === "string" ? part.value : undefined,
  );
  return texts.includes(undefined) ? undefined : texts.join("");
}

function isProtocol(base: Value): boolean {
  return is(base, "foreign") && base.name === "Protocol";
}

function makeMembers(type: Type): void {
  for (const [name, given] of [...type.slots]) {
    if (typeof name !== "string" || name.startsWith("_") || is(given, "closure")) continue;
    const value = is(given, "foreign") && given.name === "auto" ? name.toLowerCase() : given;
    type.slots.set(name, struct(Object.entries({ name, value, _value_: value }), type));
  }
}
