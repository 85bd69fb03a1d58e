import type { ConfiguredServer } from "../../clients/client.ts";
import { wrapSettings } from "../../clients/enforcement/launch-settings.ts";
import type { Files } from "../../clients/files.ts";
import { readGuardLine } from "../../model/launch/guard-line.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { RUNTIME_LAUNCHER } from "../protection/runtime.ts";
import { statePath } from "../state/home.ts";
import { claimsInPlace } from "./claimed-tools.ts";
import { type Claim, type LedgerRecord, recordFor } from "./ledger.ts";

/**
 * A server's records, with `guard` claimed as it stands in the entry now. People edit, rename and copy a guarded entry,
 * and undoing only the part that is still as we wrote it would leave a line that cannot start.
 */
export async function withPresentGuard(
  server: ConfiguredServer,
  records: LedgerRecord[],
  files: Files,
): Promise<LedgerRecord[]> {
  const written = records.map(({ claims }) => claims.filter(isGuard)).filter(({ length }) => length > 0);
  for (const claims of written) if ((await claimsInPlace(claims, files)).length === claims.length) return records;
  const present = presentClaims(server, written.length > 0);
  if (written.length + present.length === 0) return records;
  const own = records.find(({ owner }) => owner === "protect") ?? recordFor("protect", server, []);
  return [...new Set([...records, own])].map((record) => ({
    ...record,
    claims: [...record.claims.filter((claim) => !isGuard(claim)), ...(record === own ? present : [])],
  }));
}

/** A guard that we did not write, and that does not run our copy of the CLI, is the user's or a teammate's. */
function presentClaims(server: ConfiguredServer, isWritten: boolean): Claim[] {
  const { words } = readEntry(server.entry);
  const guard = readGuardLine(words);
  const [inner] = guard?.words ?? [];
  if (!guard || inner === undefined || !(isWritten || guard.file === statePath(RUNTIME_LAUNCHER))) return [];
  return wrapSettings(server, words.slice(0, -guard.words.length), inner).map((setting) => ({
    purpose: "guard",
    setting,
    was: setting.kind === "value" ? { value: inner } : undefined,
  }));
}

function isGuard({ purpose }: Claim): boolean {
  return purpose === "guard";
}
