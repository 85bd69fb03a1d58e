import { and, eq, getTableColumns, gt, isNotNull, isNull, lt, lte, type SQL, sql } from "drizzle-orm";
import * as z from "zod/mini";
import { isAmong, runBatch, type Statement } from "../db/batch.ts";
import { claimCursor, moveCursor } from "../db/cursors.ts";
import { type ReportRow, records, reports } from "../db/schema.ts";
import type { Registry } from "../registry.ts";
import { log } from "../runtime/log.ts";
import { DAY, HOUR } from "../runtime/time.ts";
import { archivedVersionsOf } from "./archive.ts";
import { KEPT_IN_D1_FOR } from "./archive-events.ts";
import { wholeReport } from "./current-reports.ts";
import { wholeObjectOf } from "./objects.ts";

const ROWS_PER_TICK = 2000;
const MOST_OFFLOADED = 50;
const REST_BETWEEN_PASSES = 6 * HOUR;
/** A lookup has its version rechecked daily, so one that people still pin never gets this old. */
const UNUSED_FOR = 3 * DAY;

/** Registries have stored their place in the walk under this name. */
const OFFLOAD_CURSOR = "shelve";

const place = sql<number>`reports.rowid`;

type Unused = ReportRow & { place: number };

/**
 * Moves to R2 the reports of versions that are neither current nor asked for, and in time their summaries, so that D1
 * grows with the records rather than with their releases. A lookup reads one from there, and its recheck brings it back.
 */
export async function offloadReports(registry: Registry, now: number): Promise<void> {
  const hasReport = and(lt(reports.checkedAt, now - UNUSED_FOR), isNotNull(reports.report));
  await walkUnused(registry, OFFLOAD_CURSOR, hasReport, now, async (rows) => {
    const statements: Statement[] = [];
    for (const row of rows) statements.push(...emptyRow(registry, row, await putWhole(registry, row)));
    return statements;
  });
  const isOldSummary = and(
    lt(reports.checkedAt, now - KEPT_IN_D1_FOR),
    isNull(reports.report),
    isNotNull(reports.wholeKey),
  );
  await walkUnused(registry, "archive:versions", isOldSummary, now, (rows) => archiveRows(registry, rows));
}

/** Walks on through the reports, and has `move` write out those that fit and give the statements that follow. */
async function walkUnused(
  registry: Registry,
  cursor: string,
  fits: SQL | undefined,
  now: number,
  move: (rows: ReportRow[]) => Promise<Statement[]>,
): Promise<void> {
  const { db } = registry;
  const claimed = await claimCursor(db, cursor, now);
  if (!claimed) return;
  const after = z.number().safeParse(claimed.value).data ?? 0;
  const [last] = await db
    .select({ place })
    .from(reports)
    .where(gt(place, after))
    .orderBy(place)
    .limit(1)
    .offset(ROWS_PER_TICK - 1);
  const unused = await unusedReports(registry, after, last?.place ?? Number.MAX_SAFE_INTEGER, fits);
  const reached = (unused[MOST_OFFLOADED - 1] ?? last)?.place;
  const next = { value: reached ?? 0, dueAt: reached === undefined ? now + REST_BETWEEN_PASSES : now };
  const statements = unused.length > 0 ? await move(unused.map(({ place: _, ...row }) => row)) : [];
  await runBatch(db, [...statements, moveCursor(db, cursor, next)]);
  if (unused.length > 0) log("reports.offloaded", { step: cursor, count: unused.length });
}

function unusedReports({ db }: Registry, after: number, end: number, fits: SQL | undefined): Promise<Unused[]> {
  const current = db.select({ current: records.current }).from(records).where(eq(records.id, reports.id));
  return db
    .select({ place, ...getTableColumns(reports) })
    .from(reports)
    .where(and(gt(place, after), lte(place, end), sql`${reports.version} is not ${current}`, fits))
    .orderBy(place)
    .limit(MOST_OFFLOADED);
}

/** The key of its whole report in R2, where one with many tools is already. */
async function putWhole(registry: Registry, row: ReportRow): Promise<string> {
  if (row.wholeKey) return row.wholeKey;
  const { key, text } = await wholeObjectOf(await wholeReport(registry, row), row.version);
  await registry.env.BUCKET.put(key, text);
  return key;
}

/**
 * The row is written anew, since one that shrinks in place leaves most of its page unused. It gives way to any scan
 * that has written it since it was read.
 */
function emptyRow({ db }: Registry, row: ReportRow, wholeKey: string): Statement[] {
  const emptied = { ...row, wholeKey, report: null, verdict: null, toolTexts: null };
  return [db.delete(reports).where(isUnchanged(row)), db.insert(reports).values(emptied).onConflictDoNothing()];
}

async function archiveRows({ db, env }: Registry, rows: ReportRow[]): Promise<Statement[]> {
  const byRecord = Map.groupBy(rows, ({ id }) => id);
  for (const [id, some] of byRecord) await archivedVersionsOf(env.BUCKET, id).add(some);
  return [
    db
      .update(records)
      .set({ archived: true })
      .where(isAmong(records.id, [...byRecord.keys()])),
    ...rows.map((row) => db.delete(reports).where(isUnchanged(row))),
  ];
}

function isUnchanged({ id, version, checkedAt }: ReportRow): SQL | undefined {
  return and(eq(reports.id, id), eq(reports.version, version), eq(reports.checkedAt, checkedAt));
}
