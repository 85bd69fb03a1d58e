import { CallGraph, emptyUnit, forgetMentions, type Unit } from "../../engines/machine/call-graph.ts";
import type { FileTree } from "../../file-tree.ts";
import { folderOf } from "../../paths.ts";
import { append } from "../../text/groups.ts";
import { lineFinder } from "../../text/lines.ts";
import type { Collector } from "../common/collector.ts";
import { isSdkPath, readLayout, type SourceFile } from "./layout.ts";
import { type OutlineEntry, outline } from "./outline.ts";

const LARGEST_FILE = 1_500_000;
const WORD = /(?:\b(\w+)\.|(\.)\s{0,40})?\b([A-Za-z_]\w*)([({[]?)/g;
const LEAD = /Tools?(?:Def\w*|Spec|Info|Config|Meta\w*|WithRawSchema)?$|^New(?:MCP)?Server$/;
const HOOK = /^(?:ListToolsResult|WithToolFilter|AddOnSuccess|AddReceivingMiddleware)$/;
const OFFER = /^(?:New)?(?:Prompt|Resource(?:Template)?)$/;
const SITE = /^(?:Tool\{|New(?:Server)?Tool(?:WithRawSchema)?\(|AddTools?\()$/;

export interface Declaration extends OutlineEntry {
  file: SourceFile;
  unit: Unit;
  isRoot: boolean;
}

export interface Project {
  /** By key: `folder:Name`, or `.Name` for a method. */
  declarations: Map<string, Declaration[]>;
  graph: CallGraph;
  /** Initialisers first, then each `main`. */
  roots: Declaration[];
  folderFor(importPath: string): string | undefined;
  /** Whether the protocol is answered by hand, with no SDK. */
  answersList: boolean;
  hasProgram: boolean;
  /** Whether it also asks another server for its tools. */
  mayRelay: boolean;
  seemsServer: boolean;
}

/** Indexes the declarations of the server, and works out from names alone which are live. Null when there is no sign of one. */
export function projectFactsOf(tree: FileTree, collector: Collector): Project | null {
  const layout = readLayout(tree);
  if (!layout) return null;
  const { files, programs, folderFor } = layout;
  const words = new Map<string, string>();
  const found = files.flatMap((file) => surveyFile(tree, file, { folderFor, words }) ?? unread(file, collector));
  const declarations = new Map<string, Declaration[]>();
  for (const declaration of found)
    for (const name of declaration.names) append(declarations, keyOf(declaration, name), declaration);
  const isMain = ({ names, file, receiver }: Declaration): boolean =>
    names[0] === "main" && !receiver && programs.includes(folderOf(file.path));
  const roots = [...found.filter(({ isRoot }) => isRoot), ...found.filter(isMain)];
  const graph = graphOf(found, programs.length > 0 ? roots : found);
  forgetMentions(found.map(({ unit }) => unit));
  return {
    declarations,
    graph,
    roots,
    folderFor,
    answersList: files.some((file) => file.answersList),
    hasProgram: programs.length > 0,
    mayRelay: files.some((file) => file.asksForList),
    seemsServer: files.some((file) => file.makesServer),
  };
}

/** A method is dead, whatever its name, when nothing live mentions its type. */
function graphOf(declarations: Declaration[], roots: Declaration[]): CallGraph {
  const rootUnits = roots.map(({ unit }) => unit);
  const { live } = new CallGraph(
    declarations.map(({ unit }) => unit),
    rootUnits,
  );
  const mentioned = new Set([...live.keys()].map(({ key }) => key));
  const possible = declarations.filter(
    ({ receiver, file }) => !receiver || mentioned.has(`${folderOf(file.path)}:${receiver}`),
  );
  return new CallGraph(
    possible.map(({ unit }) => unit),
    rootUnits,
  );
}

function unread({ path }: SourceFile, collector: Collector): [] {
  collector.addUnread(path, "it is too large or too deeply nested");
  return [];
}

function keyOf({ receiver, file }: Pick<Declaration, "receiver" | "file">, name: string): string {
  return receiver ? `.${name}` : `${folderOf(file.path)}:${name}`;
}

function surveyFile(
  tree: FileTree,
  file: SourceFile,
  { folderFor, words }: { folderFor: Project["folderFor"]; words: Map<string, string> },
): Declaration[] | undefined {
  const text = tree.text(file.path);
  if (text === undefined || text.length > LARGEST_FILE) return text === undefined || /Tool/.test(text) ? undefined : [];
  const outlined = outline(text);
  const lineAt = lineFinder(text);
  const nearby = [
    folderOf(file.path),
    ...[...file.aliases].flatMap(([alias, path]) => (alias.startsWith(".") ? (folderFor(path) ?? []) : [])),
  ];
  return outlined?.declarations.map((found): Declaration => {
    const declaration = { ...structuredClone(found), file };
    const unit = emptyUnit(file.path, keyOf(declaration, declaration.names[0] ?? ""), {
      line: lineAt(found.from),
      endLine: lineAt(found.to),
    });
    const code = outlined.masked.slice(found.namesEnd, found.to);
    for (const { 1: owner, 2: dot, 3: name = "", 4: bracket, index, 0: whole } of code.matchAll(WORD)) {
      const line = lineAt(found.namesEnd + index + whole.length - 1);
      const imported = owner === undefined ? undefined : file.aliases.get(owner);
      const folder = imported === undefined ? undefined : folderFor(imported);
      const mention = { name, owner, isMember: Boolean(owner ?? dot), isImported: imported !== undefined, folder };
      for (const key of keysOf(mention, nearby)) {
        if (!words.has(key)) words.set(key, structuredClone(key));
        unit.mentions.push(words.get(key) ?? key);
        unit.mentionLines.push(line);
      }
      if (bracket && LEAD.test(name) && !(name.endsWith("Server") && !isSdkPath(imported ?? ""))) unit.leads.push(line);
      if (HOOK.test(name) || (bracket && OFFER.test(name) && isSdkPath(imported ?? ""))) unit.leads.push(line);
      if (SITE.test(name + bracket) && folder === undefined && isSdkPath(imported ?? "")) unit.sites.push(line);
    }
    for (const { index } of text
      .slice(found.from, found.to)
      .matchAll(file.answersList ? /"(?:inputSchema|tools)":/g : /"inputSchema":/g))
      unit.leads.push(lineAt(found.from + index));
    const isInitialiser = found.keyword === "var" && mayRegister(code);
    return { ...declaration, unit, isRoot: isInitialiser || (found.names[0] === "init" && !found.receiver) };
  });
}

interface Mention {
  name: string;
  /** The word before the dot. */
  owner?: string;
  isMember: boolean;
  isImported: boolean;
  /** The folder of the package that `owner` names, if it is the program's own. */
  folder?: string;
}

/** The declarations that a word may stand for. `nearby` are the folders whose names need no qualifier. */
function keysOf({ name, owner, isMember, isImported, folder }: Mention, nearby: string[]): string[] {
  if (folder !== undefined && /^[A-Z]/.test(name)) return [`${folder}:${name}`];
  // A variable often has the name of a package, so what follows an import's name may still be a method.
  if (isImported || (isMember && !owner)) return [`.${name}`];
  const locals = nearby.map((near) => `${near}:${owner ?? name}`);
  return isMember ? [`.${name}`, ...locals] : locals;
}

/** Whether a variable's initialiser counts even if nothing uses the variable. One that only makes a tool does not. */
function mayRegister(code: string): boolean {
  const onlyMakesTool =
    /^\s*=\s*func\(\) \*?\w{1,40}\.Tool \{/.test(code) && !/[rR]egist|\b[aA]dd|[tT]ools(?:\[| = )/.test(code);
  return !onlyMakesTool && /^[^=]{0,80}=\s*[\w.]{0,80}(?:Regist|regist|Add|add|func\()/.test(code);
}
