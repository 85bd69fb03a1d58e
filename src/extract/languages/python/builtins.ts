import { fillIn, printf, quoted } from "../../engines/machine/formats.ts";
import { invoke, invokeWith } from "../../engines/machine/invoke.ts";
import { indexOf, memberOf, storedMember, withoutNull, writeMember } from "../../engines/machine/members.ts";
import { copyItems, type Modelled } from "../../engines/machine/modelled.ts";
import { applyOperator, concatenate, countBetween } from "../../engines/machine/operators.ts";
import { struct } from "../../engines/machine/scope.ts";
import {
  type Call,
  DATA,
  derived,
  either,
  entriesOf,
  foreign,
  is,
  isScalar,
  itemsOf,
  lineageOf,
  list,
  mapOptions,
  optionsOf,
  plain,
  tuple,
  type Value,
} from "../../engines/machine/values.ts";
import { readFile } from "./files.ts";
import { extend } from "./methods.ts";
import { attributesOf, hasAttribute } from "./reflection.ts";
import type { Runtime } from "./runtime.ts";

export type Builtin = Modelled<Runtime>;

const BUILT_IN_TYPES: Record<string, RegExp> = {
  string: /^str$/,
  list: /^(?:list|tuple|set|frozenset)$/,
  struct: /^dict$/,
  type: /^type$/,
};

const makeDictionary: Builtin = ({ machine }, { named, at }, from) => {
  const pairs = is(from, "list") ? from.items : [];
  const entries = pairs.map((pair): [Value, Value] => [plain(indexOf(machine, pair, 0)), indexOf(machine, pair, 1)]);
  const made = struct([...(is(from, "list") ? entries : entriesOf(from)), ...named], undefined, at);
  machine.dialect.dictionaryBuilt?.(made);
  return made;
};

/** Python's built-in functions, and under `%` names the statements and operators that are lowered to calls. */
export const BUILTINS: Record<string, Builtin> = {
  "%import": ({ modules }, { scope }, name) => modules.import(String(name), scope.file),
  "%importAll": ({ modules }, { scope }, module) => {
    modules.importAll(module, scope);
    return null;
  },
  "%main": ({ modules }, _, block) => (is(block, "closure") ? modules.programs.push(block) : null),
  "%repr": (_, __, value) => quoted(value),
  "%decorate": decorate,
  "%enter": enterContext,
  "%dict": makeDictionary,
  "%printf": (_, __, format, values) => {
    const byName = (hole: string): Value => (is(values, "struct") && values.slots.get(hole.slice(2, -2))) || foreign();
    if (is(values, "struct") && !values.type) return fillIn(format, /(%\(\w{1,60}\)[a-z])/, byName);
    return printf(format, is(values, "list") && values.isTuple ? values.items : [values]);
  },
  "%slice": (_, __, whole, from, to) => mapOptions(whole, (option) => slice(option, from, to)),
  "%update": ({ machine }, _, operator, target, more) =>
    mapOptions(target, (option) =>
      is(option, "list") && !option.isTuple && (operator === "+" || operator === "|")
        ? extend(machine, option, more)
        : applyOperator(String(operator), option, more),
    ),
  list: copyItems,
  tuple: copyItems,
  set: copyItems,
  frozenset: copyItems,
  sorted: copyItems,
  reversed: copyItems,
  iter: copyItems,
  filter: (_, __, ___, items) => list([...itemsOf(items)]),
  dict: makeDictionary,
  str: (_, __, value) => concatenate([value]),
  next: (_, { args }, items) => either([...itemsOf(items), ...args.slice(1)]),
  len: (_, __, value) => mapOptions(value, lengthOf),
  range: (_, { args }) =>
    args.length === 1 ? countBetween(0, args[0]) : countBetween(args[0], args.length > 2 ? null : args[1]),
  exec: ({ servers }, { at }, code) => {
    if (typeof code === "string" && /\.(?:add_)?tool\b/.test(code)) servers.collector.addGap(at, "generated");
    return null;
  },
  enumerate: (_, __, items) => list(itemsOf(items).map((item, position) => tuple(position, item))),
  zip: ({ machine }, { args }, first) =>
    list(itemsOf(first).map((_, position) => tuple(...args.map((items) => indexOf(machine, items, position))))),
  map: ({ machine }, call, change, items) =>
    list(itemsOf(items).map((item) => invokeWith(machine, change, [item], call))),
  open: (runtime, _, path) => readFile(runtime, path),
  super: ({ classes }, { scope }) => classes.above(scope),
  type: (_, __, value) => mapOptions(value, (option) => (is(option, "struct") && option.type) || foreign()),
  callable: (_, __, value) => mapOptions(value, isCallable),
  isinstance: (_, __, value, types) => mapOptions(value, (option) => isInstance(option, types)),
  issubclass: (_, __, value, types) =>
    mapOptions(value, (option) => (is(option, "type") ? descendsFrom(option, types) : foreign())),
  hasattr: (runtime, _, object, name) =>
    mapOptions(object, (option) => hasAttribute(runtime, option, name) ?? foreign()),
  getattr: getAttribute,
  setattr: ({ machine }, { at }, object, name, value) => {
    writeMember(machine, object, name, value, at);
    return null;
  },
  dir: (runtime, _, object) => list(attributesOf(runtime, object).map(([name]) => name)),
  vars: (runtime, _, object) => struct(attributesOf(runtime, object)),
  globals: ({ modules }, { scope }) => ({
    kind: "struct",
    slots: scope.owner("__file__")?.slots ?? modules.builtins.slots,
  }),
  __import__: ({ modules }, { scope }, name) =>
    mapOptions(name, (option) => (typeof option === "string" ? modules.import(option, scope.file) : foreign("", DATA))),
  staticmethod: (_, __, method) => mark(method, "staticmethod"),
  classmethod: (_, __, method) => mark(method, "classmethod"),
  property: (_, __, method) => mark(method, "property"),
};

