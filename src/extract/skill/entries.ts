import { asObject, type JsonObject } from "../../model/json.ts";
import { INSTRUCTION_FILE, PLUGIN_LAYOUT, pathsInManifest, SKILL_MANIFEST } from "../../model/plugin-layout.ts";
import { type FileTree, withoutFiles } from "../file-tree.ts";
import { baseName, folderOf, isSideFile, joinPath } from "../paths.ts";
import { PLACEHOLDER, pathsNamedIn } from "./named-paths.ts";
import { parseSettings } from "./settings-file.ts";

const OTHERS_CODE = /(?:^|\/)(?:node_modules|vendor|third[-_]party|site-packages)\/|^\.\.\//;
const IN_CLIENT_FOLDER = /(?:^|\/)\.[^/]+\/(?:skills?|commands?|prompts|agents?|workflows)\//;
const PROSE = /\.(?:mdx?|markdown|txt)$/i;

/**
 * The files that a client loads by itself once this is installed: manifests of skills, and a plugin's commands, agents
 * and hooks. Those in folders such as `.claude/skills` are for people who work on it, and count only with `ofProject`.
 */
export function entriesIn(tree: FileTree, ofProject = false): string[] {
  const own = tree.paths.filter((path) => !OTHERS_CODE.test(path));
  const isOffered = (path: string): boolean => !isSideFile(folderOf(path)) && !IN_CLIENT_FOLDER.test(path);
  // A reference is often called `skills.md`, so further in only the usual spellings count.
  const isManifest = (path: string): boolean =>
    SKILL_MANIFEST.test(path) || /\/(?:prx-)?skill\.(?:md|toml)$/i.test(path);
  const skills = own.filter((path) => isManifest(path) && isOffered(path));
  const inProject = own.filter(
    (path) => ofProject && IN_CLIENT_FOLDER.test(path) && (isManifest(path) || INSTRUCTION_FILE.test(path)),
  );
  const plugins = pluginsIn(tree, ofProject).flatMap((plugin) => partsOf(plugin, own, isManifest));
  return [...new Set([...skills, ...plugins, ...inProject])];
}

export interface PluginInTree {
  root: string;
  /** Absent for a folder that is only laid out as a plugin. */
  file?: string;
  manifest: JsonObject;
}

/** One for each manifest, since a plugin may have one for each client, and a marketplace holds many plugins. */
export function pluginsIn(tree: FileTree, mayLackManifest = false): PluginInTree[] {
  const plugins = tree.paths.flatMap((file): PluginInTree[] => {
    const name = PLUGIN_LAYOUT.manifests.find((each) => `/${file}`.endsWith(`/${each}`));
    if (!name || OTHERS_CODE.test(file) || isSideFile(file)) return [];
    const root = file.slice(0, -name.length);
    const manifest = asObject(parseSettings(tree.text(file)));
    // Many kinds of program have a plugin.json.
    const isAgents = name !== "plugin.json" || hasComponents(tree, root) || "mcpServers" in manifest;
    return isAgents ? [{ root, file, manifest }] : [];
  });
  const isBare = mayLackManifest && plugins.length === 0 && hasComponents(tree, "");
  return isBare ? [{ root: "", manifest: {} }] : plugins;
}

/** The paths in the tree that a field of a plugin's manifest names, after the usual ones. */
export function placesOf({ root, manifest }: PluginInTree, field: string, usual: readonly string[]): string[] {
  return [...usual, ...pathsInManifest(manifest, field)].flatMap((path) => joinPath(root, path) ?? []);
}

/**
 * The part of a larger tree that an agent is led to from the entries: the skills' own folders, and all that they name.
 * A skill at the root shares its folder with a program, whose code and tests count only where they are named.
 */
export function reachedFrom(tree: FileTree, entries: string[]): FileTree {
  const skills = entries.filter((path) => SKILL_MANIFEST.test(baseName(path))).map(folderOf);
  const folders = filesByFolder(tree);
  const reached = new Set([...entries, ...skills.flatMap((folder) => (folder && folders.get(folder)) || [])]);
  const roots = ["", ...new Set(pluginsIn(tree).map(({ root }) => root))];
  for (const path of reached) {
    const bases = [folderOf(path), ...roots.filter((root) => path.startsWith(root))];
    for (const named of pathsNamedIn(tree.text(path) ?? "")) {
      for (const target of bases.map((base) => joinPath(base, named.replace(PLACEHOLDER, "")) ?? "")) {
        if (tree.has(target)) reached.add(target);
        else if (entries.includes(path)) for (const file of namedWith(target, folders)) reached.add(file);
      }
    }
  }
  const isAtHand = (path: string): boolean =>
    path.startsWith("../") || (skills.includes("") && PROSE.test(path) && !isSideFile(path) && !OTHERS_CODE.test(path));
  return withoutFiles(tree, (path) => !reached.has(path) && !isAtHand(path));
}

/** To name a source folder is not to name its tests' code and data, where projects keep sample attacks. */
function namedWith(folder: string, folders: Map<string, string[]>): string[] {
  return (folders.get(folder) ?? []).filter((file) => PROSE.test(file) || !isSideFile(file.slice(folder.length)));
}

function partsOf(plugin: PluginInTree, paths: string[], isManifest: (path: string) => boolean): string[] {
  const under = (field: string, usual: readonly string[]): string[] => {
    const places = placesOf(plugin, field, usual);
    return paths.filter((path) => places.some((place) => place === "" || `${path}/`.startsWith(`${place}/`)));
  };
  const instructions = Object.entries(PLUGIN_LAYOUT.instructions).flatMap(([field, usual]) => under(field, usual));
  const settings = [...under("hooks", PLUGIN_LAYOUT.hooks), ...under("mcpServers", PLUGIN_LAYOUT.servers)];
  return [
    ...(plugin.file ? [plugin.file] : []),
    ...under("skills", ["skills"]).filter(isManifest),
    ...instructions.filter((path) => INSTRUCTION_FILE.test(path)),
    ...settings.filter((path) => path.endsWith(".json")),
  ];
}

function hasComponents(tree: FileTree, root: string): boolean {
  const component = /^(?:skills\/.*skill\.md|(?:commands|agents)\/.*\.md|hooks\/hooks\.json|mcp\.json)$/i;
  return tree.paths.some((path) => path.startsWith(root) && component.test(path.slice(root.length)));
}

function filesByFolder(tree: FileTree): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const path of tree.paths) {
    for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) {
      const files = folders.get(folder) ?? [];
      files.push(path);
      folders.set(folder, files);
    }
  }
  return folders;
}
