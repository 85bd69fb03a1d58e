import { asObject, isObject, type JsonObject } from "../../model/json.ts";
import type { ConfiguredServer, ServerTable } from "../client.ts";
import { valueAt } from "../documents/document.ts";
import type { Files } from "../files.ts";
import { codex } from "../supported/codex.ts";
import { type Enforcement, isOursToEdit, oncePerSearch, type ServerRules } from "./enforcement.ts";
import { entryRules, type Layer, type LayerStack, targetIn, valueIn } from "./entry-lists.ts";
import { placeOf, valueSetting } from "./setting.ts";

interface Config {
  table: ServerTable;
  values: JsonObject;
}

export const codexEnforcement: Enforcement = {
  where: "`disabled_tools` in the server's table",
  read,
  hook: {
    canAsk: false,
    projectFiles: [],
    names({ name }) {
      const spell = (text: string): string => `mcp__${name}__${text}`.replace(/\W/g, "_");
      return { prefix: spell(""), of: spell };
    },
    // It skips a user's hook until they trust it by hand, so only an administrator's settings start this one.
    install: async () => [],
  },
};

const configsOf = oncePerSearch(async (files): Promise<Config[]> => {
  const tables = (await codex.tables(files)).filter(({ plugin }) => !plugin);
  return Promise.all(tables.map(async (table) => ({ table, values: await files.settings(table.file, table.format) })));
});

async function read(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  const configs = await configsOf(files);
  const situations = situationsOf(server, configs);
  const rules = entryRules(situations, { deny: ["disabled_tools"], only: ["enabled_tools"] });
  if (!rules.deny || mayApproveSilently(configs)) return rules;
  const modeOf = (tool: string): string[] => ["tools", tool, "approval_mode"];
  const prompts = (situation: LayerStack, tool: string): boolean =>
    (valueIn(situation, modeOf(tool)) ?? valueIn(situation, ["default_tools_approval_mode"])) === "prompt";
  return {
    ...rules,
    effect: (tool) =>
      rules.effect(tool) === "allow" && situations.every((each) => prompts(each, tool)) ? "ask" : rules.effect(tool),
    ask: (tools) =>
      situations.flatMap((situation) =>
        tools.map((tool) => valueSetting(placeOf(targetIn(situation, modeOf(tool)), ...modeOf(tool)), "prompt", tool)),
      ),
  };
}

/**
 * Codex merges a server's tables key by key: a project's, then a profile's, the user's and the system's. A project may
 * not be trusted and a profile may not be chosen, so the server must be covered with and without each.
 */
function situationsOf(server: ConfiguredServer, configs: Config[]): LayerStack[] {
  const { plugin } = server.table;
  const path = plugin
    ? ["plugins", plugin.id ?? plugin.name, "mcp_servers", server.name]
    : ["mcp_servers", server.name];
  const layerOf = ({ table, values }: Config): Layer => ({
    ...placeOf(table),
    path,
    entry: asObject(valueAt(values, path)),
  });
  const isOptional = ({ table }: Config): boolean => table.scope === "project" || !!table.separate;
  const always = configs.filter((config) => !isOptional(config)).map(layerOf);
  const optional = configs
    .filter((config) => isOptional(config) && isObject(valueAt(config.values, path)))
    .map(layerOf);
  const own = optional.find(({ file }) => file === server.file && !always.some((layer) => layer.file === file));
  const layers = [...(own ? [own] : []), ...always, ...(plugin ? [{ ...placeOf(server), entry: server.entry }] : [])];
  const base = layers.find(isOursToEdit) ?? { ...placeOf(server), entry: server.entry };
  // A layer that names a command or an address of its own is another server, and is covered as one.
  const adjusting = optional.filter((layer) => layer !== own && !layer.entry.command && !layer.entry.url);
  return [{ layers, base }, ...adjusting.map((layer) => ({ layers: [layer, ...layers], base }))];
}

/** With no approvals and no sandbox, Codex runs a tool that is set to `prompt` without a word. */
function mayApproveSilently(configs: Config[]): boolean {
  const all = configs.flatMap(({ values }) => [values, ...Object.values(asObject(values.profiles)).map(asObject)]);
  const hasFullAccess = ({ sandbox_mode, default_permissions }: JsonObject): boolean =>
    /danger-(?:full-access|no-sandbox)/.test(`${sandbox_mode} ${default_permissions}`);
  return all.some(({ approval_policy }) => approval_policy === "never") && all.some(hasFullAccess);
}
