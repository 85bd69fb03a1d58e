import { sql } from "drizzle-orm";
import { index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Evidence } from "../../model/evidence.ts";
import { SOURCES } from "../../model/identifier.ts";
import type { Listing } from "../../model/origin.ts";
import type { Change, Report, ToolText } from "../../model/report.ts";
import type { UnknownReason, Verdict } from "../../model/result.ts";
import type { RecordSummary } from "../../model/search.ts";

// Times are epoch milliseconds. In a key, "" stands for no version. The search index and the triggers that keep
// `counts` cannot be declared here, and are in the migrations.

/** `exact` answers exact lookups, but stays out of search, feeds and exports. */
export type Visibility = "listed" | "exact" | "delisted";

/** One row per artefact, never deleted, so that its slug never moves. Narrow, because search and the sweep read it. */
export const records = sqliteTable("records", {
  seq: integer().primaryKey(),
  id: text().notNull().unique(),
  slug: text().notNull().unique(),
  /** Raised by every write that changes the record, so that a scan which lost a race writes nothing. */
  revision: integer().notNull(),
  visibility: text().$type<Visibility>().notNull(),
  /** The version in `reports` that an unpinned lookup gets. Null while only pinned versions have been read. */
  current: text(),
  summary: text({ mode: "json" }).$type<RecordSummary>(),
  /** When it was last looked up, to the day. */
  wantedAt: integer("wanted_at"),
  /** Its row in the search index, and a hash of what was put there. */
  searchKey: integer("search_key"),
  searchHash: text("search_hash"),
  /** Whether some of its events or versions have moved to R2. */
  archived: integer({ mode: "boolean" }).notNull().default(false),
});
export type RecordRow = typeof records.$inferSelect;

/** The prepared answer for one version. The large columns come last, so that reading the others stays cheap. */
export const reports = sqliteTable(
  "reports",
  {
    id: text().notNull(),
    version: text().notNull(),
    checkedAt: integer("checked_at").notNull(),
    rulesVersion: text("rules_version").notNull(),
    extractorVersion: text("extractor_version").notNull(),
    /** An upstream that the scan could do without was failing, so it is worth repeating soon. */
    interrupted: integer({ mode: "boolean" }).notNull().default(false),
    /** In R2. Null for a report that was imported rather than scanned. */
    evidenceKey: text("evidence_key"),
    /** The whole report in R2, when the row does not hold all of it. */
    wholeKey: text("whole_key"),
    summary: text({ mode: "json" }).$type<RecordSummary>().notNull(),
    /** In brief, as a lookup sends it. Both are null when even that is too large for a row, or it has been moved to R2. */
    verdict: text({ mode: "json" }).$type<Verdict>(),
    report: text({ mode: "json" }).$type<Report>(),
    /** What `report` leaves out of each of its tools, unless the whole is in R2. Few lookups read it. */
    toolTexts: text("tool_texts", { mode: "json" }).$type<ToolText[]>(),
  },
  (table) => [primaryKey({ columns: [table.id, table.version] })],
);
export type ReportRow = typeof reports.$inferSelect;

/** A scan of `mcp:<name>` fetches that entry of the MCP Registry, which then leads to artefacts. */
export const SCAN_SOURCES = [...SOURCES, "mcp"] as const;
export type ScanSource = (typeof SCAN_SOURCES)[number];

/** On-demand scans have a queue of their own, so that a crawl never delays them. */
export const LANES = ["demand", "crawl"] as const;
export type Lane = (typeof LANES)[number];

/**
 * What `dueAt` means in each state:
 * - `waiting`: when to put it on its queue;
 * - `queued`: when to take its message for lost;
 * - `dead`: when to try once more;
 * - `absent`: when to forget that there was nothing to record, or with `failures`, when to make sure.
 */
export type ScanState = "waiting" | "queued" | "dead" | "absent";

