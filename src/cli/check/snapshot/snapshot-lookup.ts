import { formatTarget, hostOf, splitId, type Target } from "../../../model/identifier.ts";
import { HOST_HAS_ENDPOINTS, unknownResult } from "../../../model/no-record.ts";
import type { Query } from "../../../model/query.ts";
import type { Result } from "../../../model/result.ts";
import type { SnapshotRecord } from "../../../model/snapshot.ts";
import { toolSourcesOf } from "../../../rules/brands/brands.ts";
import { type Candidate, chooseByName, lookupsFor, type NameQuery } from "../../../rules/resolve-name.ts";
import { picksLatest } from "../../../sources/versions.ts";
import { problemOf } from "../../report-error.ts";
import { bestOf, type Checked, type Lookup, withNote } from "../checked.ts";
import { ageOf } from "./snapshot-age.ts";
import { readSnapshot } from "./snapshot-file.ts";

const NO_RECORD = "The snapshot has no record of it.";

/**
 * Answers from a snapshot alone. The file may be gigabytes, so it is read once, and only the records that these
 * queries can lead to are kept. If it is not whole, every lookup fails.
 */
export async function snapshotLookup(file: string, queries: readonly Query[]): Promise<Lookup> {
  const ids = queries.flatMap(idsFor);
  const wanted = new Set([...ids, ...ids.flatMap(toolSourcesOf)]);
  const slugs = new Set(queries.flatMap((query) => (query.type === "name" ? query.name : [])));
  const records: SnapshotRecord[] = [];
  try {
    const { createdAt } = await readSnapshot(file, {
      wants: (id, slug) => wanted.has(id) || wanted.has(hostOf(id)) || slugs.has(slug),
      take: (record) => void records.push(record),
    });
    return async (asked) => asked.map((query) => dated(answer(query, records), createdAt));
  } catch (error) {
    return async (asked) => asked.map((): Checked => ({ status: "failed", error: problemOf(error) }));
  }
}

function idsFor(query: Query): string[] {
  if (query.type === "listing") return [];
  if (query.type === "target") return [query.target.id, query.target.id + (query.path ?? "")];
  return lookupsFor(query).ids;
}

function answer(query: Query, records: SnapshotRecord[]): Checked {
  if (query.type === "target") return answerTarget(query.target, records);
  if (query.type === "listing") {
    return unknownResult("snapshot", "not-found", "A snapshot holds no MCP Registry names. Give the package's name.");
  }
  const choice = chooseByName("snapshot", query, candidatesFor(query, records));
  if ("result" in choice) return choice.result;
  const answers = choice.chosen.map(({ id }) => answerTarget({ id, version: query.version }, records));
  return withNote(bestOf("snapshot", answers), choice.note);
}

/** A snapshot does not say what was looked for and not found, so what it lacks is unchecked. */
function candidatesFor(query: NameQuery, records: SnapshotRecord[]): Candidate[] {
  const { ids, slug } = lookupsFor(query);
  const held = new Set(records.map(({ id }) => id));
  const slugged = records.filter((record) => record.slug === slug).map(({ id }) => id);
  const endpoints = slug ? [...held].filter((id) => ids.includes(hostOf(id))) : [];
  return [...new Set([...slugged, ...ids, ...endpoints])].map((id) => ({
    id,
    status: held.has(id) ? "found" : "unchecked",
  }));
}

function answerTarget(target: Target, records: SnapshotRecord[]): Result {
  const { id, version } = target;
  const record = records.find((each) => each.id === id);
  const endpoints = records.map((each) => each.id).filter((each) => each !== id && hostOf(each) === id);
  if (!record && endpoints.length === 0) return unknownResult("snapshot", "not-found", NO_RECORD, id);
  if (!record) return { ...unknownResult("snapshot", "not-found", HOST_HAS_ENDPOINTS, id), endpoints };
  if (
    version !== null &&
    version !== record.report.version &&
    !picksLatest(splitId(id).source, version, record.report)
  ) {
    const held = formatTarget({ id, version: record.report.version });
    return unknownResult("snapshot", "no-such-version", `The snapshot holds only ${held}, not that version.`, id);
  }
  const { report, verdict } = record;
  return { status: "found", source: "snapshot", report, verdict, ...(endpoints.length > 0 && { endpoints }) };
}

function dated(result: Checked, createdAt: string): Checked {
  if (result.status === "failed") return result;
  return { ...result, snapshot: { createdAt, ageDays: ageOf(createdAt) } };
}
