import { Interpreter } from "../../engines/machine/interpreter.ts";
import { invoke } from "../../engines/machine/invoke.ts";
import type { Dialect, Machine } from "../../engines/machine/machine.ts";
import { memberOf, storedMember } from "../../engines/machine/members.ts";
import { defineAll, runModelled } from "../../engines/machine/modelled.ts";
import { Slots, struct } from "../../engines/machine/scope.ts";
import {
  argument,
  type Call,
  entriesOf,
  type Foreign,
  foreign,
  is,
  mayBeInput,
  native,
  type Place,
  type Struct,
  type Type,
  type Value,
} from "../../engines/machine/values.ts";
import type { FileTree } from "../../file-tree.ts";
import type { Collector } from "../common/collector.ts";
import { noteListedPromptsResources } from "../common/prompt-resource-values.ts";
import { misparseReporter } from "../common/sweep.ts";
import { BUILTINS } from "./builtins.ts";
import { Classes } from "./classes.ts";
import { isFromOutside } from "./external-code.ts";
import { pathAttribute } from "./files.ts";
import { LIBRARY } from "./library.ts";
import { LIST_METHODS } from "./list-handlers.ts";
import { builtinMethod } from "./methods.ts";
import type { ModuleFinder } from "./module-finder.ts";
import { Modules } from "./modules.ts";
import { callPattern } from "./patterns.ts";
import { attributesOf, functionAttribute } from "./reflection.ts";
import { callSdk, initialiseSubclass } from "./sdk.ts";
import { Servers } from "./servers.ts";
import { hasToolShape } from "./tools.ts";

/** Python as the evaluator sees it. */
export class Runtime implements Dialect {
  readonly machine: Machine = new Interpreter(this);
  readonly classes = new Classes(this.machine);
  readonly tree: FileTree;
  readonly modules: Modules;
  readonly servers: Servers;

  constructor(tree: FileTree, finder: ModuleFinder, collector: Collector) {
    this.tree = tree;
    this.modules = new Modules(tree, finder, this.machine, collector);
    this.servers = new Servers(this.machine, collector);
    this.modules.builtins.slots.set("%misparsed", misparseReporter(this.machine, collector));
    defineAll<Runtime>(this, this.modules.builtins, BUILTINS);
  }

  member(object: Value, name: string): Value | undefined {
    if (name === "__dict__" && !is(object, "foreign")) return struct(attributesOf(this, object));
    if (is(object, "module")) return this.modules.member(object, name);
    if (is(object, "closure")) return functionAttribute(object, name);
    if (is(object, "type") || (is(object, "struct") && object.type))
      return this.classes.member(object, name) ?? modelMethod(object, name);
    if (is(object, "foreign") && object.name === "%super") return this.classes.memberAbove(object, name);
    const given = is(object, "foreign") && !object.slots?.has(name) ? givenMember(object, name) : undefined;
    if (given !== undefined) return given;
    return (
      builtinMethod(this.machine, object, name) ??
      (typeof object === "string" ? pathAttribute(this, object, name) : undefined)
    );
  }

  index(object: Value, key: Value): Value | undefined {
    if (is(object, "struct") && object.makes && !is(key, "foreign") && !object.slots.has(key)) {
      object.slots.set(
        key,
        is(object.makes, "native") && object.makes.name === "dict" ? struct() : { kind: "list", items: [] },
      );
    }
    if (is(object, "foreign") && object.origin === "sys" && object.name === "modules" && typeof key === "string")
      return this.modules.import(key, "");
    const isGeneric =
      is(object, "native") ||
      (is(object, "foreign") && !object.call && /^[A-Z][a-zA-Z]*$/.test(object.name) && !/^[A-Z]+$/.test(object.name));
    if (!isGeneric) return undefined;
    const typeArguments = is(key, "list") && key.isTuple ? key.items : [key];
    return { ...(is(object, "foreign") ? object : foreign(object.name)), typeArguments };
  }