/** Scans that have not given a report. This table is the truth about pending work; queue messages only prompt it. */
export const scans = sqliteTable(
  "scans",
  {
    id: text().notNull(),
    /** The version that was asked for. */
    version: text().notNull(),
    source: text().$type<ScanSource>().notNull(),
    lane: text().$type<Lane>().notNull(),
    state: text().$type<ScanState>().notNull(),
    dueAt: integer("due_at").notNull(),
    updatedAt: integer("updated_at").notNull(),
    /** Whether a public source named it, rather than only a lookup. */
    discovered: integer({ mode: "boolean" }).notNull().default(false),
    lookups: integer().notNull().default(0),
    failures: integer().notNull().default(0),
    reason: text().$type<UnknownReason>(),
    message: text(),
    /** For a repository that is no server itself: the servers and skills inside it. */
    members: text({ mode: "json" }).$type<string[]>(),
    /** How widely it is used, by its source's own measure. The crawl takes the highest first. */
    priority: integer().notNull().default(0),
  },
  (table) => [
    primaryKey({ columns: [table.id, table.version] }),
    index("scans_due").on(table.source, table.lane, table.state, table.dueAt),
    index("scans_by_priority")
      .on(table.source, table.lane, table.priority)
      .where(sql`state = 'waiting' and priority > 0`),
  ],
);
export type ScanRow = typeof scans.$inferSelect;

export const events = sqliteTable(
  "events",
  {
    seq: integer().primaryKey({ autoIncrement: true }),
    id: text().notNull(),
    /** The same for the same change, so that it is stored once. */
    key: text().notNull(),
    /** An index into `SEVERITIES`. */
    severity: integer().notNull(),
    change: text({ mode: "json" }).$type<Change>().notNull(),
  },
  (table) => [
    uniqueIndex("events_once").on(table.id, table.key),
    index("events_by_record").on(table.id, table.seq),
    index("events_by_severity").on(table.severity, table.seq),
    index("events_by_date").on(table.severity, sql`${table.change} ->> 'at'`),
  ],
);

/** The MCP Registry's entries: a row for each artefact that an entry leads to. */
export const listings = sqliteTable(
  "listings",
  {
    /** In lower case. */
    name: text().notNull(),
    id: text().notNull(),
    listing: text({ mode: "json" }).$type<Listing>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.name, table.id] }), index("listings_by_artefact").on(table.id)],
);

/** Where each piece of recurring work has got to, and when it may go on. */
export const cursors = sqliteTable("cursors", {
  name: text().primaryKey(),
  dueAt: integer("due_at").notNull(),
  value: text({ mode: "json" }),
});

/** Kept by triggers. A name is `<kind> <identity> <action>` for listed records, and the state for scans. */
export const counts = sqliteTable(
  "counts",
  {
    of: text("of_table").$type<"records" | "scans">().notNull(),
    source: text().$type<ScanSource>().notNull(),
    name: text().notNull(),
    count: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.of, table.source, table.name] })],
);

/** A company's own servers, apart from every public table. Only `internal/` reads it. */
export const internalReleases = sqliteTable(
  "internal_releases",
  {
    id: text().notNull(),
    /** Counts a server's publications, so that two at once cannot both build on the same one. */
    revision: integer().notNull(),
    version: text(),
    upstreamName: text("upstream_name").notNull(),
    indexes: text({ mode: "json" }).$type<string[]>().notNull(),
    /** Since the release before. */
    changes: text({ mode: "json" }).$type<Change[]>().notNull(),
    evidence: text({ mode: "json" }).$type<Evidence>().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.id, table.revision] }),
    index("internal_by_upstream_name").on(table.upstreamName),
  ],
);

export const webhooks = sqliteTable("webhooks", {
  name: text().primaryKey(),
  url: text().notNull(),
  format: text().$type<"standard" | "slack">().notNull(),
  secret: text(),
  /** The least to tell of, as an index into `SEVERITIES`. */
  severity: integer().notNull(),
});

export const webhookServers = sqliteTable(
  "webhook_servers",
  { id: text().notNull(), webhook: text().notNull() },
  (table) => [primaryKey({ columns: [table.id, table.webhook] })],
);

/** Changes that a webhook has not taken yet. A trigger on `events` adds those of public records. */
export const deliveries = sqliteTable(
  "deliveries",
  {
    id: text().primaryKey(),
    webhook: text().notNull(),
    server: text().notNull(),
    change: text({ mode: "json" }).$type<Change>().notNull(),
    attempts: integer().notNull(),
    /** When to put it on the queue. Null once it is given up. */
    dueAt: integer("due_at"),
    failure: text(),
  },
  (table) => [index("deliveries_due").on(table.dueAt)],
);
