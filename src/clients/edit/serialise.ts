import { isObject } from "../../model/json.ts";
import type { KeyPath } from "../documents/document.ts";
import { type EditableFormat, EditRefused } from "./edit.ts";

/** How a file is written, so that what is added looks like what is there. */
export interface Style {
  format: EditableFormat;
  lineBreak: string;
  /** One level of indentation. */
  step: string;
  /** What follows a colon or a comma: nothing in a minified file. */
  space: string;
  /** The whole document stands on one line, and should stay so. */
  oneLine: boolean;
}

/** A longer list gets a line for each item. */
const WIDEST_LIST = 60;

export function styleOf(text: string, format: EditableFormat): Style {
  const oneLine = format.startsWith("json") && text.includes(":") && /^\s*\{[^\r\n]*\}\s*$/.test(text);
  return {
    format,
    lineBreak: /\r\n?|\n/.exec(text)?.[0] ?? "\n",
    step: /^[ \t]+(?=["'\w])/m.exec(text)?.[0].slice(0, 8) ?? "  ",
    space: oneLine && !text.includes('": ') ? "" : " ",
    oneLine,
  };
}

/** A key with its value, or a list's item when there is no key. Without an `indent` it stays on one line. */
export function serialiseMember(key: KeyPath, value: unknown, style: Style, indent?: string): string {
  const [first, ...deeper] = key;
  if (first === undefined) return serialiseValue(value, style, indent);
  if (style.format === "toml") return `${serialiseTomlKey(key)} = ${serialiseValue(value, style, indent)}`;
  const nested = deeper.reduceRight((inner, name) => ({ [name]: inner }), value);
  return `${serialiseString(String(first), style.format)}:${style.space}${serialiseValue(nested, style, indent)}`;
}

export function serialiseValue(value: unknown, style: Style, indent?: string): string {
  if (typeof value === "string") return serialiseString(value, style.format);
  if (!Array.isArray(value) && !isObject(value)) return JSON.stringify(value);
  const members = (inner?: string): string[] =>
    Object.entries(value).map(([key, item]) => serialiseMember(Array.isArray(value) ? [] : [key], item, style, inner));
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const flat = members().join(`,${style.space}`);
  // TOML 1.0 allows no line break in an inline table.
  const staysFlat = style.format === "toml" ? isObject(value) || flat.length <= WIDEST_LIST : flat === "";
  if (indent === undefined || staysFlat) {
    const pad = isObject(value) && flat ? style.space : "";
    return `${open}${pad}${flat}${pad}${close}`;
  }
  const inner = indent + style.step;
  const lines = members(inner).map((member) => style.lineBreak + inner + member);
  return `${open}${lines.join(",")}${style.lineBreak}${indent}${close}`;
}

export function serialiseTomlKey(key: KeyPath): string {
  return key.map((part) => (/^[\w-]+$/.test(`${part}`) ? part : serialiseString(`${part}`, "toml"))).join(".");
}

/** Always printable ASCII, so that it fits any encoding and hides nothing from whoever reviews the file. */
export function serialiseString(text: string, format: EditableFormat): string {
  if (format === "toml" && /\p{Cs}/u.test(text)) {
    throw new EditRefused("unsupported", "TOML cannot hold a name that is not valid Unicode.");
  }
  return JSON.stringify(text).replace(format === "toml" ? /[^ -~]/gu : /[^ -~]/g, (character) => {
    const digits = (character.codePointAt(0) ?? 0).toString(16);
    return digits.length > 4 ? `\\U${digits.padStart(8, "0")}` : `\\u${digits.padStart(4, "0")}`;
  });
}
