import { eq } from "drizzle-orm";
import * as z from "zod/mini";
import journal from "../../../migrations/meta/_journal.json" with { type: "json" };
import type { Diagnosis } from "../../model/diagnosis.ts";
import { messageOf } from "../../model/text.ts";
import { tokenMarks } from "../crawl/budgets.ts";
import { lastTick } from "../crawl/last-tick.ts";
import { claimCursor, moveCursor } from "../db/cursors.ts";
import { cursors } from "../db/schema.ts";
import type { Registry } from "../registry.ts";
import { isoTime, MINUTE } from "../runtime/time.ts";
import { startTrialScan, trialScan } from "./trial-scan.ts";
import { describeUpstreams, tryUpstreams } from "./upstream-checks.ts";

const Trial = z.object({ at: z.number(), failures: z.record(z.string(), z.nullable(z.string())) });
type Trial = z.infer<typeof Trial>;

/** Anyone may ask, so the requests and the scan are made at most once a minute, and their results are shared. */
export async function diagnose(registry: Registry): Promise<Diagnosis> {
  const now = Date.now();
  const missingMigrations = await migrationsMissing(registry.env.DB);
  const known = { now: isoTime(now), missingMigrations, crawling: registry.config.crawl };
  if (missingMigrations.length > 0) return { ...known, upstreams: [], scan: null, lastTick: null };
  const { at, failures } = await latestTrial(registry, now);
  const [upstreams, scan, tick] = await Promise.all([
    describeUpstreams(registry, failures),
    trialScan(registry, at),
    lastTick(registry),
  ]);
  return { ...known, upstreams, scan, lastTick: tick ? isoTime(tick.at) : null };
}

async function migrationsMissing(database: D1Database): Promise<string[]> {
  const applied = await database
    .prepare("select name from d1_migrations")
    .all<{ name: string }>()
    .then(({ results }) => results.map(({ name }) => name))
    .catch((error: unknown): string[] => {
      if (messageOf(error).includes("no such table")) return [];
      throw error;
    });
  return journal.entries.map(({ tag }) => `${tag}.sql`).filter((name) => !applied.includes(name));
}

async function latestTrial(registry: Registry, now: number): Promise<Trial> {
  const { db, config } = registry;
  // A new token is tried at once.
  const name = `diagnosis:${tokenMarks(config)}`;
  if (!(await claimCursor(db, name, now))) {
    const [row] = await db.select({ value: cursors.value }).from(cursors).where(eq(cursors.name, name));
    return Trial.safeParse(row?.value).data ?? { at: now, failures: {} };
  }
  const trial = { at: now, failures: await tryUpstreams(registry) };
  await startTrialScan(registry);
  await moveCursor(db, name, { value: trial, dueAt: now + MINUTE });
  return trial;
}
