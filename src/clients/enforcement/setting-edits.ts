import { asArray } from "../../model/json.ts";
import { type KeyPath, valueAt } from "../documents/document.ts";
import { type Edit, type PriorStructure, sameValue, valueKey } from "../edit/edit.ts";
import type { Files } from "../files.ts";
import type { Setting } from "./setting.ts";

/** How a file was before a setting was written, which is all that undoing it needs. */
export interface Original {
  footing?: PriorStructure;
  /** The value that it replaced, and that value's own text. */
  was?: { value: unknown; source?: string };
}

/** Many servers share one list, and each looks for its own rules there. */
const itemKeys = new WeakMap<unknown[], Set<string>>();

/** Two settings with one slot cannot both be true, unless they are the same. */
export function slotOf(setting: Setting, file = setting.file): string {
  return JSON.stringify([file, setting.path, setting.kind, setting.kind === "item" ? valueKey(setting.item) : ""]);
}

/** The value at the setting's path or, for a script, its file's text. */
export async function presentValue({ kind, file, format, path }: Setting, files: Files): Promise<unknown> {
  return kind === "script" ? files.text(file) : valueAt(await files.settings(file, format), path);
}

export async function isInPlace(setting: Setting, files: Files): Promise<boolean> {
  const present = await presentValue(setting, files);
  switch (setting.kind) {
    case "item":
      return Array.isArray(present) && keysOf(present).has(valueKey(setting.item));
    case "value":
      return sameValue(present, setting.value);
    case "prefix":
      return sameValue(asArray(present).slice(0, setting.items.length), setting.items);
    case "replace":
      return pathOfText(setting.path, present, setting.to) !== undefined;
    case "expand":
      return valueAt(present, ["*"]) === setting.value;
    case "script":
      return present === setting.text;
  }
}

/** `previous` is the setting that holds its slot now. */
export function editsToWrite(setting: Setting, present: unknown, previous?: Setting): Edit[] {
  const { path } = setting;
  switch (setting.kind) {
    case "item":
      return [{ action: "add", path, items: [setting.item] }];
    case "value":
      return Array.isArray(present) && Array.isArray(setting.value)
        ? listEdits(path, present, setting.value)
        : [{ action: "set", path, value: setting.value }];
    case "prefix":
      return [...(previous ? editsToUndo(previous, present, {}) : []), { ...prefixEdit(setting, "+"), action: "add" }];
    case "replace": {
      const { from, to, fromEnd } = setting;
      const held = previous?.kind === "replace" ? previous.to : undefined;
      const fresh = fromEnd === undefined ? path : [...path, asArray(present).length - fromEnd];
      return [{ action: "replace", path: (held && pathOfText(path, present, held)) || fresh, from: held ?? from, to }];
    }
    case "expand":
      return [{ action: "set", path, value: { "*": setting.value }, shown: [] }];
    case "script":
      return [];
  }
}

export function editsToUndo(setting: Setting, present: unknown, { footing, was }: Original): Edit[] {
  const { path } = setting;
  switch (setting.kind) {
    case "item":
      return [{ action: "remove", path, items: [setting.item], footing }];
    case "value":
      return [was ? { action: "set", path, ...was, shown: ["+ … (as it was)"] } : { action: "delete", path, footing }];
    case "prefix":
      return [{ ...prefixEdit(setting, "-"), action: "remove", footing }];
    case "replace":
      return [
        { action: "replace", path: pathOfText(path, present, setting.to) ?? path, from: setting.to, to: setting.from },
      ];
    case "expand":
      return [
        { action: "set", path, value: setting.value, source: was?.source, ifValue: { "*": setting.value }, shown: [] },
      ];
    case "script":
      return [];
  }
}

/** Item by item, so that the list keeps its layout and its comments. */
function listEdits(path: KeyPath, present: unknown[], wanted: unknown[]): Edit[] {
  const kept = keysOf(wanted);
  const survivors = present.filter((item) => kept.has(valueKey(item)));
  if (!sameValue(survivors, wanted.slice(0, survivors.length))) return [{ action: "set", path, value: wanted }];
  return [
    { action: "add", path, items: wanted },
    { action: "remove", path, items: present.filter((item) => !kept.has(valueKey(item))) },
  ];
}

/** What follows `--` is the user's own command, and no value of theirs is shown. */
function prefixEdit(
  { path, items }: Setting & { kind: "prefix" },
  sign: string,
): Omit<Edit & { action: "add" }, "action"> {
  const ours = items.slice(0, items.indexOf("--") + 1);
  return { path, items, first: true, shown: [`${sign} ${ours.map((item) => JSON.stringify(item)).join(", ")}, …`] };
}

/** `1.2.3` is not the version in `1.2.30`. */
function pathOfText(path: KeyPath, present: unknown, text: string): KeyPath | undefined {
  const holds = (word: unknown): boolean =>
    typeof word === "string" && word.includes(text) && !/[\w.+-]/.test(word.charAt(word.indexOf(text) + text.length));
  if (!Array.isArray(present)) return holds(present) ? path : undefined;
  const at = present.findLastIndex(holds);
  return at < 0 ? undefined : [...path, at];
}

function keysOf(list: unknown[]): Set<string> {
  const keys = itemKeys.get(list) ?? new Set(list.map(valueKey));
  itemKeys.set(list, keys);
  return keys;
}
