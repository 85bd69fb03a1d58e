import type { RecordSummary } from "../../model/search.ts";
import type { Registry } from "../registry.ts";
import { STATIC_RANK_STEP } from "./static-rank.ts";

const SUMMARIES = `
  select records.summary from json_each(?1) as found
  cross join records on records.seq = found.value % ${STATIC_RANK_STEP} where records.visibility = 'listed'`;

/** The records at these row ids of the index, in their order. */
export async function readSummariesAt({ env }: Registry, keys: number[]): Promise<RecordSummary[]> {
  const { results } = await env.DB.prepare(SUMMARIES).bind(JSON.stringify(keys)).all<{ summary: string }>();
  return results.map(({ summary }) => JSON.parse(summary));
}
