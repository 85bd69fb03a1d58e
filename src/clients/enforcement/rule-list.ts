import { asObject, asStrings, isObject, type JsonObject } from "../../model/json.ts";
import { GlobIndex } from "../../policy/globs.ts";
import { formatDenyRule, fullName, type Spelling } from "../../rules/deny/format-rule.ts";
import type { Place } from "../client.ts";
import { valueAt } from "../documents/document.ts";
import type { Files } from "../files.ts";
import { itemSetting, placeOf, type Setting, valueSetting } from "./setting.ts";

/** A list of rules, or a map with one key per rule. */
export interface RuleList extends Place, Spelling {
  /** For a map: the value that a rule's key has. Absent for a list. */
  mapValue?: boolean | string | JsonObject;
  /** A rule that covers the whole server. */
  wholeServer?: string;
}

/** Stands for a tool that no rule can have named, so only a wildcard covers it. */
export const UNSEEN_TOOL = "0unseen0tool0";

/** Many servers share one list, and each asks about all its tools. */
const indexes = new WeakMap<object, { exact: Set<string>; globs: GlobIndex<true> }>();

/** Whether any of the lists has a rule for a tool. */
export async function readLists(lists: RuleList[], files: Files): Promise<(tool: string) => boolean> {
  const held = await Promise.all(lists.map((list) => heldIn(list, files)));
  return (tool) => lists.some((list, at) => covers(held[at], list, tool));
}

export async function heldIn({ file, format, path }: Place, files: Files): Promise<unknown> {
  return valueAt(await files.settings(file, format), path);
}

export function covers(rules: unknown, spelling: Spelling & Pick<RuleList, "wholeServer">, tool: string): boolean {
  if (!Array.isArray(rules)) return false;
  const { exact, globs } = indexes.get(rules) ?? indexOf(rules);
  const name = fullName(spelling, tool);
  const isWhole = spelling.wholeServer !== undefined && exact.has(spelling.wholeServer);
  return isWhole || exact.has(name) || (!!spelling.globs && globs.matching(name).length > 0);
}

/** A rule in each list for each tool that it can name. Where a tool has settings of its own, only the deciding one is touched. */
export function ruleSettings(lists: RuleList[], tools: string[]): Setting[] {
  return lists.flatMap((list) =>
    tools.flatMap((tool) => {
      const rule = formatDenyRule(list, tool);
      return rule === undefined ? [] : [ruleSetting(list, rule, tool)];
    }),
  );
}

export function ruleSetting(list: Place & Pick<RuleList, "mapValue">, rule: string, tool?: string): Setting {
  const { mapValue } = list;
  if (mapValue === undefined) return itemSetting(list, rule, tool);
  const [field] = isObject(mapValue) ? Object.entries(mapValue) : [];
  return field
    ? valueSetting(placeOf(list, rule, field[0]), field[1], tool)
    : valueSetting(placeOf(list, rule), mapValue, tool);
}

/** The rules that a list holds, whoever wrote them. */
export async function rulesIn(list: RuleList, files: Files): Promise<string[]> {
  const held = await heldIn(list, files);
  if (list.mapValue === undefined) return asStrings(held);
  return Object.keys(asObject(held)).filter((rule) => {
    const setting = ruleSetting(list, rule);
    return setting.kind === "value" && valueAt(held, setting.path.slice(list.path.length)) === setting.value;
  });
}

function indexOf(rules: unknown[]): { exact: Set<string>; globs: GlobIndex<true> } {
  const index = { exact: new Set(asStrings(rules)), globs: new GlobIndex<true>() };
  for (const rule of index.exact) index.globs.add(rule, true);
  indexes.set(rules, index);
  return index;
}
