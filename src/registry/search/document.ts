import { splitId } from "../../model/identifier.ts";
import type { Report } from "../../model/report.ts";
import { CATEGORIES } from "../../model/scales.ts";
import type { RecordSummary, SearchFilters } from "../../model/search.ts";
import { profileOf } from "../../rules/search/profile.ts";
import { wordsOf } from "../../rules/search/words.ts";
import { hashOf } from "../runtime/hash.ts";
import { nameTerm, stemTerm, wordTerm } from "./index-terms.ts";
import { FIRST_SUSPECT_RANK, staticRankOf } from "./static-rank.ts";

/** A record as the search index holds it. One without stems, as first released, is still found by its words. */
export interface SearchDocument {
  staticRank: number;
  /** Filter values and whole names, each as one term. */
  tags: string;
  names: string;
  words: string;
  hash: string;
}

export async function documentOf(report: Report, summary: RecordSummary): Promise<SearchDocument> {
  const { source, name } = splitId(report.id);
  const staticRank = staticRankOf(report);
  // An imitator is an exact match only for its whole name, never for the borrowed part.
  const lastPart = staticRank < FIRST_SUSPECT_RANK && source !== "remote" ? name.split("/").slice(-1) : [];
  const tags = [
    ...filterTags({
      kind: report.kind,
      source: source === "local" ? undefined : source,
      identity: summary.identity,
      grade: report.riskGrade ?? undefined,
      action: summary.action,
    }),
    ...CATEGORIES.filter((category) => report.categoryCounts[category] > 0).flatMap((category) =>
      filterTags({ category }),
    ),
    ...[report.id, report.slug, name].map((whole) => nameTag("whole", whole)),
    ...lastPart.map((part) => nameTag("part", part)),
    LISTED_TAG,
  ].join(" ");
  const profile = profileOf(report);
  const names = profile.names.map(nameTerm).join(" ");
  const words = [
    ...new Set(profile.words.map(wordTerm)),
    ...(["about", "main", "tools"] as const).flatMap((place) => profile[place].map((stem) => stemTerm(place, stem))),
  ].join(" ");
  return { staticRank, tags, names, words, hash: await hashOf([staticRank, tags, names, words].join("\n")) };
}

/** Every document has it, so that browsing without words or filters is a search like any other. */
export const LISTED_TAG = "0listed";

export function filterTags(filters: SearchFilters): string[] {
  return Object.entries(filters).flatMap(([name, value]) => (value ? [`0${name}${wordsOf(value).join("")}`] : []));
}

export function nameTag(which: "whole" | "part", name: string): string {
  return `0${which}${wordsOf(name).join("0")}`;
}
