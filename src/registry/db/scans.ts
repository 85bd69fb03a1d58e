import { and, eq, type SQL, sql } from "drizzle-orm";
import type { DrizzleD1Database } from "drizzle-orm/d1";
import type { Target } from "../../model/identifier.ts";
import { brandOfServer } from "../../rules/brands/brands.ts";
import type { Discovered } from "../../sources/discovery.ts";
import { MINUTE } from "../runtime/time.ts";
import { rowsOf, type Statement } from "./batch.ts";
import { type Lane, SCAN_SOURCES, type ScanRow, type ScanSource, scans } from "./schema.ts";

/** How long a message may stay unanswered before the scan is queued again. */
export const LEASES: Record<Lane, number> = { demand: 5 * MINUTE, crawl: 30 * MINUTE };

/** The priority of the brands' own servers and the operator's seeds. */
export const FIRST_IN_LINE = 1e9;

export function isScanOf({ id, version }: Target): SQL | undefined {
  return and(eq(scans.id, id), eq(scans.version, version ?? ""));
}

export function isPending(scan: Pick<ScanRow, "state"> | undefined): boolean {
  return scan?.state === "waiting" || scan?.state === "queued";
}

export function sourceOf(id: string): ScanSource {
  const source = SCAN_SOURCES.find((each) => id.startsWith(`${each}:`));
  if (!source) throw new Error("The registry holds no local files.");
  return source;
}

/**
 * Claims targets for the on-demand queue, and returns those that the caller must now send. However many ask at once,
 * one gets each. Unless forced, nothing is claimed that is already on that queue, has failed for good or just ended.
 */
export function claimOnDemand(db: DrizzleD1Database, targets: Target[], now: number, force = false) {
  const rows = targets.map(({ id, version }) => [id, version ?? "", sourceOf(id)]);
  const lately = now - MINUTE;
  const justScanned = sql`exists (
    select 1 from records cross join reports on reports.id = records.id
    where records.id = value ->> 0 and reports.version = iif(value ->> 1 = '', records.current, value ->> 1)
      and reports.checked_at > ${lately})`;
  const claimable = sql`(${scans.state} = 'absent' and ${scans.updatedAt} <= ${lately})
    or (${scans.state} in ('waiting', 'queued') and ${scans.lane} = 'crawl')`;
  const dueAt = now + LEASES.demand;
  return db
    .insert(scans)
    .select(
      sql`select value ->> 0, value ->> 1, value ->> 2, 'demand', 'queued', ${dueAt}, ${now}, 0, 0, 0, null, null, null, 0
        from ${rowsOf(rows)} where ${force ? sql`true` : sql`not ${justScanned}`}`,
    )
    .onConflictDoUpdate({
      target: [scans.id, scans.version],
      set: { lane: "demand", state: "queued", dueAt, updatedAt: now, failures: 0, reason: null, message: null },
      setWhere: force ? undefined : claimable,
    })
    .returning({ id: scans.id, version: scans.version });
}

export function countLookups(db: DrizzleD1Database, targets: Target[]): Statement {
  const rows = targets.map(({ id, version }) => [id, version ?? ""]);
  return db
    .update(scans)
    .set({ lookups: sql`${scans.lookups} + 1` })
    .where(sql`(${scans.id}, ${scans.version}) in (select value ->> 0, value ->> 1 from ${rowsOf(rows)})`);
}

/**
 * Puts artefacts in line for the crawl, leaving out those that this registry has read since they changed.
 * With `discovered`, a record that was known only from lookups is scanned again, and so becomes listed.
 */
