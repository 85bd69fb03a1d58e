import { asStrings, type JsonObject } from "../../model/json.ts";
import { formatDenyRule } from "../../rules/deny/format-rule.ts";
import type { ConfiguredServer, Place } from "../client.ts";
import { type KeyPath, valueAt } from "../documents/document.ts";
import { isOursToEdit, type ServerRules } from "./enforcement.ts";
import { covers, type RuleList, ruleSettings, UNSEEN_TOOL } from "./rule-list.ts";
import { itemSetting, placeOf, type Setting, valueSetting } from "./setting.ts";

/** The lists of bare tool names that a client keeps in a server's own entry. */
export interface EntryKeys {
  deny?: KeyPath;
  /** A list outside which every tool is hidden. */
  only?: KeyPath;
  /** What an empty `only` exposes, where that is known. Otherwise it is neither relied on nor filled. */
  whenEmpty?: "all" | "none";
  globs?: boolean;
  /** The rule that stands for every tool. */
  wholeServer?: string;
}

/** One file's part of an entry. */
export interface Layer extends Place {
  entry: JsonObject;
}

/** The layers that are in force together in one folder or profile, strongest first. The first with a key decides it. */
export interface LayerStack {
  layers: Layer[];
  /** The layer that takes a new key, because it is in force wherever the others are. */
  base: Layer;
}

/** Clients disagree on what an empty list exposes, so a list that is to expose nothing names this. */
const NO_TOOL = "policylayer-exposes-no-tool";

export function ownLayerStack({ adjustedBy, ...server }: ConfiguredServer): LayerStack[] {
  const own = { ...placeOf(server), entry: server.entry };
  return [{ layers: adjustedBy ? [adjustedBy, own] : [own], base: own }];
}

export function entryRules(situations: LayerStack[], keys: EntryKeys): ServerRules {
  const { deny, only } = keys;
  const spelling = { prefix: "", globs: keys.globs, wholeServer: keys.wholeServer };
  const isHidden = (situation: LayerStack, tool: string): boolean =>
    (!!deny && covers(valueIn(situation, deny), spelling, tool)) || !isExposed(situation, keys, tool);
  const effect = (tool: string): "deny" | "allow" =>
    situations.every((each) => isHidden(each, tool)) ? "deny" : "allow";
  const lists = deny
    ? situations.map((each): RuleList => ({ ...placeOf(targetIn(each, deny), ...deny), ...spelling }))
    : [];
  const isEditable = (key: KeyPath | undefined): boolean =>
    !!key && situations.every((situation) => isOursToEdit(targetIn(situation, key)));
  const rules: ServerRules = { effect, newTools: effect(UNSEEN_TOOL), lists };
  if (only && isEditable(only))
    rules.exposeOnly = (tools) => situations.flatMap((each) => narrow(each, keys, only, tools));
  if (!deny || !isEditable(deny)) return rules;
  return {
    ...rules,
    usual: lists[0],
    wouldHold: (tool) => formatDenyRule(spelling, tool) !== undefined,
    deny: (tools, scope) =>
      situations.flatMap((situation, at) => {
        const list = lists[at];
        const open = tools.filter((tool) => !isHidden(situation, tool));
        if (!list || open.length === 0 || (scope && list.scope !== scope)) return [];
        return [...inherited(situation, deny).map((rule) => itemSetting(list, rule)), ...ruleSettings([list], open)];
      }),
  };
}

export function valueIn({ layers }: LayerStack, key: KeyPath): unknown {
  return layers.map(({ entry }) => valueAt(entry, key)).find((value) => value !== undefined);
}

/** The layer in which a value for this key takes effect. */
export function targetIn({ layers, base }: LayerStack, key: KeyPath): Layer {
  return layers.find((layer) => layer === base || valueAt(layer.entry, key) !== undefined) ?? base;
}

/** A new list hides that of a weaker layer, so it must start with the same rules. */
function inherited(situation: LayerStack, key: KeyPath): string[] {
  return valueAt(targetIn(situation, key).entry, key) === undefined ? asStrings(valueIn(situation, key)) : [];
}

function isExposed(situation: LayerStack, { only, globs, whenEmpty }: EntryKeys, tool: string): boolean {
  const listed = only && valueIn(situation, only);
  if (!Array.isArray(listed)) return true;
  if (listed.length === 0) return whenEmpty !== "none";
  // Gemini allows `tool(arguments)`.
  const spelling = { prefix: "", globs, wholeServer: "*" };
  return covers(listed, spelling, tool) || asStrings(listed).some((rule) => rule.startsWith(`${tool}(`));
}

function narrow(situation: LayerStack, keys: EntryKeys, only: KeyPath, tools: string[]): Setting[] {
  const listed = valueIn(situation, only);
  const isClosed = Array.isArray(listed) && listed.length > 0 && !asStrings(listed).some((rule) => rule.includes("*"));
  if (Array.isArray(listed) && listed.length === 0 && keys.whenEmpty !== "all") return [];
  // Beside a deny list, the user's own closed list already holds new tools back.
  if (keys.deny && isClosed) return [];
  const canName = (tool: string): boolean =>
    tool !== "*" && formatDenyRule({ prefix: "", globs: keys.globs }, tool) === tool;
  const exposed = tools.filter((tool) => isExposed(situation, keys, tool) && canName(tool));
  const value = isClosed ? asStrings(listed).filter((rule) => exposed.includes(rule)) : exposed;
  return [valueSetting(placeOf(targetIn(situation, only), ...only), value.length > 0 ? value : [NO_TOOL])];
}

/** Takes tools out of a list whose members run with no question. */
export function withoutApproval(server: ConfiguredServer, key: string, tools: string[]): Setting[] {
  const approved = asStrings(server.entry[key]);
  const rest = approved.filter((rule) => rule !== "*" && !tools.includes(rule));
  return rest.length < approved.length ? [valueSetting(placeOf(server, key), rest)] : [];
}
