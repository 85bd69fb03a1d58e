import { existsSync, globSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { serveRegistry } from "../../scripts/start/local-registry.ts";
import { prepareRow } from "../../src/registry/records/prepare.ts";
import { documentOf } from "../../src/registry/search/document.ts";
import { STATIC_RANK_STEP } from "../../src/registry/search/static-rank.ts";
import { judge } from "../../src/rules/judge.ts";
import { evidenceFor, type Naming, namingOf, SHAPES } from "./synthetic.ts";

const BLANKS: Naming = { owner: "qqowner", topic: "qqtopic" };
const BLANK = /qqowner|qqtopic/g;

type Shape = Awaited<ReturnType<typeof shapeOf>>;

/**
 * A data folder with this many synthetic records. The product's own code judges and prepares each shape once, and the
 * rows then go straight into SQLite. R2 stays empty, since no lookup or search reads it. It is good for one day, as
 * a record's first lookup of a day also writes.
 */
export async function syntheticData(count: number, cache: string): Promise<string> {
  const now = new Date();
  const folder = join(cache, `records-${count}-${now.toISOString().slice(0, 10)}`);
  if (existsSync(folder)) return folder;
  console.log(`  note     building ${count.toLocaleString("en")} synthetic records`);
  const draft = `${folder}.draft`;
  rmSync(draft, { recursive: true, force: true });
  await (await serveRegistry({ data: draft, settings: { POLICYLAYER_UPSTREAMS: "none" } })).close();
  const shapes: Shape[] = [];
  for (let shape = 0; shape < Math.min(count, SHAPES); shape++) shapes.push(await shapeOf(shape, now));
  const database = new DatabaseSync(databaseIn(draft));
  fill(database, shapes, count, now.getTime());
  database.close();
  renameSync(draft, folder);
  return folder;
}

/** The file behind the local D1. */
export function databaseIn(folder: string): string {
  const file = globSync("d1/*/*.sqlite", { cwd: folder }).find((path) => !path.endsWith("metadata.sqlite"));
  if (!file) throw new Error("the local runtime no longer keeps D1 where it used to");
  return join(folder, file);
}

async function shapeOf(shape: number, now: Date) {
  const report = judge(evidenceFor(shape, BLANKS), { checkedAt: now.toISOString() });
  const { row } = await prepareRow(report, report.version ?? "");
  const toolTexts = row.toolTexts && JSON.stringify(row.toolTexts);
  const texts = { summary: JSON.stringify(row.summary), verdict: JSON.stringify(row.verdict), toolTexts };
  const document = await documentOf(report, row.summary);
  return { ...row, ...texts, ...document, slug: report.slug, report: JSON.stringify(row.report) };
}

function fill(database: DatabaseSync, shapes: Shape[], count: number, now: number): void {
  database.exec("pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -500000; begin");
  const record = database.prepare(`
    insert into records (seq, id, slug, revision, visibility, current, summary, wanted_at, search_key, search_hash)
    values (?, ?, ?, 1, 'listed', ?, ?, ${now}, ?, ?)`);
  const report = database.prepare(`
    insert into reports (id, version, checked_at, rules_version, extractor_version, evidence_key, whole_key,
      summary, verdict, report, tool_texts)
    values (?, ?, ${now}, ?, ?, ?, ?, ?, ?, ?, ?)`);
  const search = database.prepare("insert into search (rowid, tags, names, words) values (?, ?, ?, ?)");
  for (let seq = 1; seq <= count; seq++) {
    const shape = shapes[(seq - 1) % shapes.length];
    if (!shape) continue;
    const { owner, topic } = namingOf(seq - 1);
    const named = (text: string): string => text.replace(BLANK, (blank) => (blank === BLANKS.owner ? owner : topic));
    const [id, summary, key] = [
      named(shape.id),
      named(shape.summary),
      BigInt(shape.staticRank * STATIC_RANK_STEP + seq),
    ];
    const versions = [shape.version, shape.rulesVersion, shape.extractorVersion];
    const evidenceKey = `evidence/${shape.hash}.json`;
    record.run(seq, id, named(shape.slug), shape.version, summary, key, shape.hash);
    const answer = [named(shape.verdict), named(shape.report), shape.toolTexts];
    report.run(id, ...versions, evidenceKey, shape.wholeKey, summary, ...answer);
    search.run(key, named(shape.tags), named(shape.names), named(shape.words));
  }
  database.exec("commit; pragma journal_mode = wal");
}