export function awaitCrawl(db: DrizzleD1Database, found: Discovered[], now: number, discovered = true): Statement {
  // A tick's time is when it was due, which may be a while ago.
  const latest = Math.max(now, Date.now());
  const rows = found.map(({ id, changedAt, popularity = 0 }) => [
    id,
    sourceOf(id),
    Math.min(Date.parse(changedAt ?? "") || 0, latest),
    brandOfServer(id) ? FIRST_IN_LINE : Math.min(Math.ceil(popularity), FIRST_IN_LINE),
  ]);
  const flag = Number(discovered);
  return db
    .insert(scans)
    .select(
      sql`select value ->> 0, '', value ->> 1, 'crawl', 'waiting', ${now}, ${now}, ${flag}, 0, 0, null, null, null, value ->> 3
        from ${rowsOf(rows)}
        left join records on records.id = value ->> 0
        left join reports on reports.id = records.id and reports.version = records.current
        left join scans as known on known.id = value ->> 0 and known.version = ''
        where records.visibility is not 'delisted'
          and (reports.evidence_key is null or reports.checked_at < value ->> 2 or (${flag} and records.visibility = 'exact'))
          and (known.id is null or iif(known.state = 'dead', false, known.updated_at < value ->> 2)
            or (known.state <> 'absent' and known.discovered < ${flag}))`,
    )
    .onConflictDoUpdate({
      target: [scans.id, scans.version],
      set: {
        discovered: sql`max(${scans.discovered}, ${flag})`,
        priority: sql`max(${scans.priority}, excluded.priority)`,
        lane: sql`iif(${scans.state} = 'absent', 'crawl', ${scans.lane})`,
        state: sql`iif(${scans.state} = 'absent', 'waiting', ${scans.state})`,
        dueAt: sql`iif(${scans.state} = 'absent', ${now}, ${scans.dueAt})`,
        updatedAt: sql`max(${scans.updatedAt} + 1, ${latest})`,
      },
    });
}

/** Ends a scan that gave a report. If news of the artefact came while it ran, it goes back in line instead. */
export function finishScan(db: DrizzleD1Database, target: Target, began: ScanRow | undefined): Statement[] {
  const hasNews = sql`${scans.state} in ('waiting', 'queued') and ${scans.lane} = 'crawl'
    and ${scans.updatedAt} is not ${began?.updatedAt ?? null}`;
  return [
    db.delete(scans).where(and(isScanOf(target), sql`not (${hasNews})`)),
    db
      .update(scans)
      .set({ state: "waiting", dueAt: 0, failures: 0, reason: null, message: null })
      .where(isScanOf(target)),
  ];
}

type ScanStatusFields = Pick<ScanRow, "lane" | "state" | "dueAt" | "failures" | "reason" | "message" | "members">;

/** Notes how an attempt ended without a report, unless a scan that began later has given one since. */
export function noteAttempt(
  db: DrizzleD1Database,
  target: Target,
  startedAt: number,
  attempt: ScanStatusFields,
): Statement {
  const { lane, state, dueAt, failures, reason, message, members } = attempt;
  const version = target.version ?? "";
  const now = Date.now();
  return db
    .insert(scans)
    .select(
      sql`select ${target.id}, ${version}, ${sourceOf(target.id)}, ${lane}, ${state}, ${dueAt}, ${now}, 0, 0,
          ${failures}, ${reason}, ${message}, ${members && JSON.stringify(members)}, 0
        where not exists (
          select 1 from records cross join reports on reports.id = records.id
          where records.id = ${target.id} and reports.version = iif(${version} = '', records.current, ${version})
            and reports.checked_at > ${startedAt})`,
    )
    .onConflictDoUpdate({ target: [scans.id, scans.version], set: { ...attempt, updatedAt: now } });
}

/** Puts one version in line for the crawl, however lately it was read. */
export function awaitRecheck(db: DrizzleD1Database, { id, version }: Target, now: number): Statement {
  return db
    .insert(scans)
    .values({
      id,
      version: version ?? "",
      source: sourceOf(id),
      lane: "crawl",
      state: "waiting",
      dueAt: now,
      updatedAt: now,
    })
    .onConflictDoNothing();
}