  call(callee: Foreign | Type | Struct, call: Call): Value | undefined {
    if (is(callee, "type")) return this.construct(callee, call);
    if (is(callee, "struct"))
      return storedMember(callee, "__call__") && invoke(this.machine, memberOf(this.machine, callee, "__call__"), call);
    if (callee.name === "%partial" && callee.call && callee.of) {
      const { args, named } = callee.call;
      return invoke(this.machine, callee.of, {
        ...call,
        args: [...args, ...call.args],
        named: new Map([...named, ...call.named]),
      });
    }
    if (callee.name === "__new__" && is(call.args[0], "type")) return this.classes.makeNew(call.args[0], call);
    if (callee.name === "__init__" && is(callee.of, "struct")) this.classes.fillFields(callee.of, call);
    if (callee.origin === "re") return callPattern(this.machine, callee, call);
    const builtin = callee.call ? undefined : LIBRARY.get(`${callee.origin}.${callee.name}`);
    if (builtin) return runModelled<Runtime>(this, builtin, call);
    return this.machine.tracer ? undefined : callSdk(this.servers, callee, call);
  }

  typeDefined(type: Type, call: Call): void {
    this.classes.define(type, call);
  }

  receivers: Dialect["receivers"] = (closure) => this.classes.receivers(closure);

  /** Some programs write straight into the SDK's own tables. */
  fieldWritten(table: Struct | Foreign, key: Value, at: Place): void {
    const server = this.servers.behind(table);
    if (!server) return;
    const value = table.slots?.get(key) ?? null;
    if (typeof key === "string" && LIST_METHODS.includes(key))
      this.servers.handlers.add({ server, handler: value, at, isHook: true });
    if (key === "_tool_manager" && isFromOutside(value)) server.gaps.push({ at, kind: "outside-code" });
    if (!is(table, "foreign")) return;
    if (table.name === "_tools")
      this.servers.register(server, { subject: value, settings: new Map([["name", key]]), at });
    if (table.name === "request_handlers" && is(key, "foreign") && key.name === "CallToolRequest")
      this.servers.callHandlers.push(value);
    if (table.name === "request_handlers" && is(key, "foreign") && key.name === "ListToolsRequest")
      this.servers.addHandler(server, value, at);
  }

  dictionaryBuilt(dictionary: Struct): void {
    if (hasToolShape(dictionary)) this.servers.noteLookalike(dictionary);
    this.servers.listings.note(dictionary);
    noteListedPromptsResources(this.servers.collector, dictionary);
  }

  private construct(type: Type, call: Call): Value {
    const instance = this.classes.construct(type, call);
    if (is(instance, "struct") && storedMember(type, "__init__") === undefined)
      initialiseSubclass(this.servers, instance, call);
    return instance;
  }
}

/** An attribute of a library's object that its arguments decide: a keyword, or a fact of the function that it wraps. */
function givenMember({ name: maker, call }: Foreign, name: string): Value | undefined {
  const keyword = name === "stdin" ? undefined : call?.named.get(name);
  const wrapped = call && /^(?:from_function|\w*Tool)$/.test(maker) ? argument(call, "fn", 0) : undefined;
  if (keyword || !is(wrapped, "closure")) return keyword;
  return functionAttribute(wrapped, name === "description" ? "__doc__" : name);
}

/** The methods that pydantic gives a model. */
function modelMethod(object: Struct | Type, name: string): Value | undefined {
  if (storedMember(object, name) === null) return null;
  if (is(object, "type")) {
    return name === "model_validate"
      ? native(name, ({ args: [given], at }) =>
          mayBeInput(given) ? (given ?? null) : struct(entriesOf(given), object, at),
        )
      : undefined;
  }
  if (name === "model_dump") return native(name, () => struct(object.slots));
  if (name !== "model_copy") return undefined;
  return native(name, ({ named }) => ({
    ...object,
    slots: new Slots([...object.slots, ...entriesOf(named.get("update"))]),
  }));
}
