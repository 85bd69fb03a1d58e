import { singular } from "../../rules/category/words.ts";
import { isAcceptedLicense } from "../../rules/fitness/security.ts";
import { wordsOf } from "../../rules/search/words.ts";
import { DAY_MS, PAGE_SIZE } from "../../sources/discovery.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import type { Criteria, Settings } from "../settings-schema.ts";
import type { Scout, SearchHit } from "./scout.ts";

/** GitHub allows five operators in a query. */
const MOST_KEYWORDS = 6;

/** One search per topic and organisation, since GitHub cannot join those with OR. */
export function githubScout(github: Upstream, settings: Settings["sources"]["github"], now: Date): Scout {
  const places = [
    ...settings.search_topics.map((topic) => `topic:${topic}`),
    ...settings.search_orgs.map((organisation) => `org:${organisation}`),
  ];
  return {
    name: "github",
    async *search(criteria, limit): AsyncIterable<SearchHit[]> {
      const { searchRepositories } = await import("../../sources/github/search.ts");
      for (const place of places) {
        const query = queryOf(criteria, place, now);
        const page = await searchRepositories(github, query, { perPage: Math.min(limit, PAGE_SIZE) });
        // A licence that GitHub does not recognise may still be found in the files.
        const fitting = (page?.hits ?? []).filter(
          ({ stars, license }) =>
            stars >= criteria.min_stars && (license === null || isAcceptedLicense(license, criteria.licenses)),
        );
        yield fitting.map(({ id, description }) => ({ id, description: description ?? undefined }));
      }
    },
  };
}

/** Keywords are reduced to their words, so that none can act as a qualifier. */
function queryOf({ keywords, min_stars, max_age_days }: Criteria, place: string, now: Date): string {
  // GitHub matches whole words, so a plural would miss whatever names one.
  const terms = [...new Set([...keywords, ...keywords.map(singular)])]
    .slice(0, MOST_KEYWORDS)
    .map((keyword) => wordsOf(keyword).join(" "))
    .map((term) => (term.includes(" ") ? `"${term}"` : term));
  const since = max_age_days && new Date(Math.max(now.getTime() - max_age_days * DAY_MS, 0));
  const qualifiers = [
    place,
    "archived:false",
    min_stars > 0 && `stars:>=${min_stars}`,
    since && `pushed:>=${since.toISOString().slice(0, 10)}`,
  ];
  return [terms.join(" OR "), ...qualifiers].filter(Boolean).join(" ");
}
