import { type Gap, unreadFile } from "../../../model/gap.ts";
import type { SourceLocation } from "../../../model/tool.ts";
import type { FileTree } from "../../file-tree.ts";
import { append } from "../../text/groups.ts";
import { lineFinder } from "../../text/lines.ts";
import { type Body, calleeName, type Use } from "./syntax/body.ts";
import { codeOf, type Declaration, hasModifier, isAbstract, type SourceFile } from "./syntax/declaration.ts";
import type { Grammar } from "./syntax/grammar.ts";
import { Unreadable } from "./syntax/lexer.ts";
import { ExpressionBody, readBody } from "./syntax/read-body.ts";
import { readDeclarations } from "./syntax/read-declarations.ts";
import { giveTargetTypes, TARGET_TYPED } from "./syntax/target-types.ts";

/** Source text and declarations are held together, and must fit in a Worker. */
const MOST_SOURCE = 10_000_000;
const LARGEST_FILE = 1_000_000;
const MOST_HELD_CODE = 1_500_000;
const MOST_STEPS = 3_000_000;
const CONCERNS_TOOLS = /mcp|modelcontextprotocol|input_?schema|[@[]tool\b/i;

/** Thrown when the budget for a whole program is spent. */
export class BudgetExceeded extends Error {}

/** A use, with the declaration whose code holds it. */
export interface Site extends Use {
  holder: Declaration;
  body: Body;
}

/** The declarations of a program, by name. */
export class Project {
  readonly files: SourceFile[] = [];
  readonly declarations: Declaration[] = [];
  readonly gaps: Gap[] = [];
  readonly tree: FileTree;
  #stepsLeft = MOST_STEPS;
  #stepsAside = MOST_STEPS;
  readonly #byName = new Map<string, Declaration[]>();
  readonly #sites = new Map<string, Site[]>();
  readonly #bodies = new Map<Declaration, Body>();
  #heldCode = 0;

  constructor(tree: FileTree, sources: { path: string; grammar: Grammar }[]) {
    this.tree = tree;
    const ranked = sources.map((source) => ({ ...source, matters: CONCERNS_TOOLS.test(tree.text(source.path) ?? "") }));
    let room = MOST_SOURCE;
    for (const { path, grammar, matters } of ranked.sort(
      (left, right) => Number(right.matters) - Number(left.matters),
    )) {
      const text = tree.text(path) ?? "";
      const fits = text.length <= Math.min(room, LARGEST_FILE);
      if (fits) room -= text.length;
      const isRead = fits && this.#add({ path, text, grammar, lineOf: lineFinder(text) });
      if (!isRead && matters)
        this.gaps.push(
          fits ? { kind: "unparsed", location: { file: path } } : unreadFile(path, "there is too much source"),
        );
    }
  }

  /** Charges work to the whole program, so that no source can hold up a scan. */
  spend(steps: number): void {
    this.#stepsLeft -= steps;
    if (this.#stepsLeft < 0) throw new BudgetExceeded();
  }

  /** Does work on a budget of its own, so that following handlers never cuts the list of tools short. */
  aside<Result>(work: () => Result): Result {
    const left = this.#stepsLeft;
    this.#stepsLeft = this.#stepsAside;
    try {
      return work();
    } finally {
      this.#stepsAside = this.#stepsLeft;
      this.#stepsLeft = left;
    }
  }

  /** Declarations of a name. Those in the file that asks hide all others. */
  named(name: string, kind: Declaration["kind"], from?: SourceFile): Declaration[] {
    const all = (this.#byName.get(name) ?? []).filter((each) => each.kind === kind);
    this.spend((this.#byName.get(name)?.length ?? 0) / 8);
    const near = all.filter(({ file }) => file === from);
    return near.length > 0 ? near : all;
  }

  /** The program's own type of a name. A base class called `Tool`, or an `impl` for the SDK's, is not what `Tool(…)` makes. */
  typeNamed(name: string, from: SourceFile): Declaration | undefined {
    const isOwn = (type: Declaration): boolean =>
      !hasModifier(type, "impl") && !(name === "Tool" && (isAbstract(type) || hasModifier(type, "enum", "annotation")));
    return this.named(name, "type", from).find(isOwn) ?? this.named(name, "type").find(isOwn);
  }

  /** A type in all its parts, followed by what it extends, as far as that is declared here. */
  lineage(type: Declaration): Declaration[] {
    const parts = this.named(type.name, "type");
    const isAmbiguous = parts.filter((part) => !hasModifier(part, "impl", "partial")).length > 1;
    const lineage = new Set([type, ...parts.filter(({ file }) => !isAmbiguous || file === type.file)]);
    for (const { bases, file } of lineage) {
      for (const base of bases.flatMap(({ name }) => this.named(name, "type", file))) lineage.add(base);
    }
    return [...lineage];
  }

  /** The members of a type or variant, inherited ones last. */
  membersOf(type: Declaration): Declaration[] {
    const types = type.kind === "variant" && type.owner ? [type, ...this.lineage(type.owner)] : this.lineage(type);
    const members = types.flatMap((each) => each.members);
    this.spend(members.length / 32);
    return members;
  }

  /** The concrete types that extend or implement something which passes the test. */
  subtypes(isBase: (base: { name: string }) => boolean): Declaration[] {
    this.spend(this.declarations.length / 8);
    const derived = this.declarations.filter(
      (each) => each.kind === "type" && each.bases.length > 0 && !isAbstract(each),
    );
    return derived.filter((type) => this.lineage(type).some(({ bases }) => bases.some(isBase)));
  }

  variants(name: string): Declaration[] {
    return this.named(name, "type").flatMap(({ members }) => members.filter(({ kind }) => kind === "variant"));
  }

  /** The calls of a function, or the constructions of a type, going by name. */
  sitesOf(name: string): Site[] {
    const known =
      this.#sites.get(name) ??
      [...this.sitesIn((code) => code.includes(name))].filter((site) => calleeName(site.expression) === name);
    this.#sites.set(name, known);
    return known;
  }

  /** Every use in the code that passes a cheap test of its text. */
  *sitesIn(isWanted: (code: string, holder: Declaration) => boolean): Generator<Site> {
    this.spend(this.declarations.length / 8);
    for (const holder of this.declarations) {
      if (!holder.code || !isWanted(codeOf(holder), holder)) continue;
      const body = this.bodyOf(holder);
      for (const use of body.uses) yield { ...use, holder, body };
    }
  }

  bodyOf(declaration: Declaration): Body {
    const { file, code } = declaration;
    const held = this.#bodies.get(declaration);
    if (held || !code) return held ?? new ExpressionBody(file);
    if (this.#heldCode > MOST_HELD_CODE) {
      this.#bodies.clear();
      this.#heldCode = 0;
    }
    const body = attempt(() => readBody(file, code));
    if (!body) this.gaps.push({ kind: "unparsed", location: { file: file.path, line: file.lineOf(code.start) } });
    if (body && TARGET_TYPED.test(codeOf(declaration)))
      giveTargetTypes(declaration, body, (name, kind) => this.named(name, kind, file));
    this.#bodies.set(declaration, body ?? new ExpressionBody(file));
    this.#heldCode += code.end - code.start;
    this.spend((code.end - code.start) / 32);
    return body ?? new ExpressionBody(file);
  }

  #add(file: SourceFile): boolean {
    const pending = attempt(() => readDeclarations(file));
    if (!pending) return false;
    this.files.push(file);
    for (const declaration of pending) {
      for (const member of declaration.members) pending.push(member);
      this.declarations.push(declaration);
      append(this.#byName, declaration.name, declaration);
    }
    return true;
  }
}

export function placeOfSite({ holder, expression }: Site): SourceLocation {
  return { file: holder.file.path, line: expression.line };
}

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable || error instanceof RangeError) return undefined;
    throw error;
  }
}
