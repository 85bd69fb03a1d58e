import { isObject } from "../../model/json.ts";
import { parseDocument } from "../documents/document.ts";
import { applyEdit } from "./apply-edit.ts";
import { readValue } from "./brackets.ts";
import { Draft, isTable } from "./draft.ts";
import { type Edit, type EditableFormat, EditRefused, sameValue } from "./edit.ts";
import { applyPatches } from "./patch.ts";
import { type Style, styleOf } from "./serialise.ts";
import { hasDocument } from "./tokens.ts";
import { valuePatches } from "./write-brackets.ts";
import { writeToml } from "./write-toml.ts";

/**
 * Makes edits to the text of a config and touches nothing else. The result is parsed again, and refused unless it
 * differs from the original in exactly those values. `done` holds the edits that had anything to do.
 */
export async function editText(
  original: string,
  format: EditableFormat,
  edits: Edit[],
): Promise<{ text: string; done: Edit[] }> {
  const root = new Draft("", (await parseDocument(original, format)).value, false);
  const done = edits.flatMap((edit) => applyEdit(root, edit) ?? []);
  if (done.length === 0) return { text: original, done };
  const text = await write(original, root, styleOf(original, format));
  await confirm(text, format, root.current());
  return { text, done };
}

async function write(text: string, root: Draft, style: Style): Promise<string> {
  if (style.format === "yaml") return (await import("./write-yaml.ts")).writeYaml(text, root, style);
  return style.format === "toml" ? writeToml(text, root, style) : writeJson(text, root, style);
}

function writeJson(original: string, root: Draft, style: Style): string {
  const { format, lineBreak } = style;
  const opening = /[^\r\n]$/.test(original.slice(-1)) ? `${lineBreak}{}` : `{}${lineBreak}`;
  return (["add", "drop"] as const).reduce(
    (text, pass) => applyPatches(text, valuePatches(text, readValue(text, 0, format), root, pass, style)),
    hasDocument(original, format) ? original : original + opening,
  );
}

async function confirm(text: string, format: EditableFormat, expected: unknown): Promise<void> {
  // A TOML table that had no header of its own vanishes with its last key.
  const settled = (value: unknown): unknown => (format === "toml" ? withoutEmptyTables(value) : value);
  const actual = await parseDocument(text, format).catch(() => undefined);
  if (!actual || !sameValue(settled(actual.value), settled(expected))) {
    throw new EditRefused("unsupported", "It is written in a way that cannot be edited without changing more.");
  }
}

function withoutEmptyTables(value: unknown): unknown {
  if (!isObject(value) || !isTable(value)) return value;
  const fields = Object.entries(value).map(([key, inner]) => [key, withoutEmptyTables(inner)]);
  return Object.fromEntries(fields.filter(([, inner]) => !sameValue(inner, {})));
}
