import { and, eq, lt, sql } from "drizzle-orm";
import type { Evidence } from "../../model/evidence.ts";
import { formatTarget, InvalidName, parseIdentifier, splitId, type Target } from "../../model/identifier.ts";
import { type Publication, type Published, upstreamNameOf } from "../../model/internal.ts";
import { isLoopback } from "../../model/launch/address.ts";
import type { Change } from "../../model/report.ts";
import { severityRank } from "../../model/scales.ts";
import { observedChanges } from "../../rules/changes/changes.ts";
import { verdictOf } from "../../rules/verdict.ts";
import { localEvidence } from "../../scan/scanners/local.ts";
import { isRange, newerVersion } from "../../sources/versions.ts";
import { isAmong } from "../db/batch.ts";
import { internalReleases } from "../db/schema.ts";
import type { Registry } from "../registry.ts";
import { isoTime } from "../runtime/time.ts";
import { addDeliveries, queueDeliveries } from "../webhooks/outbox.ts";
import { delistNameCollisions } from "./name-collisions.ts";
import { readRelease, reportOf } from "./read.ts";
import { latestOf, releasesOf } from "./releases.ts";

/** Of one version that is published again and again, as an endpoint is. */
const MOST_KEPT_CHANGES = 250;
const NOT_CHECKED = [{ check: "publisher and advisories", reason: "no upstream is asked about an internal server" }];

/** Stores a release and what it changes. Of two that are published at once one fails, and can be sent again. */
export async function publish(registry: Registry, publication: Publication): Promise<Published> {
  const { db } = registry;
  const { id, version } = targetOf(publication);
  const { digest, content, extractorVersion } = publication;
  const now = isoTime(Date.now());
  const releases = await releasesOf(registry, id);
  const same = releases.find((each) => each.version === version);
  const older = releases.filter((each) => !newerVersion(id, version, each.version));
  const previous = same ?? latestOf(id, older);
  const before = previous && (await readRelease(registry, id, previous));
  const isRepeat = same !== undefined && before?.evidence.digest === digest;
  const read = localEvidence(id, digest, content, isRepeat ? before.evidence.scannedAt : now);
  const evidence = { ...read, version, extractorVersion, notChecked: NOT_CHECKED };
  const changes = before && !isRepeat ? changesSince(before.evidence, evidence, now) : [];
  const kept = mostSevere([...changes, ...(same && before ? before.changes : [])]);
  const report = reportOf(evidence, kept);
  const revision = (releases.at(-1)?.revision ?? 0) + 1;
  const indexes = publication.indexes?.length ? publication.indexes : (releases.at(-1)?.indexes ?? []);
  const isReplaced = sql`${internalReleases.version} is ${version}`;
  await db.batch([
    db
      .insert(internalReleases)
      .values({ id, revision, version, upstreamName: upstreamNameOf(id), indexes, changes: kept, evidence }),
    db
      .delete(internalReleases)
      .where(and(eq(internalReleases.id, id), isReplaced, lt(internalReleases.revision, revision))),
    addDeliveries(db, id, changes),
  ]);
  await queueDeliveries(registry, Date.now());
  const delisted = await delistNameCollisions(registry, id);
  return {
    id,
    version,
    toolCount: report.toolCount,
    indexCount: indexes.length,
    verdict: verdictOf(report),
    changes,
    delisted,
  };
}

/** Forgets the releases that are named, or all of a server's. With its last, its name is like any other again. */
export async function unpublish({ db }: Registry, targets: Target[]): Promise<number> {
  const { id, version } = internalReleases;
  const names = targets.map(formatTarget);
  const removed = await db
    .delete(internalReleases)
    .where(sql`${isAmong(id, names)} or ${isAmong(sql`${id} || '@' || ${version}`, names)}`)
    .returning({ id });
  return removed.length;
}

function targetOf({ as, content }: Publication): Target {
  const target = parseIdentifier(as);
  if (!target) throw new InvalidName("Give a whole identifier, such as npm:@corp/notes or remote:notes.corp.example.");
  const { source, name } = splitId(target.id);
  if (source === "clawhub" || content.kind !== "server") throw new InvalidName("Only a server can be published.");
  if (source === "remote" && isLoopback(name.replace(/[:/].*/, ""))) {
    throw new InvalidName("A loopback address is another server on every machine.");
  }
  if (source !== "npm" && source !== "pypi") return target;
  const version = target.version ?? content.manifest.version ?? "";
  if (!/^\d[\w.+!-]{0,127}$/.test(version) || isRange(source, version)) {
    throw new InvalidName("A package needs an exact version, as in npm:@corp/notes@1.2.0.");
  }
  return { id: target.id, version };
}

/** The earlier code is not here to be read again, and a newer CLI must not silence a new tool. */
function changesSince(before: Evidence, after: Evidence, at: string): Change[] {
  return observedChanges({ ...before, extractorVersion: after.extractorVersion }, after, at);
}

function mostSevere(changes: Change[]): Change[] {
  const weight = ({ severity, flagged }: Change): number => (flagged ? 10 : severityRank(severity));
  return changes.toSorted((left, right) => weight(right) - weight(left)).slice(0, MOST_KEPT_CHANGES);
}