export function mark(method: Value, kind: string): Value {
  if (is(method, "closure")) method.slots.set("%kind", kind);
  return method;
}

/** A decorator from a library is taken to leave the function's name and signature as they are. */
function decorate({ machine }: Runtime, call: Call, decorator: Value, target: Value): Value {
  const decorated = invoke(machine, decorator, { ...call, args: [target] });
  return mapOptions(decorated, (option) => (is(option, "foreign") || option === null ? target : option));
}

/** What `with … as` binds while a handler is followed: what a generator yields, or what an object's own method gives. */
function enterContext({ machine }: Runtime, call: Call, manager: Value): Value {
  if (!machine.tracer) return manager;
  return mapOptions(manager, (option) => {
    if (is(option, "list") && option.isYielded) return either(option.items);
    const name = ["__aenter__", "__enter__"].find((each) => is(option, "struct") && storedMember(option, each));
    return name ? invokeWith(machine, memberOf(machine, option, name), [], call) : option;
  });
}

function getAttribute(runtime: Runtime, { args }: Call, object: Value, names: Value, fallback: Value): Value {
  return mapOptions(runtime.machine.tracer ? withoutNull(object) : object, (owner) =>
    mapOptions(names, (given) => {
      const name = plain(given);
      const isOfLibrary = runtime.machine.tracer && is(owner, "foreign") && owner.of && !owner.origin.startsWith("%");
      if (typeof name !== "string") return isOfLibrary ? derived(owner, "[]") : derived(name, "getattr");
      const has = args.length > 2 ? hasAttribute(runtime, owner, name) : true;
      if (has === false) return fallback;
      const found = memberOf(runtime.machine, owner, name);
      return has ? found : either([fallback, found]);
    }),
  );
}

function slice(whole: Value, from: Value, to: Value): Value {
  const [start, end] = [from, to].map((bound) => (typeof bound === "number" ? bound : undefined));
  const isKnown = [from, to].every(isScalar);
  if (typeof whole === "string") return isKnown ? whole.slice(start, end) : foreign();
  return is(whole, "list") ? list(whole.items.slice(start, end)) : whole;
}

function lengthOf(value: Value): Value {
  if (typeof value === "string") return value.length;
  return is(value, "list") && value.items.length === 0 ? 0 : foreign();
}

function isCallable(value: Value): Value {
  if (is(value, "foreign") || (is(value, "struct") && value.type)) return foreign();
  return is(value, "closure") || is(value, "type");
}

function kindOf(value: Value): string {
  return isScalar(value) ? typeof value : value.kind;
}

function isInstance(value: Value, types: Value): Value {
  if (is(value, "foreign")) return foreign();
  if (is(value, "struct") && value.type && plain(value) === value) return descendsFrom(value.type, types);
  const names = BUILT_IN_TYPES[kindOf(plain(value))];
  const answers = alternativesOf(types).map((type) => {
    if (is(type, "native")) return names?.test(type.name) ?? false;
    return is(type, "foreign") && value !== null ? undefined : is(value, "struct") && value.type === type;
  });
  return answers.includes(true) || (answers.includes(undefined) ? foreign() : false);
}

function descendsFrom(type: Value, types: Value): Value {
  const lineage = lineageOf(type);
  const wanted = alternativesOf(types);
  if (wanted.some((base) => lineage.includes(base))) return true;
  return [wanted, lineage].every((side) => side.some((base) => is(base, "foreign"))) ? foreign() : false;
}

function alternativesOf(types: Value): Value[] {
  return is(types, "list") ? types.items : optionsOf(types);
}
