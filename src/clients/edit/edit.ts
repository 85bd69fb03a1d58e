import { isObject } from "../../model/json.ts";
import { plainText } from "../../model/text.ts";
import type { Format, KeyPath } from "../documents/document.ts";

export type EditableFormat = Exclude<Format, "markdown">;

/** One change at a key path. Missing parents are created, and an edit that has nothing to do does nothing. */
export type Edit = {
  path: KeyPath /** Lines for the diff, where the values are not to be shown. */;
  shown?: string[];
} & (
  | {
      action: "set";
      value: unknown /** The exact text to write for the value. */;
      source?: string /** Only in the place of this value. */;
      ifValue?: unknown;
    }
  | { action: "add"; items: unknown[] /** In front, whether or not the list holds them. */; first?: boolean }
  | { action: "delete"; footing?: PriorStructure }
  | { action: "remove"; items: unknown[]; footing?: PriorStructure /** Only as the list's start. */; first?: boolean }
  /** Inside a string. Neither text may need escaping, so the rest of the string keeps its spelling. */
  | { action: "replace"; from: string; to: string }
);

/** What a file had on the way to a path before something was added there. A removal that is given it tidies up. */
export interface PriorStructure {
  /** How many keys of the path existed. Deeper containers are deleted once they are empty. */
  depth: number;
  /** The white space inside the deepest of them, if it held nothing else. */
  blank?: string;
  /** In TOML, that table had no header of its own. */
  headless?: boolean;
  /** There was no file, or no document in it. */
  file?: "missing" | "empty";
}

/** The file was left alone. The message quotes no value from it. */
export class EditRefused extends Error {
  override name = "EditRefused";
  readonly code: "unreadable" | "unsupported" | "changed" | "unwritable";

  constructor(code: EditRefused["code"], message: string) {
    super(message);
    this.code = code;
  }
}

/** Parsers differ in the prototypes that they give objects, which Node's own deep comparison minds. */
export function sameValue(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (left instanceof Date || right instanceof Date) return JSON.stringify(left) === JSON.stringify(right);
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, at) => sameValue(item, right[at]));
  }
  if (!isObject(left) || !isObject(right)) return Object.is(left, right);
  const keys = Object.keys(left);
  const isShared = (key: string): boolean => Object.hasOwn(right, key) && sameValue(left[key], right[key]);
  return keys.length === Object.keys(right).length && keys.every(isShared);
}

/** Equal for equal values, whatever the order of their keys, so that values can be looked up in a map. */
export function valueKey(value: unknown): string {
  return JSON.stringify(value, (_, inner: unknown) => {
    if (typeof inner === "bigint") return `${inner}n`;
    return isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  });
}

export function startsWith(path: KeyPath, start: KeyPath): boolean {
  return start.length <= path.length && start.every((key, at) => key === path[at]);
}

export function showPath(path: KeyPath): string {
  const show = (key: string): string => (/^[\w-]+$/.test(key) ? key : JSON.stringify(plainText(key)));
  return path.map((key, at) => (typeof key === "number" ? `[${key}]` : `${at > 0 ? "." : ""}${show(key)}`)).join("");
}
