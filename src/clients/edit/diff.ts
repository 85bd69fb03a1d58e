import type { Document, KeyPath } from "../documents/document.ts";
import { valueAt } from "../documents/document.ts";
import { type Edit, type EditableFormat, showPath } from "./edit.ts";
import { serialiseMember, styleOf } from "./serialise.ts";

/**
 * The hunks of a diff. Configs hold secrets, so it is drawn from the edits and never from the file: it has no context
 * lines, and a value that is replaced or deleted shows as `…`.
 */
export function describeEdits(edits: Edit[], before: Document, format: EditableFormat): string[] {
  const style = styleOf("", format);
  const signed = (sign: string, key: KeyPath, value: unknown): string[] =>
    serialiseMember(key, value, style, "")
      .split("\n")
      .map((line) => `${sign} ${line}`);
  const changedLines = (edit: Edit): string[] => {
    if (edit.shown) return edit.shown;
    if (edit.action === "replace") return [`- ${edit.from}`, `+ ${edit.to}`];
    if ("items" in edit) return edit.items.flatMap((item) => signed(edit.action === "add" ? "+" : "-", [], item));
    const key = edit.path.slice(-1).filter((part) => typeof part === "string");
    const old =
      valueAt(before.value, edit.path) === undefined ? [] : [`- ${serialiseMember(key, 0, style).slice(0, -1)}…`];
    return edit.action === "set" ? [...old, ...signed("+", key, edit.value)] : old;
  };
  let previous = "";
  return edits.flatMap((edit) => {
    const container = "items" in edit ? edit.path : edit.path.slice(0, -1);
    const header = `@@ ${showPath(container) || "top level"}, line ${before.lineOf(container)} @@`;
    const lines = header === previous ? changedLines(edit) : [header, ...changedLines(edit)];
    previous = header;
    return lines;
  });
}
