import { runBody } from "../../engines/machine/execute.ts";
import type { Machine } from "../../engines/machine/machine.ts";
import { Scope, struct } from "../../engines/machine/scope.ts";
import {
  type Closure,
  derived,
  either,
  foreign,
  is,
  type Module,
  type Type,
  type Value,
} from "../../engines/machine/values.ts";
import type { FileTree } from "../../file-tree.ts";
import { baseName, folderOf, joinPath } from "../../paths.ts";
import type { SourceFile } from "./layout.ts";
import { lowerDeclaration } from "./lower.ts";
import type { Declaration, Project } from "./project.ts";

const EMBED = /\/\/go:embed[ \t]+"?([^\s"]+)[^\n]{0,300}\s+(?:var\s+)?$/;

/** Parses and evaluates each top-level declaration when it is first needed. */
export class Packages {
  readonly builtins = new Scope("");
  private readonly modules = new Map<string, Module>();
  private readonly fileScopes = new Map<SourceFile, Scope>();
  private readonly declared = new Map<Declaration, Scope>();
  private lastRead = { path: "", text: "" };
  private readonly tree: FileTree;
  private readonly project: Project;
  private readonly machine: Machine;

  constructor(tree: FileTree, project: Project, machine: Machine) {
    this.tree = tree;
    this.project = project;
    this.machine = machine;
  }

  valueOf(declaration: Declaration, name = declaration.names[0] ?? ""): Value {
    // A method's name is no variable, and must not hide a package or a function that is called the same.
    const value = this.bindings(declaration).slots.get(declaration.receiver ? `.${name}` : name);
    return value === undefined ? foreign(name) : value;
  }

  /** The type of a package's variable that is declared without a value. */
  declaredType(name: string, file: string): Value | undefined {
    const [declaration] = this.project.declarations.get(`${folderOf(file)}:${name}`) ?? [];
    return declaration && this.bindings(declaration).slots.get("%declared");
  }

  method(type: Type, name: string): Closure | undefined {
    const folder = folderOf(type.scope.file);
    const found = this.methodsNamed(name).find(
      ({ receiver, file }) => receiver === type.name && folderOf(file.path) === folder,
    );
    const method = found && this.valueOf(found);
    return is(method, "closure") ? method : undefined;
  }

  methodsNamed(name: string): Declaration[] {
    const methods = this.project.declarations.get(`.${name}`) ?? [];
    this.machine.spend(methods.length >> 3);
    return methods;
  }

  receiverOf({ file, receiver = "" }: Declaration): Value | undefined {
    return this.module(folderOf(file.path)).scope.own(receiver);
  }

  private bindings(declaration: Declaration): Scope {
    const known = this.declared.get(declaration);
    if (known) return known;
    const {
      file,
      keyword,
      from,
      to,
      unit,
      iota,
      names: [name = ""],
    } = declaration;
    const holder = this.fileScope(file).child();
    this.declared.set(declaration, holder);
    if (this.lastRead.path !== file.path) this.lastRead = { path: file.path, text: this.tree.text(file.path) ?? "" };
    const { text } = this.lastRead;
    const embedded = keyword === "var" ? EMBED.exec(text.slice(Math.max(from - 400, 0), from))?.[1] : undefined;
    const written = iota ? name + text.slice(iota.from, iota.to) : text.slice(from, to);
    const code = structuredClone(keyword === "func" ? written : `${keyword} ${written}`);
    if (embedded) {
      holder.slots.set(name, this.embedded(folderOf(file.path), embedded, /\bembed\.FS\b/.test(code)));
      return holder;
    }
    if (iota) holder.slots.set("iota", iota.value);
    this.machine.detached(() => {
      this.machine.spendOnParsing(code.length >> 1);
      runBody(this.machine, lowerDeclaration(code, unit.line), holder);
    });
    // A member of an enumeration keeps its type, whose `String` method tells it from another's of the same number.
    const type = iota && holder.lookup(/^const \w+\s+(\w+)/.exec(code)?.[1] ?? "");
    if (is(type, "type")) holder.slots.set(name, struct([["_value_", holder.slots.get(name) ?? null]], type));
    return holder;
  }

  private embedded(folder: string, path: string, isFolder: boolean): Value {
    if (isFolder) return { ...foreign("FS", "embed"), of: folder };
    return this.tree.text(joinPath(folder, path) ?? "") ?? foreign("", "embed");
  }

  private module(folder: string): Module {
    const known = this.modules.get(folder);
    if (known) return known;
    const scope = new Scope(folder, this.builtins);
    // Files for different platforms or build tags may each declare the name.
    scope.resolve = (name) => {
      const values = this.project.declarations
        .get(`${folder}:${name}`)
        ?.map((declaration) => this.valueOf(declaration, name));
      return values && either(values);
    };
    const module: Module = { kind: "module", name: folder, scope };
    this.modules.set(folder, module);
    return module;
  }

  private fileScope(file: SourceFile): Scope {
    const known = this.fileScopes.get(file);
    if (known) return known;
    const outer = this.module(folderOf(file.path)).scope;
    const scope = new Scope(file.path, outer);
    const merged = [...file.aliases].filter(([alias]) => alias.startsWith(".")).map(([, path]) => this.import(path));
    scope.resolve = (name) => {
      const path = file.aliases.get(name);
      if (path !== undefined) return this.import(path);
      if (merged.length === 0 || !/^[A-Z]/.test(name) || outer.own(name) !== undefined) return undefined;
      const own = merged
        .map((module) => (is(module, "module") ? module.scope.own(name) : undefined))
        .find((value) => value !== undefined);
      return (
        own ??
        derived(
          merged.find((module) => is(module, "foreign")),
          name,
        )
      );
    };
    this.fileScopes.set(file, scope);
    return scope;
  }

  private import(path: string): Value {
    const folder = this.project.folderFor(path);
    return folder === undefined ? foreign(baseName(path), path) : this.module(folder);
  }
}
