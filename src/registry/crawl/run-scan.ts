import type { Evidence } from "../../model/evidence.ts";
import { ScanFailure } from "../../model/failure.ts";
import type { Target } from "../../model/identifier.ts";
import type { Change } from "../../model/report.ts";
import { newReleaseChanges, observedChanges } from "../../rules/changes/changes.ts";
import { judge } from "../../rules/judge.ts";
import type { Scanned, ScanOutcome } from "../../scan/outcome.ts";
import { scan } from "../../scan/scan.ts";
import { upstreamOf } from "../config.ts";
import { awaitCrawl, awaitRecheck, finishScan, isPending, isScanOf, sourceOf } from "../db/scans.ts";
import { scans } from "../db/schema.ts";
import { delistNameCollisions, emptyUpstreams, isInternalName } from "../internal/name-collisions.ts";
import { restoreVersion } from "../records/archived-versions.ts";
import { type Artefact, loadArtefact } from "../records/artefact.ts";
import { readEvidence } from "../records/objects.ts";
import { saveReport } from "../records/save-report.ts";
import type { Registry } from "../registry.ts";
import { log, loggable } from "../runtime/log.ts";
import { isoTime } from "../runtime/time.ts";
import { markRemoved } from "../snapshot/removed.ts";
import { downloadStore } from "./downloads.ts";
import { type Attempt, awaitMembers, noteAbsent, noteFailure } from "./failed-scans.ts";
import { gatedUpstreams } from "./gated-upstreams.ts";
import { scanListing } from "./listings.ts";
import { MemoryLock } from "./memory-lock.ts";
import type { ScanTask } from "./tasks.ts";

/** Scans one target and stores how that ended. Returns the seconds after which to try again, if that is soon. */
export async function runScan(registry: Registry, task: ScanTask): Promise<number | undefined> {
  const startedAt = Date.now();
  const artefact = await loadRestored(registry, { id: task.id, version: task.version });
  const attempt: Attempt = { task, artefact, startedAt };
  if (artefact.record?.visibility === "delisted") {
    await registry.db.delete(scans).where(isScanOf(task));
    return undefined;
  }
  if (isSuperseded(artefact, task)) return undefined;
  if (sourceOf(task.id) === "mcp") return scanListing(registry, attempt);
  // The current version has one row however it is asked for, and only an unpinned scan notices changes to it.
  if (task.version === artefact.record?.current) artefact.target = { id: task.id, version: null };
  const lock = new MemoryLock(task.lane === "demand");
  return scanArtefact(registry, attempt, lock).finally(() => lock.end());
}

async function loadRestored(registry: Registry, target: Target): Promise<Artefact> {
  const artefact = await loadArtefact(registry, target);
  const mayBeArchived = artefact.record?.archived && target.version !== null && !artefact.stored;
  return mayBeArchived && (await restoreVersion(registry, target)) ? loadArtefact(registry, target) : artefact;
}

export function isSuperseded({ scan, stored }: Artefact, task: ScanTask): boolean {
  if (scan) return !isPending(scan) && scan.updatedAt >= task.at;
  return stored !== undefined && stored.checkedAt >= task.at;
}

async function scanArtefact(registry: Registry, attempt: Attempt, lock: MemoryLock): Promise<number | undefined> {
  const { target, stored, listings } = attempt.artefact;
  const known = await readEvidence(registry.env.BUCKET, stored?.evidenceKey);
  const { lane, id } = attempt.task;
  const isCrawl = lane === "crawl";
  const github = isCrawl && upstreamOf(sourceOf(id)) !== "github" ? "aside" : lane;
  const isInternal = await isInternalName(registry, id);
  if (isInternal && attempt.artefact.record) return void (await delistNameCollisions(registry, id));
  let outcome: ScanOutcome;
  try {
    outcome = await scan(target, {
      upstreams: isInternal
        ? emptyUpstreams(registry)
        : gatedUpstreams(registry, lane, { github, reserveMemory: lock.reserve }),
      downloads: isCrawl ? downloadStore(registry.env.BUCKET) : undefined,
      now: isoTime(attempt.startedAt),
      known,
      listings,
    });
  } catch (error) {
    return noteFailure(registry, attempt, error);
  }
  if (outcome.status === "scanned") await storeScanned(registry, attempt, outcome, known);
  else if (!stored) await noteAbsent(registry, attempt, outcome);
  else if (!known && outcome.reason === "not-found" && target.version === null) await markRemoved(registry, attempt);
  // A release that reads as no server must not wipe out what is known of the one before.
  else return noteFailure(registry, attempt, new ScanFailure("bad-answer", outcome.message));
}

async function storeScanned(registry: Registry, attempt: Attempt, scanned: Scanned, known?: Evidence): Promise<void> {
  const { db } = registry;
  const { task, artefact, startedAt } = attempt;
  const { evidence, current, members, interrupted = false } = scanned;
  const checkedAt = isoTime(startedAt);
  const pinned = artefact.target.version !== null;
  const events = pinned ? [] : eventsOf(artefact, known, evidence, checkedAt);
  const earlier = artefact.changes.filter(({ version }) => !pinned || version === evidence.version);
  const report = judge(evidence, { checkedAt, slug: artefact.slug, changes: [...earlier, ...events] });
  const along = [...finishScan(db, task, artefact.scan), ...awaitMembers(registry, attempt, members)];
  // A pinned lookup may be the first news of an artefact, or of a release.
  if (pinned && (current || !artefact.record?.summary)) {
    along.push(awaitCrawl(db, [{ id: task.id, changedAt: checkedAt }], startedAt, false));
  }
  // A registry that takes a release down goes back to the one before, and says nothing of it.
  if (!pinned && known?.version && !known.digest.startsWith("git-") && isOlder(evidence, known)) {
    along.push(awaitRecheck(db, { id: task.id, version: known.version }, startedAt));
  }
  const discovered = artefact.scan?.discovered;
  const changed = await saveReport(registry, artefact, { report, evidence, events, discovered, interrupted, along });
  log("scan.done", {
    id: loggable(task.id),
    version: report.version,
    lane: task.lane,
    changed,
    tools: report.toolCount,
    coverage: report.surface.coverage,
    events: events.length,
    ms: Date.now() - startedAt,
  });
}

function isOlder(evidence: Evidence, other: Evidence): boolean {
  const publishedAt = ({ origin }: Evidence): number => Date.parse(origin.release?.publishedAt ?? "");
  return evidence.version !== other.version && publishedAt(evidence) < publishedAt(other);
}

/** After a probe that a passing fault cut short, the tools of the pages that it missed were there all along. */
function isFirstWholeList({ content: before }: Evidence, { content: after }: Evidence): boolean {
  return (
    before.surface.method === "probe" && before.surface.coverage !== "complete" && after.surface.coverage === "complete"
  );
}

/** Both sides are judged by today's rules, and a rereading of the same release is no news. */
function eventsOf({ stored }: Artefact, before: Evidence | undefined, after: Evidence, at: string): Change[] {
  const observed = before ? observedChanges(before, after, at) : [];
  if (stored?.interrupted && before && isFirstWholeList(before, after)) {
    return observed.filter(({ rule }) => rule !== "change.tool-added");
  }
  const sameRelease = stored !== undefined && stored.summary.version === after.version;
  if (sameRelease && before?.extractorVersion !== after.extractorVersion) return observed;
  return [...newReleaseChanges(before, after), ...observed];
}
