import { ScanFailure } from "../../model/failure.ts";
import type { Absent } from "../../scan/outcome.ts";
import { upstreamOf } from "../config.ts";
import { runBatch, type Statement } from "../db/batch.ts";
import { awaitCrawl, LEASES, noteAttempt, sourceOf } from "../db/scans.ts";
import type { Artefact } from "../records/artefact.ts";
import type { Registry } from "../registry.ts";
import { log, logError, loggable } from "../runtime/log.ts";
import { DAY, MINUTE, SECOND } from "../runtime/time.ts";
import { gateOf } from "./budgets.ts";
import { HeldBack } from "./gated-upstreams.ts";
import type { ScanTask } from "./tasks.ts";

/** The waits before the second and third attempts. After the third failure a scan is a dead letter. */
const RETRY_SECONDS = [2, 8];
/** A dead letter is tried again after this long, then after four times as long each time. */
const FIRST_REST = 5 * MINUTE;
const LONGEST_REST = 7 * DAY;
/** How long the crawl leaves alone something that was no server, unless its source says that it changed. */
const ABSENT_FOR = 30 * DAY;
/** How often that is asked again when a passing fault may be the cause, which takes about five days. */
const MOST_ABSENCE_RETRIES = 6;
const MOST_MEMBERS = 1000;
const FAILURE_EVENTS = { queued: "scan.failed", waiting: "scan.deferred", dead: "scan.dead" };

export interface Attempt {
  task: ScanTask;
  artefact: Artefact;
  startedAt: number;
}

export async function noteAbsent(registry: Registry, attempt: Attempt, absent: Absent): Promise<void> {
  const { task, artefact, startedAt } = attempt;
  const { reason, message } = absent;
  const members = absent.members?.slice(0, MOST_MEMBERS) ?? [];
  // Whoever looked it up will ask again, but discovery names a thing only once.
  const before = artefact.scan?.failures ?? 0;
  const failures = absent.interrupted && artefact.scan?.discovered && before < MOST_ABSENCE_RETRIES ? before + 1 : 0;
  const rest = failures > 0 ? FIRST_REST * 4 ** before : ABSENT_FOR;
  const dueAt = startedAt + (reason === "upstream-off" ? 0 : rest);
  const scan = { lane: task.lane, dueAt, failures, reason, message, members };
  await runBatch(registry.db, [
    noteAttempt(registry.db, task, startedAt, { ...scan, state: "absent" }),
    ...awaitMembers(registry, attempt, members),
  ]);
  log("scan.absent", { id: loggable(task.id), reason, message });
}

/** The servers and skills inside a repository get records of their own, unless only a lookup named it and nothing is crawled. */
export function awaitMembers({ db, config }: Registry, attempt: Attempt, members: string[] = []): Statement[] {
  const { task, artefact, startedAt } = attempt;
  if (members.length === 0 || task.version !== null || !(config.crawl || artefact.scan?.discovered)) return [];
  // A repository's stars are shared out, so that a thousand skills in one do not go before a thousand servers.
  const popularity = (artefact.scan?.priority ?? 0) / members.length;
  // Only new ones: those that have a record are rechecked on their own schedule.
  return [
    awaitCrawl(
      db,
      members.slice(0, MOST_MEMBERS).map((id) => ({ id, changedAt: null, popularity })),
      startedAt,
      false,
    ),
  ];
}

/** The scan did not finish; any record stays as it was. Returns the seconds after which to try again at once, if so. */
export async function noteFailure(registry: Registry, attempt: Attempt, error: unknown): Promise<number | undefined> {
  const { task, artefact, startedAt } = attempt;
  const failure = error instanceof ScanFailure ? error : undefined;
  // Anything else is a fault of ours, and its message may hold third-party text.
  const message = failure?.message ?? "The scanner met an error of its own.";
  const { state, dueAt, failures, retrySeconds } = nextStep(attempt, failure);
  const scan = { lane: artefact.scan?.lane ?? task.lane, state, dueAt, failures, message, members: null };
  await noteAttempt(registry.db, task, startedAt, { ...scan, reason: "scan-failed" });
  registry.answers.forget(task.id);
  logError(FAILURE_EVENTS[state], error, {
    id: loggable(task.id),
    code: failure?.code,
    failures,
  });
  if (failure && failure.code !== "rate-limited") await gateOf(registry, upstreamOf(sourceOf(task.id))).note(message);
  return retrySeconds;
}

/** The queue gave up on the message: each delivery was cut off, or could not store its result. */
export async function noteCutOff(registry: Registry, { task, artefact, startedAt }: Attempt): Promise<void> {
  const failures = Math.max((artefact.scan?.failures ?? 0) + 1, RETRY_SECONDS.length + 1);
  const message = "The scan was cut off each time, as when a package needs more memory or time than a Worker has.";
  const dueAt = startedAt + restAfter(failures);
  const scan = { lane: task.lane, failures, message, dueAt, members: null };
  await noteAttempt(registry.db, task, startedAt, { ...scan, state: "dead", reason: "scan-failed" });
  registry.answers.forget(task.id);
  log("scan.dead", { level: "warn", id: loggable(task.id), failures, message });
}

interface Step {
  state: keyof typeof FAILURE_EVENTS;
  dueAt: number;
  failures: number;
  retrySeconds?: number;
}

function nextStep({ task, artefact }: Attempt, failure: ScanFailure | undefined): Step {
  const now = Date.now();
  const before = artefact.scan?.failures ?? 0;
  const asked = Math.min((failure?.retryAfterSeconds ?? 0) * SECOND, DAY);
  // Waiting for a shared upstream's limit is no failure of this artefact. One endpoint's own limit is.
  if (failure instanceof HeldBack || (failure?.code === "rate-limited" && sourceOf(task.id) !== "remote")) {
    const state = artefact.scan?.state === "dead" ? "dead" : "waiting";
    return { state, dueAt: now + (asked || MINUTE), failures: before };
  }
  const failures = before + 1;
  if (failure?.code === "too-large") return { state: "dead", dueAt: now + LONGEST_REST, failures };
  const retrySeconds = RETRY_SECONDS[before];
  if (retrySeconds === undefined) return { state: "dead", dueAt: now + Math.max(restAfter(failures), asked), failures };
  if (asked > retrySeconds * SECOND) return { state: "waiting", dueAt: now + asked, failures };
  return { state: "queued", dueAt: now + LEASES[task.lane], failures, retrySeconds };
}

function restAfter(failures: number): number {
  return Math.min(FIRST_REST * 4 ** (failures - RETRY_SECONDS.length - 1), LONGEST_REST);
}
