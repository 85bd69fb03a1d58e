import { asArray, asObject, asStrings, isObject, type JsonObject } from "../../model/json.ts";
import { fitsGlob } from "../../policy/globs.ts";
import { type Decision, strictest } from "../../policy/presets.ts";
import type { ConfiguredServer, Place } from "../client.ts";
import { valueAt } from "../documents/document.ts";
import type { Files } from "../files.ts";
import { gemini } from "../supported/gemini.ts";
import { geminiHome } from "../supported/gemini-extensions.ts";
import { type Enforcement, oncePerSearch, type ServerRules } from "./enforcement.ts";
import { entryRules, type Layer, type LayerStack, ownLayerStack } from "./entry-lists.ts";
import { itemSetting, placeOf } from "./setting.ts";

interface PolicyRule {
  names: string[];
  server: string | undefined;
  decision: Decision;
  /** Any rule of an administrator outranks all of the user's. */
  rank: number;
  /** It applies only to some arguments, modes or agents. */
  isConditional: boolean;
}

const KEYS = { deny: ["excludeTools"], only: ["includeTools"] };
/** Above `trust` (200) and `--allowed-tools` (300), below `tools.exclude` (400). */
const ASK_PRIORITY = 390;
const HIGHEST_PRIORITY = 999;
/** Plan mode denies more than we do, and a rule of the user's would outrank that. */
const ASK_MODES = ["default", "autoEdit", "yolo"];
const CONDITIONS = ["argsPattern", "toolAnnotations", "subagent", "interactive"];

export const geminiEnforcement: Enforcement = { where: "`excludeTools` in the server's entry", read };

async function read(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  const rules = server.table.plugin ? await extensionRules(server, files) : entryRules(ownLayerStack(server), KEYS);
  // Policies split a tool's full name at its underscores, and fail silently for a server that has one.
  if (!/^[A-Za-z0-9.-]+$/.test(server.name)) return rules;
  const policies = await policiesOf(files);
  const own = [...(policies.get(server.name) ?? []), ...(policies.get("*") ?? []), ...(policies.get(undefined) ?? [])];
  const matching = (tool: string): PolicyRule[] => own.filter((rule) => namesTool(rule, server.name, tool));
  const priorityFor = (tool: string): number =>
    Math.max(ASK_PRIORITY, ...matching(tool).flatMap(({ decision, rank }) => (decision === "allow" ? rank + 1 : [])));
  const place: Place = {
    file: geminiHome(files, "policies/policylayer.toml"),
    format: "toml",
    scope: "user",
    path: ["rule"],
  };
  const askRule = (tool: string): JsonObject => ({
    ...{ mcpName: server.name, toolName: tool, decision: "ask_user" },
    ...{ priority: priorityFor(tool), modes: ASK_MODES },
  });
  // The highest priority wins, so our question must not stand above a refusal of the user's.
  const canAsk = (tool: string): boolean =>
    /^[\w.-]+$/.test(tool) &&
    priorityFor(tool) <= HIGHEST_PRIORITY &&
    !matching(tool).some(({ decision, rank }) => decision === "deny" && rank <= priorityFor(tool));
  return {
    ...rules,
    effect: (tool) => strictest(rules.effect(tool), policyEffect(matching(tool))),
    ask: (tools) => tools.map((tool) => itemSetting(place, askRule(tool), tool)),
    wouldHold: (tool, decision) => decision === "deny" || canAsk(tool),
  };
}

/** An entry of its name in the settings narrows an extension's server: exclusions unite, and inclusions intersect. */
async function extensionRules(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  const layers: Layer[] = [];
  for (const table of (await settingsOf(files)).filter(({ scope }) => scope === "user" || scope === "project")) {
    const entry = valueAt(await files.settings(table.file), [...table.path, server.name]);
    const isAdjustment = isObject(entry) && !["command", "url", "httpUrl"].some((key) => key in entry);
    if (isAdjustment || table.scope === "user") layers.push({ ...placeOf(table, server.name), entry: asObject(entry) });
  }
  const inSettings = entryRules(
    layers.map((base): LayerStack => ({ layers: [base], base })),
    KEYS,
  );
  const own = { ...placeOf(server), entry: asObject(valueAt(await files.settings(server.file), server.path)) };
  const inExtension = entryRules([{ layers: [own], base: own }], KEYS);
  return {
    ...inSettings,
    effect: (tool) => strictest(inSettings.effect(tool), inExtension.effect(tool)),
    newTools: strictest(inSettings.newTools, inExtension.newTools),
  };
}

const settingsOf = oncePerSearch(async (files) => (await gemini.tables(files)).filter(({ separate }) => !separate));

/** By the server that they name. A project's policies are not loaded. */
const policiesOf = oncePerSearch(async (files) => {
  const system = (await settingsOf(files)).find(({ scope }) => scope === "managed")?.file ?? "";
  const folders = [geminiHome(files, "policies"), files.path.join(system, "../policies")];
  const byServer = new Map<string | undefined, PolicyRule[]>();
  for (const [tier, folder] of folders.entries()) {
    for (const file of files.under(folder, "*.toml")) {
      for (const written of asArray((await files.settings(file, "toml")).rule)) {
        const rule = policyRule(asObject(written), tier);
        byServer.set(rule.server, [...(byServer.get(rule.server) ?? []), rule]);
      }
    }
  }
  return byServer;
});

function policyRule(written: JsonObject, tier: number): PolicyRule {
  const { toolName, mcpName, decision, priority, modes } = written;
  const lacksMode = Array.isArray(modes) && !ASK_MODES.every((mode) => modes.includes(mode));
  return {
    names: asStrings([toolName].flat()),
    server: typeof mcpName === "string" ? mcpName : undefined,
    decision: decision === "deny" ? "deny" : decision === "ask_user" ? "ask" : "allow",
    rank: tier * (HIGHEST_PRIORITY + 1) + (Number(priority) || 0),
    isConditional: lacksMode || CONDITIONS.some((key) => key in written),
  };
}

function namesTool({ names, server }: PolicyRule, key: string, tool: string): boolean {
  return names.some((name) => (server ? name === "*" || name === tool : fitsGlob(name, `mcp_${key}_${tool}`)));
}

/** A rule counts only above what settings and flags can approve, and with no looser rule at or over it. */
function policyEffect(matching: PolicyRule[]): Decision {
  const holds = (rule: PolicyRule): boolean =>
    !rule.isConditional &&
    rule.rank > 300 &&
    matching.every((other) => other.rank < rule.rank || strictest(other.decision, rule.decision) === other.decision);
  return strictest(...matching.filter(holds).map(({ decision }) => decision));
}
