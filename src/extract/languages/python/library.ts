import { decodeData } from "../../engines/machine/data.ts";
import { joinTexts } from "../../engines/machine/formats.ts";
import { invoke, invokeWith } from "../../engines/machine/invoke.ts";
import { same } from "../../engines/machine/modelled.ts";
import { truthOf } from "../../engines/machine/operators.ts";
import { Slots, struct } from "../../engines/machine/scope.ts";
import {
  argument,
  type Call,
  configurable,
  DATA,
  derived,
  foreign,
  is,
  itemsOf,
  list,
  mapOptions,
  native,
  optionsOf,
  SETTING,
  textOf,
  tuple,
  type Value,
} from "../../engines/machine/values.ts";
import { baseName, joinPath } from "../../paths.ts";
import { type Builtin, mark } from "./builtins.ts";
import { dedent } from "./docstring.ts";
import { listFolder, parentOf, readFile, walkFolder } from "./files.ts";
import { moduleOf } from "./module-finder.ts";
import { attributesOf, functionAttribute } from "./reflection.ts";
import type { Runtime } from "./runtime.ts";

const joined: Builtin = (_, { args }) => joinTexts(args, "/");
const json: Builtin = ({ machine }, _, text) => decodeData(machine, text, "json");
const yaml: Builtin = ({ machine }, _, text) => decodeData(machine, text, "yaml");
const toml: Builtin = ({ machine }, _, text) => decodeData(machine, text, "toml");
const setting: Builtin = (_, call) => {
  const initial = argument(call, "default", 1);
  const name = textOf(call.args[0]);
  return initial === undefined ? foreign(name, SETTING) : configurable(initial, name);
};
const onText =
  (change: (text: string) => Value): Builtin =>
  (_, __, value) =>
    mapOptions(value, (option) => (typeof option === "string" ? change(option) : option));
const isKind =
  (kind: "closure" | "type" | "module"): Builtin =>
  (_, __, value) =>
    mapOptions(value, (option) =>
      is(option, "foreign") && option.origin.startsWith("%") ? foreign() : is(option, kind),
    );

const isAsync: Builtin = (_, __, value) =>
  mapOptions(value, (option) => (is(option, "closure") ? option.definition.isAsync === true : foreign()));

/** The library functions through which names and tables pass, by package and last name. */
export const LIBRARY = new Map<string, Builtin>(
  Object.entries<Builtin>({
    "os.getenv": setting,
    "os.get": setting,
    "os.join": joined,
    "os.abspath": same,
    "os.realpath": same,
    "os.normpath": same,
    "os.dirname": onText(parentOf),
    "os.basename": onText(baseName),
    "os.splitext": onText((path) => tuple(path.replace(/\.\w+$/, ""), /\.\w+$/.exec(path)?.[0] ?? "")),
    "os.listdir": (runtime, _, path) =>
      list(
        itemsOf(listFolder(runtime, path, "*")).map((entry) => (typeof entry === "string" ? baseName(entry) : entry)),
      ),
    "pathlib.Path": joined,
    "json.load": json,
    "json.loads": json,
    "yaml.load": yaml,
    "yaml.safe_load": yaml,
    "tomllib.load": toml,
    "tomllib.loads": toml,
    "os.walk": (runtime, _, path) => walkFolder(runtime, path),
    "glob.glob": (runtime, _, path) =>
      typeof path === "string" ? listFolder(runtime, parentOf(path), baseName(path)) : foreign("", DATA),
    "collections.namedtuple": (_, __, ___, fields) => namedTuple(fields),
    "textwrap.dedent": onText(dedent),
    "inspect.cleandoc": onText(dedent),
    "inspect.getdoc": (_, __, value) => (is(value, "closure") && functionAttribute(value, "__doc__")) || null,
    "inspect.getmembers": getMembers,
    "inspect.isclass": isKind("type"),
    "inspect.ismodule": isKind("module"),
    "inspect.isfunction": isKind("closure"),
    "inspect.ismethod": isKind("closure"),
    "inspect.isroutine": isKind("closure"),
    "inspect.iscoroutinefunction": isAsync,
    "asyncio.iscoroutinefunction": isAsync,
    "inspect.unwrap": same,
    "typing.cast": (_, __, ___, value) => value,
    "copy.copy": (_, __, value) => copy(value),
    "copy.deepcopy": (_, __, value) => copy(value),
    "dataclasses.replace": (_, { named }, value) => copy(value, named),
    "types.MappingProxyType": same,
    "collections.OrderedDict": (_, __, value) => value ?? struct(),
    "collections.defaultdict": (_, __, factory) => ({ ...struct(), makes: factory }),
    "itertools.chain": (_, { args }) => list(args.flatMap(itemsOf)),
    "itertools.from_iterable": (_, __, lists) => list(itemsOf(lists).flatMap(itemsOf)),
    "functools.wraps": (_, __, wrapped) => native("wraps", ({ args: [wrapper = null] }) => wrap(wrapper, wrapped)),
    "functools.update_wrapper": (_, __, wrapper, wrapped) => wrap(wrapper, wrapped),
    "functools.cached_property": (_, __, method) => mark(method, "property"),
    "functools.partial": (_, call, target) => partial(target, call),
    "asyncio.run": same,
    "asyncio.wait_for": same,
    "asyncio.shield": same,
    "asyncio.run_until_complete": same,
    "asyncio.gather": (_, { args }) => list(args),
    "asyncio.to_thread": ({ machine }, call, work) => invoke(machine, work, { ...call, args: call.args.slice(1) }),
    "importlib.import_module": importModule,
    "importlib.files": (runtime, call, name) => packageFolder(runtime, call, name),
    "importlib.read_text": (runtime, call, name, file) =>
      readFile(runtime, joinTexts([packageFolder(runtime, call, name), file], "/")),
    "importlib.spec_from_file_location": ({ modules }, _, __, path) => {
      const module = typeof path === "string" ? modules.finder.existing(moduleOf(joinPath(path) ?? "")) : undefined;
      return module === undefined ? foreign("", DATA) : modules.load(module);
    },
    "importlib.module_from_spec": same,
    "pkgutil.iter_modules": (runtime, call) => listModules(runtime, call, false),
    "pkgutil.walk_packages": (runtime, call) => listModules(runtime, call, true),
  }),
);

