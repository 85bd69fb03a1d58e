import { CallGraph, forgetMentions } from "../../engines/machine/call-graph.ts";
import type { FileTree } from "../../file-tree.ts";
import { baseName, folderOf, isSideFile } from "../../paths.ts";
import type { Collector } from "../common/collector.ts";
import { MAKES_SERVER, type ModuleFacts, mentionsProtocol, moduleFactsOf } from "./module-facts.ts";
import { ModuleFinder } from "./module-finder.ts";

const ENTRY_POINT = /^[ \t]*["']?[\w.-]+["']?[ \t]*=[ \t]*["']?([\w.]+):([\w.]+)|["'][\w.-]+ ?= ?([\w.]+):([\w.]+)/gm;
const MANIFEST = /^(?:pyproject\.toml|setup\.(?:py|cfg)|[^/]+\.(?:dist|egg)-info\/entry_points\.txt)$/;
const AUXILIARY =
  /(?:^|\/)(?:scripts?|docs?|build|\.\w+|venv|site-packages|node_modules|templates?|notebooks?|cookbooks?)\/|^setup\.py$/;
const SERVES_ALONE = [MAKES_SERVER, /^[ \t]{0,16}@[\w.]{1,80}\.(?:tool|list_tools)\b/m, /^if __name__\b/m];

export interface Project {
  finder: ModuleFinder;
  /** The modules to evaluate, entry points first. */
  paths: string[];
  graph: CallGraph;
  seemsServer: boolean;
  /** Where the protocol is answered by hand, with no SDK. */
  answersList: boolean;
}

/** Works out, from names alone, which code belongs to the server. Null when there is no sign of one. */
export function projectFactsOf(tree: FileTree, collector: Collector): Project | null {
  const sources = tree.paths.filter((path) => path.endsWith(".py"));
  const candidates = sources.filter((path) => !isSideFile(path));
  if (!candidates.some((path) => mentionsProtocol(tree.text(path) ?? ""))) return null;
  const finder = new ModuleFinder(sources);
  const modules = new Map<string, ModuleFacts | null>();
  const factsOf = (path: string): ModuleFacts[] => {
    if (!modules.has(path)) modules.set(path, moduleFactsOf(tree, path, finder));
    return [modules.get(path) ?? []].flat();
  };
  const entries = entryPoints(tree, finder);
  const own = withoutSubprojects(tree, candidates);
  const paths = withLaunchers(choosePaths(entries.paths, own, factsOf), own, factsOf);
  for (const file of serversLeftOut(tree, own, paths)) collector.addGap({ file }, "other-server");
  const chosen = paths.flatMap(factsOf);
  const unread = paths.filter((path) => modules.get(path) === null);
  const seemsServer =
    chosen.some(({ makesServer }) => makesServer) || unread.some((path) => MAKES_SERVER.test(tree.text(path) ?? ""));
  for (const path of unread) collector.addUnread(path, "it is too large or too deeply nested");
  const graph = graphOf(chosen, entries.functions);
  forgetMentions(chosen.flatMap(({ units }) => units));
  return { finder, paths, graph, seemsServer, answersList: chosen.some(({ answersList }) => answersList) };
}

/** Under a project that has a manifest, a folder with one of its own is another package. */
function withoutSubprojects(tree: FileTree, paths: string[]): string[] {
  const folders = tree.paths
    .filter((path) => /\/(?:pyproject\.toml|setup\.py)$/.test(path))
    .map((path) => `${folderOf(path)}/`);
  const own = paths.filter((path) => !folders.some((folder) => path.startsWith(folder)));
  const mayServe = (path: string): boolean => !AUXILIARY.test(path) && mentionsProtocol(tree.text(path) ?? "");
  return tree.has("pyproject.toml") && own.some(mayServe) ? own : paths;
}

function entryPoints(tree: FileTree, finder: ModuleFinder): { paths: string[]; functions: Set<string> } {
  const declared = tree.paths
    .filter((path) => MANIFEST.test(path))
    .flatMap((path) => [...(tree.text(path) ?? "").matchAll(ENTRY_POINT)]);
  return {
    paths: declared.flatMap((match) => finder.filesOnTheWay(match[1] ?? match[3] ?? "", "")),
    functions: new Set(declared.flatMap((match) => (match[2] ?? match[4] ?? "").split("."))),
  };
}

/** What the declared commands import. Failing those, what the programs do, and failing those, all the rest. */
function choosePaths(declared: string[], candidates: string[], factsOf: (path: string) => ModuleFacts[]): string[] {
  const central = candidates.filter((path) => !AUXILIARY.test(path));
  const starts = [
    () => [...declared, ...central.filter((path) => declared.length > 0 && baseName(path) === "__main__.py")],
    () => central.filter((path) => factsOf(path).some(({ isProgram, makesServer }) => isProgram || makesServer)),
    () => candidates.filter((path) => factsOf(path).some(({ makesServer }) => makesServer)),
  ];
  for (const start of starts) {
    const reached = importedBy(start(), factsOf);
    const facts = reached.flatMap(factsOf);
    if (!facts.some(({ makesServer }) => makesServer)) continue;
    // A server that is given no tools by what it imports has them loaded by something else.
    const isBare = !facts.some(({ registers }) => registers);
    if (!isBare && !facts.some(({ reflects }) => reflects)) return reached;
    const loadable = central.filter((path) => factsOf(path).every(mayBePlugin));
    return importedBy([...reached, ...loadable], factsOf);
  }
  return central;
}

/** A script at the root that imports the server, and more modules of tools besides, is another way to start it. */
function withLaunchers(chosen: string[], candidates: string[], factsOf: (path: string) => ModuleFacts[]): string[] {
  const read = new Set(chosen);
  const holdsServer = (path: string): boolean => read.has(path) && factsOf(path).some(({ makesServer }) => makesServer);
  const addsTools = (path: string): boolean =>
    !read.has(path) && factsOf(path).some(({ registers, makesServer }) => registers && !makesServer);
  const launchers = candidates
    .filter((path) => folderOf(path) === "" && !read.has(path) && !AUXILIARY.test(path))
    .filter((path) => factsOf(path).some(({ imports }) => imports.some(holdsServer) && imports.some(addsTools)));
  return importedBy([...chosen, ...launchers], factsOf);
}

/** Other programs that serve tools of their own, as `python -m package.other` would. */
function serversLeftOut(tree: FileTree, candidates: string[], chosen: string[]): string[] {
  const read = new Set(chosen);

  return candidates.filter((path) => {
    const text = !read.has(path) && !AUXILIARY.test(path) && !/mock|fake/.test(path) ? tree.text(path) : undefined;
    return text !== undefined && mentionsProtocol(text) && SERVES_ALONE.every((sign) => sign.test(text));
  });
}

function mayBePlugin({ isProgram, makesServer, units }: ModuleFacts): boolean {
  return !isProgram || (!makesServer && units.some(({ leads }) => leads.length > 0));
}

function importedBy(start: string[], factsOf: (path: string) => ModuleFacts[]): string[] {
  const reached = new Set(start);
  for (const path of reached)
    for (const imported of factsOf(path).flatMap(({ imports }) => imports)) reached.add(imported);
  return [...reached];
}

function graphOf(modules: ModuleFacts[], entryFunctions: Set<string>): CallGraph {
  const units = modules.flatMap((module) => module.units);
  const roots = [...modules.flatMap((module) => module.roots), ...units.filter(({ key }) => entryFunctions.has(key))];
  const graph = new CallGraph(units, roots);
  const registers = [...graph.live.keys()].some(({ sites, leads }) => sites.length > 0 || leads.length > 1);
  // Where functions are found by reflection, or left for others to call, none can be called dead.
  return registers && !modules.some(({ reflects }) => reflects) ? graph : new CallGraph(units, [...roots, ...units]);
}
