import { discoverSkills, inCategories } from "../../sources/clawhub/discover.ts";
import { searchSkills } from "../../sources/clawhub/search.ts";
import { PAGE_SIZE } from "../../sources/discovery.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import type { Settings } from "../settings-schema.ts";
import type { Scout, SearchHit } from "./scout.ts";

/** ClawHub's search needs words. Without keywords, its latest skills are taken. */
export function clawhubScout(clawhub: Upstream, settings: Settings["sources"]["clawhub"], now: Date): Scout {
  const categories = settings.categories.map((name) => name.toLowerCase());
  return {
    name: "clawhub",
    async *search({ keywords }, limit): AsyncIterable<SearchHit[]> {
      if (keywords.length === 0) {
        const filter = { POLICYLAYER_CLAWHUB_CATEGORIES: categories.join() };
        yield (await discoverSkills(clawhub, filter, null, now.toISOString())).found;
        return;
      }
      // Categories are screened here, so more must be asked for.
      const wanted = categories.length > 0 ? PAGE_SIZE : Math.min(limit, PAGE_SIZE);
      const hits = await searchSkills(clawhub, keywords.join(" "), { limit: wanted });
      yield hits
        .filter((hit) => inCategories(hit.categories, categories))
        .map(({ id, description }) => ({ id, description: description ?? undefined }));
    },
  };
}
