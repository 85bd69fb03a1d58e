import * as z from "zod/mini";
import { badAnswer, getAnswer } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";

const QUERIES_PER_BATCH = 1000;
const MOST_ROUNDS = 10;

const BatchAnswer = z.object({
  results: z.array(
    z.object({ vulns: z.optional(z.array(z.object({ id: z.string() }))), next_page_token: z.optional(z.string()) }),
  ),
});

const Affected = z.object({
  package: z.optional(z.object({ ecosystem: z.string(), name: z.string() })),
  ranges: z.nullish(z.array(z.object({ events: z.array(z.object({ fixed: z.optional(z.string()) })) }))),
});
export const OsvRecord = z.object({
  id: z.string(),
  summary: z.optional(z.string()),
  withdrawn: z.optional(z.string()),
  aliases: z.nullish(z.array(z.string())),
  severity: z.nullish(z.array(z.object({ score: z.string() }))),
  affected: z.nullish(z.array(Affected)),
  database_specific: z.optional(z.record(z.string(), z.unknown())),
});
export type OsvRecord = z.infer<typeof OsvRecord>;

export interface OsvQuery {
  ecosystem: "npm" | "PyPI";
  name: string;
  /** Without one, every version matches. */
  version?: string;
}

/** The ids of the advisories that match each query, in the queries' order. */
export async function queryAdvisoryIds(osv: Upstream, queries: OsvQuery[]): Promise<string[][]> {
  const asked = queries.map((query): { query: OsvQuery; ids: string[]; page?: string } => ({ query, ids: [] }));
  const pending = [...asked];
  for (let round = 0; pending.length > 0; round++) {
    if (round === MOST_ROUNDS) throw badAnswer(osv, "gave too many pages");
    const batch = pending.splice(0, QUERIES_PER_BATCH);
    const body = JSON.stringify({
      queries: batch.map(({ query: { version, ...name }, page }) => ({ package: name, version, page_token: page })),
    });
    const options = { method: "POST", headers: { "content-type": "application/json" }, body };
    const { results } = await getAnswer(osv, "/v1/querybatch", BatchAnswer, options);
    if (results.length !== batch.length) throw badAnswer(osv, "did not answer every query");
    // Each result pages on its own.
    for (const [index, each] of batch.entries()) {
      each.ids.push(...(results[index]?.vulns ?? []).map(({ id }) => id));
      each.page = results[index]?.next_page_token;
      if (each.page) pending.push(each);
    }
  }
  return asked.map(({ ids }) => ids);
}

export function fetchAdvisory(osv: Upstream, id: string): Promise<OsvRecord> {
  return getAnswer(osv, `/v1/vulns/${encodeURIComponent(id)}`, OsvRecord);
}

/** The versions in which a record says that this package is fixed. */
export function fixedVersions(record: OsvRecord, { ecosystem, name }: OsvQuery): string[] {
  const spelling = (text: string): string => (ecosystem === "PyPI" ? text.toLowerCase().replace(/[-_.]+/g, "-") : text);
  return (record.affected ?? [])
    .filter((each) => each.package?.ecosystem === ecosystem && spelling(each.package.name) === spelling(name))
    .flatMap(({ ranges }) => ranges ?? [])
    .flatMap(({ events }) => events.flatMap(({ fixed }) => fixed ?? []));
}
