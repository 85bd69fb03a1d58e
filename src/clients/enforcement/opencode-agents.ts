import { asObject, type JsonObject, tryParseJson } from "../../model/json.ts";
import type { Scope, ServerTable } from "../client.ts";
import { parseDocument } from "../documents/document.ts";
import type { Files } from "../files.ts";
import { opencode } from "../supported/opencode.ts";
import { oncePerSearch } from "./enforcement.ts";
import { Permissions, type Source } from "./opencode-permissions.ts";
import { placeOf } from "./setting.ts";

/** All that OpenCode loads in one folder. */
export interface Setup {
  /** Its config files, weakest first, whether or not they exist. */
  configs: (Source & { primary?: boolean })[];
  shared: Permissions;
  agents: Agent[];
}

/** Its own permissions come after the shared ones, and so beat them. */
export interface Agent {
  name: string;
  /** Its part of each config, in their order, and then its Markdown files. */
  sources: Source[];
  permissions: Permissions;
}

/** It denies every MCP tool, unless a permission says otherwise. */
export const EXPLORE = "explore";
const BUILT_IN = ["build", "plan", "general", EXPLORE];

/** What is loaded here, and what is loaded in a project that has no settings of its own. */
export const setupsOf = oncePerSearch(async (files): Promise<{ here: Setup; elsewhere: Setup }> => {
  const [configs, definitions] = [await configsOf(files), await markdownAgents(files)];
  const isEverywhere = ({ scope }: Source): boolean => scope !== "project";
  const ofUser = definitions.filter(([, source]) => isEverywhere(source));
  return { here: setupOf(configs, definitions), elsewhere: setupOf(configs.filter(isEverywhere), ofUser) };
});

function setupOf(configs: Setup["configs"], definitions: [string, Source][]): Setup {
  const inConfigs = configs.flatMap(({ values }) =>
    Object.keys({ ...asObject(values.agent), ...asObject(values.mode) }),
  );
  const names = new Set([...BUILT_IN, ...inConfigs, ...definitions.map(([name]) => name)]);
  const agents = [...names].map((name): Agent => {
    const partOf = (key: string): Source[] =>
      configs.map((config) => ({
        ...placeOf(config, key, name),
        values: asObject(asObject(config.values[key])[name]),
      }));
    const inMarkdown = definitions.flatMap(([own, source]) => (own === name ? [source] : []));
    const sources = [...partOf("agent"), ...inMarkdown, ...partOf("mode")];
    return { name, sources, permissions: new Permissions(sources) };
  });
  const isOn = ({ sources }: Agent): boolean =>
    sources.findLast(({ values }) => "disable" in values)?.values.disable !== true;
  return { configs, shared: new Permissions(configs), agents: agents.filter(isOn) };
}

async function configsOf(files: Files): Promise<Setup["configs"]> {
  const read = async (table: ServerTable): Promise<Setup["configs"][number]> => ({
    ...{ ...placeOf(table), path: [], primary: table.primary },
    values: await files.settings(table.file),
  });
  const inVariable = (name: string, wrap: (value: JsonObject) => JsonObject): Source => {
    const values = wrap(asObject(tryParseJson(files.variable(name) ?? "")));
    return { file: name, format: "json", scope: "managed", path: [], values };
  };
  return [
    ...(await Promise.all((await opencode.tables(files)).map(read))).reverse(),
    inVariable("OPENCODE_CONFIG_CONTENT", (values) => values),
    inVariable("OPENCODE_PERMISSION", (permission) => ({ permission })),
  ];
}

async function markdownAgents(files: Files): Promise<[string, Source][]> {
  const folders = ((await opencode.commandFolders?.(files)) ?? []).filter(({ folder }) => /agents?$/.test(folder));
  const withModes = folders.flatMap((each) => [each, { ...each, folder: each.folder.replace(/agent(s?)$/, "mode$1") }]);
  const found = withModes.flatMap(({ folder, scope }) =>
    files.under(folder, "**/*.md").map(async (file): Promise<[string, Source]> => {
      const name = files.path.relative(folder, file).slice(0, -".md".length).replaceAll("\\", "/");
      return [name, await markdownSource(file, scope, files)];
    }),
  );
  return Promise.all(found);
}

/** Front matter that cannot be read may allow anything, so the file is reported and counts as if it did. */
async function markdownSource(file: string, scope: Scope, files: Files): Promise<Source> {
  const { frontMatterFields } = await import("../documents/yaml.ts");
  const fields = frontMatterFields((files.text(file) ?? "").replace(/\r\n?/g, "\n"), /^(?:permission|tools|disable)\b/);
  const document = await parseDocument(fields, "yaml").catch(() =>
    files.report(file, "Its permissions are not valid YAML."),
  );
  return { file, format: "markdown", scope, path: [], values: document?.value ?? { permission: "allow" } };
}