function wrap(wrapper: Value, wrapped: Value): Value {
  for (const option of optionsOf(wrapper).filter((option) => is(option, "closure"))) {
    for (const [key, value] of is(wrapped, "closure") ? wrapped.slots : []) option.slots.set(key, value);
    if (!is(wrapped, "closure")) option.slots.set("__name__", mapOptions(wrapped, nameOf));
    option.slots.set("__wrapped__", wrapped);
  }
  return wrapper;
}

function nameOf(callable: Value): Value {
  return (is(callable, "closure") && functionAttribute(callable, "__name__")) || derived(callable, "__name__");
}

function namedTuple(fields: Value): Value {
  const names = typeof fields === "string" ? fields.split(/[\s,]+/) : itemsOf(fields).map(String);
  return native("namedtuple", (call) =>
    record(
      names,
      names.map((name, position) => argument(call, name, position) ?? foreign(name)),
    ),
  );
}

/** A tuple whose items have names too. */
function record(names: string[], items: Value[]): Value {
  const byName = names.map((name, position): [Value, Value] => [name, items[position] ?? null]);
  return struct([...items.entries(), ...byName], foreign("tuple"));
}

function partial(target: Value, call: Call): Value {
  const { args, named } = call;
  return mapOptions(target, (option) => {
    if (is(option, "closure"))
      return {
        ...option,
        slots: new Slots(option.slots),
        bound: [...(option.bound ?? []), ...args.slice(1)],
        preset: named,
      };
    return { ...derived(option, "%partial"), call: { ...call, args: args.slice(1) } };
  });
}

function copy(value: Value, changes: ReadonlyMap<string, Value> = new Map()): Value {
  return mapOptions(value, (option) => {
    if (is(option, "struct")) return { ...option, slots: new Slots([...option.slots, ...changes]) };
    return is(option, "list") ? list([...option.items]) : option;
  });
}

function getMembers(runtime: Runtime, call: Call, object: Value): Value {
  const test = argument(call, "predicate", 1);
  const passes = (member: Value): boolean => {
    if (is(test, "foreign") && test.name === "iscoroutinefunction") return is(member, "closure");
    return !test || truthOf(invokeWith(runtime.machine, test, [member], call)) !== false;
  };
  return list(
    attributesOf(runtime, object)
      .filter(([, member]) => passes(member))
      .map((entry) => tuple(...entry)),
  );
}

function importModule({ modules }: Runtime, call: Call, names: Value): Value {
  const anchor = argument(call, "package", 1);
  return mapOptions(names, (name) => {
    if (typeof name !== "string") return foreign("import_module", DATA);
    const isAnchored = typeof anchor === "string" && /^\.\w/.test(name);
    return modules.import(isAnchored ? anchor + name : name, call.scope.file);
  });
}

function packageFolder({ modules }: Runtime, { scope }: Call, name: Value): Value {
  const module = typeof name === "string" ? modules.import(name, scope.file) : name;
  return is(module, "module") ? parentOf(`/${module.scope.file}`) : foreign("", DATA);
}

function listModules({ modules: { finder }, machine }: Runtime, call: Call, isDeep: boolean): Value {
  const prefix = argument(call, "prefix", 1) ?? "";
  const found: Value[] = [];
  const pending = itemsOf(argument(call, "path", 0)).map((folder) => ({ folder, prefix }));
  for (const { folder, prefix } of pending) {
    const module = typeof folder === "string" ? finder.existing(joinPath(folder)) : undefined;
    if (module === undefined || typeof prefix !== "string") return foreign("", DATA);
    for (const child of finder.submodules(module)) {
      machine.spend();
      const isPackage = finder.submodules(`${module}/${child}`).length > 0;
      found.push(record(["module_finder", "name", "ispkg"], [null, prefix + child, isPackage]));
      if (isDeep && isPackage) pending.push({ folder: `${module}/${child}`, prefix: `${prefix}${child}.` });
    }
  }
  return list(found);
}
