import type { ConfiguredServer } from "../../clients/client.ts";
import type { Written } from "../../clients/edit/commit.ts";
import type { FileChange } from "../../clients/edit/plan.ts";
import { deleteCopy, isInPlace, planCopy, writeCopy } from "../hook/pinned-copy.ts";
import { readLedger } from "../ledger/ledger.ts";
import { claimsOf, commitUpdates, type Update } from "../ledger/update.ts";
import { type Choices, writeChoices } from "../state/tool-choices.ts";
import { type Agreement, readAgreements, writeAgreements } from "./agreements.ts";
import { RUNTIME_LAUNCHER } from "./runtime.ts";

/** All that `protect` or `upgrade` would change. */
export interface Work {
  updates: Update[];
  changes: FileChange[];
  /** By key. Undefined forgets one. */
  agreements: Map<string, Agreement | undefined>;
  choices: [ConfiguredServer, Choices][];
}

export function hasWork({ changes, agreements, choices }: Work): boolean {
  return changes.length + agreements.size + choices.length > 0;
}

/**
 * What a config comes to rely on is there before the config changes, and what it no longer needs goes afterwards. So
 * wherever a kill comes, no hook or guard is left without its program or its rules.
 */
export async function applyChanges({ updates, changes, agreements, choices }: Work): Promise<Written[]> {
  const made = new Map([...agreements].filter(([, agreement]) => agreement));
  const previous = readAgreements();
  refreshRuntime(updates);
  if (made.size > 0) await writeAgreements(made);
  const written = await commitUpdates(updates, changes).catch(async (error) => {
    await writeAgreements(new Map([...made.keys()].map((key) => [key, previous.get(key)])));
    throw error;
  });
  if (agreements.size > made.size) await writeAgreements(agreements);
  await writeChoices(choices);
  if (!needsRuntime([{ before: [], after: readLedger() }])) deleteCopy(RUNTIME_LAUNCHER);
  return written;
}

/** Brings the pinned copy up to this release, where a hook or a guard starts it. */
function refreshRuntime(updates: Update[]): void {
  if (!needsRuntime(updates)) return;
  const copy = planCopy(undefined, RUNTIME_LAUNCHER);
  if (!isInPlace(copy)) writeCopy(copy);
}

function needsRuntime(updates: Update[]): boolean {
  return updates.some(({ after }) => claimsOf(after).some(({ purpose }) => purpose === "hook" || purpose === "guard"));
}
