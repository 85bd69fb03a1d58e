import { type Edit, sameValue } from "../../clients/edit/edit.ts";
import type { FileChange } from "../../clients/edit/plan.ts";
import type { Files } from "../../clients/files.ts";
import { asStrings, type JsonObject } from "../../model/json.ts";
import type { Addition, Installation } from "../store/records.ts";
import { changesOf, undoing } from "./changes.ts";

// The first release denied every flagged tool by rules of its own, which no ledger knows.

/** The fields of an entry that hold such a deny list. No note was kept of them. */
export function ownDenyLists(present: JsonObject, { setup, flagged_tools }: Installation): string[] {
  if (setup || flagged_tools.length === 0) return [];
  return Object.keys(present).filter((key) => sameValue(asStrings(present[key]).toSorted(), flagged_tools.toSorted()));
}

/** Takes those rules out, for `protect` to write them again as its own. */
export function withoutOwnRules(
  installation: Installation,
  entry: Addition,
  present: JsonObject,
  files: Files,
): Promise<FileChange[]> {
  const inEntry = ownDenyLists(present, installation).map((key) => ({ ...entry, path: [...entry.path, key] }));
  const edit = (rule: Addition): Edit =>
    inEntry.includes(rule) ? { action: "delete", path: rule.path } : undoing(rule);
  return changesOf([...inEntry, ...installation.rules], edit, files);
}
