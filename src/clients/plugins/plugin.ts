import { asObject, asString, isObject, type JsonObject } from "../../model/json.ts";
import { PLUGIN_LAYOUT, pathsInManifest } from "../../model/plugin-layout.ts";
import type { Scope, ServerTable } from "../client.ts";
import { table, tables } from "../definition-helpers.ts";
import { type KeyPath, valueAt } from "../documents/document.ts";
import type { Files } from "../files.ts";

/** A folder of servers, skills, commands and hooks that a client installs as one. Gemini calls it an extension. */
export interface Plugin {
  name: string;
  root: string;
  /** Its key in the client's settings. */
  id: string;
  enabled: boolean;
  /** Where its skills count, if it is not installed for the user but lies in a project. */
  scope?: Scope;
  manifests: Manifest[];
}

/** A plugin's own manifest, or its entry in a marketplace, which may name the same things. */
export interface Manifest {
  file: string;
  path: KeyPath;
  value: JsonObject;
}

const BUNDLE = /\.(?:mcpb|dxt)$|^https?:/i;

/** Reads the first of the named manifests that is there. Most clients load a plugin that has none. */
export async function readPlugin(
  root: string,
  files: Files,
  manifestNames: readonly string[] = PLUGIN_LAYOUT.manifests,
  folderName = files.path.basename(root),
): Promise<Plugin> {
  const candidates = manifestNames.map((name) => files.path.join(root, name));
  const file = candidates.find((path) => files.resolve(path)) ?? candidates[0] ?? root;
  const value = await files.settings(file);
  const name = asString(value.name) || folderName;
  return { name, root, id: name, enabled: true, manifests: [{ file, path: [], value }] };
}

/** The plugin's servers: in its default files, in the files that its manifests name, and in the manifests. */
export function pluginTables(
  plugin: Plugin,
  files: Files,
  defaults: readonly string[] = PLUGIN_LAYOUT.servers,
  isOff?: ServerTable["isOff"],
): ServerTable[] {
  const { name, root, id, enabled, manifests } = plugin;
  const details: Partial<ServerTable> = {
    plugin: { name, root, id },
    separate: true,
    isOff: (server, entry) => !enabled || (isOff?.(server, entry) ?? false),
  };
  const named = componentPaths(plugin, "mcpServers", defaults, files).filter((file) => !BUNDLE.test(file));
  return [
    ...tables("plugin", named, { ...details, mayBeBare: true }),
    ...manifests.flatMap((manifest) => tablesInManifest(manifest, details)),
  ];
}

/** The usual places of one kind of component, and those that the manifests name. None lies outside the plugin. */
export function componentPaths(plugin: Plugin, field: string, defaults: readonly string[], files: Files): string[] {
  const named = plugin.manifests.flatMap(({ value }) => pathsInManifest(value, field));
  const paths = [...defaults, ...named].map((path) => files.absolute(path, plugin.root));
  return [...new Set(paths)].filter((path) => files.isInside(plugin.root, path));
}

function tablesInManifest({ file, path, value }: Manifest, details: Partial<ServerTable>): ServerTable[] {
  const key = isObject(asObject(value.mcpServers).mcpServers) ? ["mcpServers", "mcpServers"] : ["mcpServers"];
  const written = valueAt(value, key);
  const at = (...inner: KeyPath): Partial<ServerTable> => ({ ...details, path: [...path, ...key, ...inner] });
  // A packed server cannot be identified, but it starts, so it is listed.
  const bundles = [written].flat().flatMap((item, index) => {
    if (typeof item !== "string" || !BUNDLE.test(item)) return [];
    const place = Array.isArray(written) ? at(index) : at();
    return table("plugin", file, { ...place, soleServer: details.plugin?.name });
  });
  return [...([written].flat().some(isObject) ? [table("plugin", file, at())] : []), ...bundles];
}
