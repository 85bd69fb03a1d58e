import { and, eq, lte, type SQL, sql } from "drizzle-orm";
import type { Evidence } from "../../model/evidence.ts";
import { splitId } from "../../model/identifier.ts";
import type { Change, Report } from "../../model/report.ts";
import { messageOf } from "../../model/text.ts";
import { brandOfServer } from "../../rules/brands/brands.ts";
import { changeKey } from "../../rules/changes/changes.ts";
import type { Config } from "../config.ts";
import type { Statement } from "../db/batch.ts";
import { type RecordRow, type ReportRow, records, reports, type Visibility } from "../db/schema.ts";
import type { Registry } from "../registry.ts";
import { logError } from "../runtime/log.ts";
import { documentOf } from "../search/document.ts";
import { writeDocument } from "../search/write-document.ts";
import type { Artefact } from "./artefact.ts";
import { insertEvents } from "./events.ts";
import { objectOf } from "./objects.ts";
import { prepareRow } from "./prepare.ts";

export interface Judged {
  /** With every tool listed. */
  report: Report;
  /** Absent for a report that is imported. */
  evidence?: Evidence;
  events?: Change[];
  /** Whether a public source named the artefact. */
  discovered?: boolean;
  /** Left as it was if not given. */
  interrupted?: boolean;
  /** Further statements for the same transaction. */
  along?: Statement[];
}

type RecordFields = Pick<RecordRow, "visibility" | "current" | "summary">;

/** Another writer changed the record after it was loaded, so nothing was written. */
export class WriteConflict extends Error {
  override name = "LostRace";
}

/**
 * Stores a report: as the current one, unless the target is pinned. Objects go first and rows follow in one
 * transaction, so a crash leaves the old record whole. Returns whether anything but the time of the check is new.
 */
export async function saveReport(registry: Registry, artefact: Artefact, judged: Judged): Promise<boolean> {
  const { db, env } = registry;
  const row = await storeObjects(env.BUCKET, artefact, judged);
  const changes = await changeStatements(registry, artefact, judged, row);
  const { evidenceKey, wholeKey } = reports;
  const [[replaced]] = await db
    .batch([
      db.select({ evidenceKey, wholeKey }).from(reports).where(isReport(row)),
      ...(changes ?? [confirmReport(registry, row)]),
      ...(judged.along ?? []),
    ])
    .catch((error: unknown) => {
      throw /constraint failed: records\./.test(messageOf(error))
        ? new WriteConflict("The record changed meanwhile.")
        : error;
    });
  registry.answers.forget(changes ? undefined : row.id);
  // The lookup that prompted the recheck of a pinned version may be about to read its offloaded report.
  const old = [replaced?.evidenceKey ?? null, artefact.target.version === null ? (replaced?.wholeKey ?? null) : null];
  if (changes) await discardObjects(env.BUCKET, old, [row.evidenceKey, row.wholeKey]);
  return changes !== undefined;
}

async function storeObjects(bucket: R2Bucket, { target, stored }: Artefact, judged: Judged): Promise<ReportRow> {
  const version = target.version ?? judged.report.version ?? "";
  const { row, whole } = await prepareRow(judged.report, version);
  const evidence = judged.evidence && (await objectOf("evidence", version, judged.evidence));
  for (const { key, text } of [evidence, whole].filter((object) => object !== undefined)) {
    const held = (key === stored?.evidenceKey || key === stored?.wholeKey) && (await bucket.head(key));
    if (!held) await bucket.put(key, text);
  }
  return {
    ...row,
    evidenceKey: evidence?.key ?? null,
    interrupted: judged.interrupted ?? stored?.interrupted ?? false,
  };
}

/** Undefined when the record, its objects and its entry in the index would all stay as they are. */
async function changeStatements(
  registry: Registry,
  artefact: Artefact,
  { report, events = [], discovered }: Judged,
  row: ReportRow,
): Promise<Statement[] | undefined> {
  const { db, config } = registry;
  const { target, record, stored } = artefact;
  const isCurrent = target.version === null;
  const fields: RecordFields = {
    visibility: visibilityOf(config, artefact, discovered),
    current: isCurrent ? row.version : (record?.current ?? null),
    summary: isCurrent ? row.summary : (record?.summary ?? null),
  };
  const document = isCurrent && fields.visibility === "listed" ? await documentOf(report, row.summary) : undefined;
  const reindex = document !== undefined && document.hash !== record?.searchHash;
  const sameObjects = stored?.evidenceKey === row.evidenceKey && stored.wholeKey === row.wholeKey;
  if (sameObjects && !reindex && events.length === 0 && record && holds(record, fields)) return undefined;
  const told = new Set(artefact.changes.map(changeKey));
  return [
    writeRecord(registry, artefact, fields),
    db.delete(reports).where(isReport(row)),
    db.insert(reports).values(row),
    ...(reindex ? writeDocument(db, row.id, document) : []),
    // D1 itself refuses a change twice only while it holds the first.
    ...(await insertEvents(
      db,
      row.id,
      events.filter((change) => !told.has(changeKey(change))),
    )),
  ];
}

/** One row write, which touches no index. It gives way to any scan that has written since. */
function confirmReport({ db }: Registry, row: ReportRow): Statement {
  const { id: _id, version: _version, ...values } = row;
  const sameObjects = sql`${reports.evidenceKey} is ${row.evidenceKey} and ${reports.wholeKey} is ${row.wholeKey}`;
  return db
    .update(reports)
    .set(values)
    .where(and(isReport(row), sameObjects, lte(reports.checkedAt, row.checkedAt)));
}

function isReport({ id, version }: ReportRow): SQL | undefined {
  return and(eq(reports.id, id), eq(reports.version, version));
}

/** Anyone can make the registry look at an endpoint, or at a private mirror's package. That must not publish it. */
function visibilityOf(config: Config, { target, record, listings }: Artefact, discovered = false): Visibility {
  if (record && record.visibility !== "exact") return record.visibility;
  if (discovered || listings.length > 0 || brandOfServer(target.id)) return "listed";
  const { source } = splitId(target.id);
  const mirrored = config.privateMirror && (source === "npm" || source === "pypi");
  return source === "remote" || mirrored ? "exact" : "listed";
}

function holds(record: RecordRow, fields: RecordFields): boolean {
  const { visibility, current, summary } = record;
  return JSON.stringify({ visibility, current, summary }) === JSON.stringify(fields);
}

/** D1 has no interactive transactions, so a lost race is made to break a constraint, which undoes the whole batch. */
function writeRecord({ db }: Registry, { target, slug, record, scan }: Artefact, fields: RecordFields): Statement {
  const wantedAt = scan?.lookups ? Date.now() : null;
  if (!record) return db.insert(records).values({ id: target.id, slug, revision: 1, wantedAt, ...fields });
  const revision = sql`iif(${records.revision} = ${record.revision}, ${records.revision} + 1, null)`;
  return db
    .update(records)
    .set({ ...fields, revision })
    .where(eq(records.id, target.id));
}

/** An object that stays behind costs a little storage and harms nothing. */
async function discardObjects(bucket: R2Bucket, old: (string | null)[], kept: (string | null)[]): Promise<void> {
  const unused = old.filter((key) => key !== null).filter((key) => !kept.includes(key));
  if (unused.length > 0) await bucket.delete(unused).catch((error) => logError("objects.left", error));
}
