import type { Written } from "../../clients/edit/commit.ts";
import { EditRefused } from "../../clients/edit/edit.ts";
import type { FileChange } from "../../clients/edit/plan.ts";
import type { Files } from "../../clients/files.ts";
import { writeChanges } from "../confirm-and-write.ts";
import type { Problem } from "../report-error.ts";
import { type Claim, type LedgerRecord, writeLedger } from "./ledger.ts";
import { planTransition } from "./transition.ts";

/** For one server: the records that go, and those that take their place. */
export interface Update {
  before: LedgerRecord[];
  after: LedgerRecord[];
  /** Settings that are written for good, and that no record remembers. */
  unowned?: Claim[];
  /** Its share of the work could not be done, in whole or part. */
  error?: Problem;
  /** Set when none of it is done. */
  isRefused?: boolean;
}

/** A file that cannot be edited fails the updates that need it, whole, and no others. */
export async function planUpdates(updates: Update[], ledger: LedgerRecord[], files: Files): Promise<FileChange[]> {
  for (;;) {
    const replaced = new Set(updates.flatMap(({ before }) => before.map(({ key }) => key)));
    const others = claimsOf(ledger.filter(({ key }) => !replaced.has(key)));
    const [before, after] = [updates.flatMap((update) => claimsOf(update.before)), updates.flatMap(wantedBy)];
    const { changes, refused } = await planTransition({ before, after, others }, files);
    if (refused.size === 0) return changes;
    for (const update of updates) {
      const claim = [...claimsOf(update.before), ...wantedBy(update)].find(({ setting }) => refused.has(setting.file));
      if (claim) refuse(update, refused.get(claim.setting.file));
    }
  }
}

export function refuse<Own extends Update>(update: Own, error: unknown): Own {
  if (!(error instanceof EditRefused)) throw error;
  return Object.assign(update, {
    before: [],
    after: [],
    unowned: [],
    isRefused: true,
    error: { code: error.code, message: error.message },
  });
}

/** The new claims are stored before the files change and the old ones go after, so a kill leaves no rule of ours unowned. */
export async function commitUpdates(updates: Update[], changes: FileChange[]): Promise<Written[]> {
  const [before, after] = [updates.flatMap((update) => update.before), updates.flatMap((update) => update.after)];
  const pending = after.map((record) => ({ ...record, key: `${record.key} pending in ${process.pid}` }));
  const pendingKeys = new Set(pending.map(({ key }) => key));
  if (changes.length > 0 && pending.length > 0) await writeLedger(new Set(), pending);
  const written = await (changes.length > 0 ? writeChanges(changes) : Promise.resolve([])).catch(async (error) => {
    await writeLedger(pendingKeys, []);
    throw error;
  });
  if (before.length + after.length > 0)
    await writeLedger(new Set([...pendingKeys, ...before.map(({ key }) => key)]), after);
  return written;
}

export function claimsOf(records: LedgerRecord[]): Claim[] {
  return records.flatMap(({ claims }) => claims);
}

function wantedBy({ after, unowned = [] }: Update): Claim[] {
  return [...claimsOf(after), ...unowned];
}
