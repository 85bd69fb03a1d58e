import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { briefReport } from "../../model/report.ts";
import { DRIFT } from "../../rules/config/stack-rules.ts";
import type { ActivePolicies } from "../policy/active-policies.ts";
import { applyReviews } from "./acceptance.ts";
import { addHistory, checkItems, queryFor, type StackCheckOptions } from "./check-items.ts";
import { concernsOf } from "./concerns.ts";
import { findItems } from "./find-items.ts";
import { type Item, reportOf, type Stack } from "./item.ts";
import { applyLock, type LockOptions } from "./lock.ts";
import { isLockable, lockPath } from "./lock-file.ts";
import { addProtection } from "./protection.ts";

export interface ScanStackOptions extends StackCheckOptions {
  list?: boolean;
  mustBeLive?: boolean;
  projectOnly?: boolean;
  lock: LockOptions;
  company?: ActivePolicies;
  repeated: Stack["repeated"];
}

/** Finds and checks everything on this machine, and works out what in it needs attention. */
export async function scanStack(options: ScanStackOptions): Promise<{ stack: Stack; isLocked: boolean }> {
  const files = new Files(thisMachine(), options.projectOnly);
  const items = (await findItems(files)).filter(({ scope }) => !options.projectOnly || scope === "project");
  const { registry, mustBeLive, repeated } = options;
  const stack: Stack = { files, items, registry, mustBeLive, repeated, checked: !options.list, watch: null, notes: [] };
  // A lock is written without the starter snapshot, and so is compared without it.
  const starter = options.starter && !(options.lock.isSoleGate && files.resolve(lockPath(items, files)));
  const { company } = options;
  if (stack.checked)
    await checkItems(items, files, { ...options, starter, allTools: options.allTools || company?.judgesTools });
  await addProtection(items, files, { ...options, starter });
  stack.watch = watchAddress(items, options);
  for (const item of items) item.concerns = concernsOf(item);
  applyReviews(items);
  if (!stack.checked) return { stack, isLocked: false };
  const isLocked = await applyLock(stack, options.lock);
  await addHistory(items);
  for (const item of items) {
    // For what a lock covers, the lock says what is new, on every machine alike.
    if (!isLocked || !isLockable(item)) addChanges(item);
  }
  if (company) await (await import("../policy/violations.ts")).addViolations(items, company, files);
  if (company?.judgesTools && !options.allTools) items.forEach(shortenReport);
  return { stack, isLocked };
}

/** Every tool was fetched for the policy's sake, and not for the reader's. */
function shortenReport(item: Item): void {
  if (item.checked?.status === "found") item.checked = { ...item.checked, report: briefReport(item.checked.report) };
}

function addChanges({ since, concerns }: Item): void {
  if (since)
    concerns.push({ rule: DRIFT.id, kind: "drift", detail: `Since ${since.seenOn}: ${since.changes.join("; ")}.` });
}

/** It names only what a lookup would send. */
function watchAddress(items: Item[], { registry, packagesOnly }: ScanStackOptions): string | null {
  const ids = items.flatMap((item) => {
    const query = item.server && queryFor(item.server, packagesOnly);
    return query ? [reportOf(item)?.id ?? query.target.id] : [];
  });
  const search = new URLSearchParams([...new Set(ids)].sort().map((id): [string, string] => ["id", id]));
  return registry && ids.length > 0 ? `${registry}/watch?${search}` : null;
}
