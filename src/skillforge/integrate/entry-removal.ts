import { valueAt } from "../../clients/documents/document.ts";
import { preview } from "../../clients/edit/preview.ts";
import { Files } from "../../clients/files.ts";
import { clientById } from "../../clients/list.ts";
import { asObject, isObject, type JsonObject } from "../../model/json.ts";
import { identifyEntry } from "../../model/launch/identify-entry.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import type { Forge } from "../forge.ts";
import type { Planned } from "../protector.ts";
import { differences } from "../setup/entry-edits.ts";
import { readBack } from "../setup/read-back.ts";
import type { Addition, Installation } from "../store/records.ts";
import { changesOf, combined, undoing, withFileAt } from "./changes.ts";
import { ownDenyLists } from "./manifest-format-1.ts";

export interface EntryRemoval extends Planned {
  /** Set when the user has edited the entry. `value` holds their secrets: show only `lines`. */
  edits?: { lines: string[]; value: JsonObject };
}

/** Takes out a server's entry and its protection. Undefined where the entry now starts something else. */
export async function planEntryRemoval(
  forge: Forge,
  installation: Installation,
  entry: Addition,
): Promise<EntryRemoval | undefined> {
  const client = clientById(installation.client);
  if (!client) throw new Error(`This release does not know the client ${installation.client}.`);
  const files = new Files({ ...forge.machine, cwd: installation.cwd });
  const withdrawal = await forge.protector.withdraw({ ...entry, client }, files);
  const view = preview(files, withdrawal.changes);
  const present = valueAt(await view.settings(entry.file, entry.format), entry.path);
  if (present !== undefined && isAnotherServer(installation, asObject(present))) return undefined;
  const own = await changesOf([entry, ...installation.rules], undoing, view);
  const now = asObject(present);
  const written = {
    ...asObject(entry.value),
    ...Object.fromEntries(ownDenyLists(now, installation).map((key) => [key, now[key]])),
  };
  const lines = isObject(present) ? differences(now, written) : [];
  return {
    commit: withdrawal.commit,
    changes: withFileAt("first", entry.file, combined([...withdrawal.changes, ...own])),
    edits: lines.length > 0 ? { lines, value: now } : undefined,
  };
}

/** Someone may have edited our entry, which is still ours to remove, or put a server of their own under its name. */
function isAnotherServer(installation: Installation, present: JsonObject): boolean {
  if (readBack(installation, present).command === "approved") return false;
  return installation.state === "installing" || identifyEntry(readEntry(present)).target.id !== installation.id;
}
