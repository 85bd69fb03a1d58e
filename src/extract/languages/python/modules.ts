import { runBody } from "../../engines/machine/execute.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { Scope } from "../../engines/machine/scope.ts";
import type { Statement } from "../../engines/machine/syntax.ts";
import {
  type Closure,
  derived,
  type Foreign,
  foreign,
  is,
  list,
  type Module,
  type Value,
} from "../../engines/machine/values.ts";
import type { FileTree } from "../../file-tree.ts";
import { folderOf, joinPath } from "../../paths.ts";
import type { Collector } from "../common/collector.ts";
import { lowerBlock } from "./lower.ts";
import { sourceOf } from "./module-facts.ts";
import type { ModuleFinder } from "./module-finder.ts";
import { standInForOwnFramework } from "./own-framework.ts";

const WHOLE_FILE = { line: 1, endLine: Infinity };

/** Evaluates each module once, when it is first imported. */
export class Modules {
  readonly builtins = new Scope("");
  /** The `if __name__ == "__main__"` blocks, which wait until every module has been loaded. */
  readonly programs: Closure[] = [];
  readonly finder: ModuleFinder;
  private readonly loaded = new Map<string, Module>();
  private readonly packages = new Map<string, Foreign>();
  private readonly tree: FileTree;
  private readonly machine: Machine;
  private readonly collector: Collector;

  constructor(tree: FileTree, finder: ModuleFinder, machine: Machine, collector: Collector) {
    this.collector = collector;
    this.tree = tree;
    this.finder = finder;
    this.machine = machine;
  }

  import(name: string, from: string): Value {
    const module = this.finder.find(name, from) ?? this.finder.byFullName(name);
    if (module !== undefined) return this.load(module);
    const [first = "", ...rest] = name.split(".");
    if (first === "" && /^\.\.|tool|plugin/i.test(name) && this.machine.matters(from, WHOLE_FILE))
      this.collector.addGap({ file: from }, "missing-import", name);
    const root = this.packages.get(first) ?? foreign(first, first || "a missing module");
    this.packages.set(first, root);
    return rest.reduce<Value>(derived, root);
  }

  load(name: string): Module {
    if (name !== "" && !this.loaded.has(name) && this.finder.fileOf(folderOf(name))) this.load(folderOf(name));
    const known = this.loaded.get(name);
    if (known) return known;
    const file = this.finder.fileOf(name);
    const scope = new Scope(file ?? `${name}/__init__.py`, this.builtins);
    const module: Module = { kind: "module", name, scope };
    this.loaded.set(name, module);
    const dotted = name.replaceAll("/", ".");
    scope.slots
      .set("__name__", dotted)
      .set("__file__", `/${scope.file}`)
      .set("__path__", list([`/${name}`]));
    scope.slots.set("__package__", folderOf(scope.file).replaceAll("/", "."));
    if (file) this.run(file, scope);
    return module;
  }

  member(module: Module, name: string): Value | undefined {
    const own = module.scope.slots.get(name);
    if (own !== undefined) return own;
    const inner = this.finder.existing(joinPath(module.name, name));
    if (inner !== undefined) return this.load(inner);
    return this.fromOutside(module.scope, name);
  }

  /** All that the modules which were loaded define. */
  definitions(): [Value, Value][] {
    return [...this.loaded.values()].flatMap(({ scope }) => [...scope.slots]);
  }

  /** `from module import *`. */
  importAll(module: Value, scope: Scope): void {
    if (is(module, "foreign")) {
      scope.slots.set("%star", module);
      scope.resolve = (name) => (this.builtins.own(name) === undefined ? this.fromOutside(scope, name) : undefined);
    }
    if (!is(module, "module")) return;
    this.machine.spend(module.scope.slots.size);
    for (const [name, value] of module.scope.slots) if (!String(name).startsWith("_")) scope.slots.set(name, value);
    const exported = module.scope.slots.get("__all__");
    for (const name of is(exported, "list") ? exported.items : []) {
      if (typeof name === "string") scope.slots.set(name, this.member(module, name) ?? foreign(name));
    }
  }

  private run(file: string, scope: Scope): void {
    const { machine, tree } = this;
    machine.detached(() => {
      machine.spendOnParsing((tree.size(file) ?? 0) >> 3);
      runBody(machine, this.lower(file), scope);
    });
    standInForOwnFramework(sourceOf(tree, file) ?? "", scope, this.collector);
  }

  /** A module that is too large to hold, such as one of generated models, does not stop those that import it. */
  private lower(file: string): Statement[] {
    try {
      return lowerBlock(() => sourceOf(this.tree, file) ?? "");
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      if (this.machine.matters(file, WHOLE_FILE))
        this.collector.addUnread(file, "it is too large or too deeply nested");
      return [];
    }
  }

  private fromOutside(scope: Scope, name: string): Value | undefined {
    const star = scope.slots.get("%star");
    return star === undefined ? undefined : derived(star, name);
  }
}
