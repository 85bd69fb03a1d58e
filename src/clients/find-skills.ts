import { isObject } from "../model/json.ts";
import { INSTRUCTION_FILE, PLUGIN_LAYOUT } from "../model/plugin-layout.ts";
import type { Client, Scope, SkillFolder } from "./client.ts";
import { folders } from "./definition-helpers.ts";
import type { Files } from "./files.ts";
import { CLIENTS } from "./list.ts";
import { nestedFolders } from "./nested-folders.ts";
import { componentPaths, type Plugin } from "./plugins/plugin.ts";

/** A skill, or anything else that a client loads as one: a command, a prompt, an agent, a plugin's hooks. */
export interface InstalledSkill {
  name: string;
  /** The skill's folder, or the one file that it consists of. */
  path: string;
  /** Its manifest, or that one file. */
  file: string;
  scope: Scope;
  /** Every client that loads it. Clients share folders, and installers link one copy into several. */
  clients: Client[];
}

type Found = Omit<InstalledSkill, "clients">;

const NEVER_SEARCHED = /[\\/](?:\.git|node_modules)$/;

export async function findSkills(files: Files, clients: readonly Client[] = CLIENTS): Promise<InstalledSkill[]> {
  const nested = nestedFolders(files, [...new Set(clients.flatMap(({ loadsNested = [] }) => loadsNested))]);
  const skills = new Map<string, InstalledSkill>();
  for (const client of clients) {
    for (const found of await loadedBy(client, nested, files)) {
      const key = files.resolve(found.path) ?? found.path;
      const known = skills.get(key);
      // A project's skill stays the project's when the user links to it.
      const isProjects = found.scope === "project" && known?.scope !== "project" && known?.path !== found.path;
      const loaders = [...new Set([...(known?.clients ?? []), client])];
      skills.set(key, { ...(known && !isProjects ? known : found), clients: loaders });
    }
  }
  return [...skills.values()];
}

async function loadedBy(client: Client, nested: string[], files: Files): Promise<Found[]> {
  const own = nested.filter((folder) => client.loadsNested?.includes(files.path.basename(folder)));
  const inNested = (name: string): SkillFolder[] =>
    folders(
      "project",
      own.flatMap((each) => files.under(each, name)),
    );
  const skillFolders = [...((await client.skillFolders?.(files)) ?? []), ...inNested("skills")];
  const commandFolders = [
    ...((await client.commandFolders?.(files)) ?? []),
    ...inNested("commands"),
    ...inNested("agents"),
  ];
  const plugins = ((await client.plugins?.(files)) ?? []).filter(({ enabled }) => enabled);
  return [
    ...skillFolders.flatMap((folder) => skillsIn(folder, files)),
    ...commandFolders.flatMap((folder) => commandsIn(folder, files)),
    ...plugins.flatMap((plugin) => partsOf(plugin, files)),
  ];
}

function partsOf(plugin: Plugin, files: Files): Found[] {
  const scope = plugin.scope ?? "plugin";
  const places = (field: string, defaults: readonly string[]): SkillFolder[] =>
    folders(scope, componentPaths(plugin, field, defaults, files));
  const whole = manifestIn(files.under(plugin.root, "*"), files);
  const hooks = [
    ...componentPaths(plugin, "hooks", PLUGIN_LAYOUT.hooks, files).filter((file) => file.endsWith(".json")),
    ...plugin.manifests.flatMap(({ file, path, value }) =>
      path.length === 0 && [value.hooks].flat().some(isObject) ? file : [],
    ),
  ].filter((file) => files.resolve(file));
  return [
    ...(whole ? [{ name: plugin.name, path: plugin.root, file: whole, scope }] : []),
    ...places("skills", ["skills"]).flatMap((folder) => skillsIn(folder, files)),
    ...Object.entries(PLUGIN_LAYOUT.instructions).flatMap(([field, defaults]) =>
      places(field, defaults).flatMap((folder) => commandsIn(folder, files)),
    ),
    ...hooks.map((file) => ({
      name: `${plugin.name}:${files.path.basename(file, ".json").replace(/^\./, "")}`,
      path: file,
      file,
      scope,
    })),
  ];
}

/** Skills may be grouped in folders of their own, as in `skills/team/deploy`. A setting may name a skill itself. */
function skillsIn({ folder, scope }: SkillFolder, files: Files): Found[] {
  const found: Found[] = [];
  walk(folder, files, (path, children) => {
    const file = manifestIn(children, files);
    if (file) found.push({ name: files.path.basename(path), path, file, scope });
    // A stray manifest among the skills must not hide them.
    return !file || (path === folder && /[\\/]skills?$/.test(folder));
  });
  return found;
}

/** A command in a subfolder is called by both names, as `git:push` is. */
function commandsIn({ folder, scope }: SkillFolder, files: Files): Found[] {
  const found: Found[] = [];
  walk(folder, files, (path, children) => {
    const manifest = manifestIn(children, files);
    const relative = files.path.relative(folder, path) || files.path.basename(path);
    const name = relative.replace(/(?:\.(?:prompt|agent))?\.\w+$/, "").replaceAll(files.path.sep, ":");
    if (manifest) found.push({ name, path, file: manifest, scope });
    else if (children.length === 0 && INSTRUCTION_FILE.test(path)) found.push({ name, path, file: path, scope });
    return !manifest;
  });
  return found;
}

function manifestIn(children: string[], files: Files): string | undefined {
  const manifests = children.filter((path) => /[\\/]skill\.(?:md|toml)$/i.test(path) && files.resolve(path));
  return manifests.find((path) => /md$/i.test(path)) ?? manifests[0];
}

/** Visits all that is under a path, for as long as `visit` says to go on. Links are followed, each target once. */
function walk(top: string, files: Files, visit: (path: string, children: string[]) => boolean): void {
  const realTop = files.resolve(top);
  if (realTop === undefined) return;
  const seen = new Set([realTop]);
  const enter = (path: string): void => {
    const children = files.under(path, "*");
    if (!visit(path, children)) return;
    for (const child of children) {
      const real = NEVER_SEARCHED.test(child) ? undefined : files.resolve(child);
      if (real === undefined || seen.has(real)) continue;
      seen.add(real);
      // A link back up would lead through the whole project or home, which counts only if it is itself a skill.
      if (!files.isInside(real, realTop) || manifestIn(files.under(child, "*"), files)) enter(child);
    }
  };
  enter(top);
}
