import { withoutVersion } from "../../model/pasted/names.ts";
import { readPasted } from "../../model/pasted/read-pasted.ts";
import type { SearchAnswer, SearchFilters } from "../../model/search.ts";
import { termsOf } from "../../rules/search/terms.ts";
import type { Registry } from "../registry.ts";
import { filterTags, LISTED_TAG, nameTag } from "./document.ts";
import { MOST_PER_LIST, readLists } from "./matches.ts";
import { listsFor, type Ranking, rank } from "./rank.ts";
import { respell } from "./spelling-correction.ts";
import { readSummariesAt } from "./summaries.ts";

/** `0-<offset>` is a place among the ranked records, and `1-<row id>` one among those that follow them. */
export const SEARCH_CURSOR = /^\d-\d{1,15}$/;

const FURTHER = "select rowid as key from search where search match ?1 and rowid > ?2 limit ?3";

export interface SearchQuery extends SearchFilters {
  /** Words, or anything that can be pasted. Without it, all listed records that pass the filters. */
  q?: string;
  cursor?: string;
  limit: number;
}

interface Found extends Pick<Ranking, "keys" | "isCut"> {
  /** The expression for the records that follow the ranked ones, in order of standing. */
  rest: string;
  didYouMean?: string;
}

type Filtered = (match: string) => string;

/** Listed records, best first. Only so many are ranked, so a search costs about the same in any registry. */
export async function searchRecords(registry: Registry, query: SearchQuery): Promise<SearchAnswer> {
  const { q = "", cursor, limit, ...filters } = query;
  const filtered: Filtered = (match) =>
    [`(${match})`, ...filterTags(filters).map((tag) => `tags:"${tag}"`)].join(" AND ");
  const { words, names } = readPasted(q);
  const found = words
    ? await findWords(registry, words, filtered)
    : await findNames(registry, words === "" ? undefined : names, filtered);
  const page = await pageOf(registry, found, cursor, limit + 1);
  const keys = page.slice(0, limit).map(({ key }) => key);
  return {
    results: await readSummariesAt(registry, keys),
    nextCursor: page.length > limit ? (page[limit - 1]?.cursor ?? null) : null,
    total: found.keys.length,
    totalIsLeast: found.isCut || undefined,
    didYouMean: found.didYouMean,
  };
}

async function findWords(registry: Registry, words: string, filtered: Filtered): Promise<Found> {
  const found = await findSpelt(registry, words, filtered);
  const didYouMean = await respell(registry, words, found.unknown);
  const corrected = didYouMean === undefined ? undefined : await findSpelt(registry, didYouMean, filtered);
  if (!corrected?.keys.length) return found;
  // An imitator may have the very name that was typed, and whoever has it installed must still find its record.
  return { ...corrected, keys: [...new Set([...corrected.keys, ...found.keys])], didYouMean };
}

async function findSpelt(registry: Registry, words: string, filtered: Filtered): Promise<Found & Ranking> {
  const terms = termsOf(words);
  if (terms.length === 0) return { keys: [], isCut: false, unknown: [], rest: "" };
  const lists = listsFor(words, terms);
  const matches = lists.map(({ match }) => filtered(match));
  return { ...rank(terms, lists, await readLists(registry, matches)), rest: matches[0] ?? "" };
}

/** The records that have exactly these names, or without names, all. */
async function findNames(registry: Registry, names: string[] | undefined, filtered: Filtered): Promise<Found> {
  const tags = names?.slice(0, MOST_PER_LIST).map((name) => nameTag("whole", withoutVersion(name))) ?? [LISTED_TAG];
  const matches = tags.map((tag) => filtered(`tags:"${tag}"`));
  const keys = [...new Set((await readLists(registry, matches)).flat())];
  return { keys, isCut: !names && keys.length === MOST_PER_LIST, rest: matches[0] ?? "" };
}

async function pageOf(
  { env }: Registry,
  { keys, isCut, rest }: Found,
  cursor: string | undefined,
  wanted: number,
): Promise<{ key: number; cursor: string }[]> {
  const [part = 0, at = 0] = cursor?.split("-").map(Number) ?? [];
  const ranked =
    part > 0 ? [] : keys.slice(at, at + wanted).map((key, index) => ({ key, cursor: `0-${at + index + 1}` }));
  if (ranked.length === wanted || !isCut) return ranked;
  const { results } = await env.DB.prepare(FURTHER)
    .bind(rest, part > 0 ? at : 0, wanted + keys.length)
    .all<{ key: number }>();
  const shown = new Set(keys);
  const further = results.filter(({ key }) => !shown.has(key)).map(({ key }) => ({ key, cursor: `1-${key}` }));
  return [...ranked, ...further].slice(0, wanted);
}
