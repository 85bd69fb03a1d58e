import { Interpreter } from "../../engines/machine/interpreter.ts";
import type { Dialect, Machine } from "../../engines/machine/machine.ts";
import { defineAll, runModelled } from "../../engines/machine/modelled.ts";
import { concatenate } from "../../engines/machine/operators.ts";
import type { Scope } from "../../engines/machine/scope.ts";
import type { Field, RecordExpression } from "../../engines/machine/syntax.ts";
import {
  type Call,
  type Closure,
  derived,
  type Foreign,
  is,
  native,
  type Place,
  type Struct,
  type Type,
  type Value,
} from "../../engines/machine/values.ts";
import type { FileTree } from "../../file-tree.ts";
import type { Collector } from "../common/collector.ts";
import { misparseReporter } from "../common/sweep.ts";
import { BUILTINS, instantiate, LIBRARY, PASSES_THROUGH, writeTo } from "./library.ts";
import { ListHooks } from "./list-hooks.ts";
import { Packages } from "./packages.ts";
import type { Project } from "./project.ts";
import { callSdk } from "./sdk.ts";
import { Server } from "./server.ts";
import { Types } from "./types.ts";

/** Go as the evaluator sees it. */
export class Runtime implements Dialect {
  readonly hasBlockScopes = true;
  readonly machine: Machine = new Interpreter(this);
  readonly tree: FileTree;
  readonly packages: Packages;
  readonly types: Types;
  readonly server: Server;
  readonly hooks = new ListHooks(this);

  constructor(tree: FileTree, project: Project, collector: Collector) {
    this.tree = tree;
    this.packages = new Packages(tree, project, this.machine);
    this.server = new Server(this, collector);
    this.types = new Types(this.machine, this.packages, (value, scope) => this.server.built(value, scope));
    this.packages.builtins.slots.set("%misparsed", misparseReporter(this.machine, collector));
    defineAll<Runtime>(this, this.packages.builtins, BUILTINS);
  }

  member(object: Value, name: string): Value | undefined {
    if (is(object, "module") || is(object, "foreign") || object === null) return undefined;
    if (!is(object, "struct"))
      return this.types.looseMethod(object, name) ?? (name === "String" ? native(name, () => object) : undefined);
    if (object.slots.has("%text"))
      return native(name, ({ args }) => writeTo(object, name.startsWith("Write") ? concatenate(args) : ""));
    const found = this.types.member(object, name);
    if (found !== undefined) return found;
    if (!object.type) return this.types.looseMethod(object, name);
    return is(object.type, "foreign") && object.type.origin === "sync" ? derived(object.type, name) : undefined;
  }

  /** The grammar cannot tell `f[T]` from `table[key]`. */
  index(object: Value, key: Value): Value | undefined {
    return is(object, "closure") || (is(object, "foreign") && is(key, "type")) ? instantiate(object, [key]) : undefined;
  }

  call(callee: Foreign | Type | Struct, call: Call): Value | undefined {
    if (!is(callee, "foreign")) return call.args[0];
    const builtin = LIBRARY.get(`${callee.origin}.${callee.name}`);
    if (builtin) return runModelled<Runtime>(this, builtin, call);
    const isFunctionOfPackage = is(callee.of, "foreign") && !callee.of.of && !callee.origin.startsWith("%");
    return isFunctionOfPackage && PASSES_THROUGH.test(callee.name) ? call.args[0] : callSdk(this, callee, call);
  }

  compose(expression: RecordExpression, scope: Scope): Value {
    return this.types.compose(expression, scope);
  }

  receivers(closure: Closure): Value[] | undefined {
    return this.types.receivers(closure);
  }

  unknownArgument(parameter: Field, scope: Scope): Value | undefined {
    return this.types.candidates(parameter, scope);
  }

  fieldWritten(object: Struct | Foreign, key: Value, at: Place): void {
    if (key === "Name" && is(object, "struct")) this.server.renamed(object, at);
    if (is(object, "struct") && !object.type) this.server.noteHandler(key, object.slots.get(key));
    if (is(object, "struct")) this.hooks.noteFields(object, at);
  }
}
