import * as z from "zod/mini";
import { parseIdentifier } from "../../model/identifier.ts";
import { tryParseJson } from "../../model/json.ts";
import { Report } from "../../model/report.ts";
import { sendTasks } from "../crawl/tasks.ts";
import { claimCursor, moveCursor } from "../db/cursors.ts";
import { loadArtefact } from "../records/artefact.ts";
import { saveReport, WriteConflict } from "../records/save-report.ts";
import type { Registry } from "../registry.ts";
import { log } from "../runtime/log.ts";
import { isoTime } from "../runtime/time.ts";
import { INBOX } from "./keys.ts";

const CURSOR = "import";
const Piece = z.array(Report);

/** Imports one piece of a snapshot from the inbox, and prompts the next. A piece that is cut off is done again. */
export async function importPiece(registry: Registry, now: number): Promise<void> {
  const { db, env } = registry;
  const [piece, next] = (await env.BUCKET.list({ prefix: INBOX, limit: 2 })).objects;
  if (!piece || !(await claimCursor(db, CURSOR, now))) return;
  const reports = Piece.safeParse(tryParseJson(await (await env.BUCKET.get(piece.key))?.text())).data;
  let imported = 0;
  for (const report of reports ?? []) imported += Number(await importReport(registry, report, now));
  await env.BUCKET.delete(piece.key);
  await moveCursor(db, CURSOR, { dueAt: 0 });
  if (reports) log("import.piece", { imported, skipped: reports.length - imported });
  else log("import.unreadable", { level: "warn", message: `${piece.key} held no records, and was deleted.` });
  if (next) await sendTasks(env, "crawl", [{ task: "import" }]);
}

/** It keeps its own dates, and gives way to anything that this registry has scanned or that is newer. */
async function importReport(registry: Registry, given: Report, now: number): Promise<boolean> {
  if (!isCanonical(given.id)) return false;
  const artefact = await loadArtefact(registry, { id: given.id, version: null });
  const { stored, slug } = artefact;
  // A date in the future would put off its recheck.
  const checkedAt = Math.min(Date.parse(given.checkedAt), now);
  if (stored && (stored.evidenceKey !== null || stored.checkedAt > checkedAt)) return false;
  const { links: _links, stale: _stale, lastFailure: _lastFailure, ...rest } = given;
  const report = { ...rest, slug, checkedAt: isoTime(checkedAt) };
  // Its changes are stored as events, or the next scan would forget a takeover that another registry saw.
  const events = stored?.summary.version === report.version ? [] : report.changes;
  return saveReport(registry, artefact, { report, events, discovered: true }).catch((error: unknown) => {
    if (error instanceof WriteConflict) return false;
    throw error;
  });
}

function isCanonical(id: string): boolean {
  try {
    return parseIdentifier(id)?.id === id;
  } catch {
    return false;
  }
}
