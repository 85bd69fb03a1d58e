import * as z from "zod/mini";
import { toId } from "../../model/identifier.ts";
import { PAGE_SIZE } from "../discovery.ts";
import { readAnswerIfAny, wellFormed } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askGithub } from "./client.ts";

const SearchAnswer = z.object({
  total_count: z.number(),
  incomplete_results: z.boolean(),
  items: z.array(z.unknown()),
});
const SearchItem = z.object({
  full_name: z.string(),
  private: z.literal(false),
  description: z.nullish(z.string()),
  archived: z.boolean(),
  stargazers_count: z.number(),
  pushed_at: z.nullable(z.string()),
  topics: z.optional(z.array(z.string())),
  license: z.nullish(z.object({ spdx_id: z.nullish(z.string()) })),
});

interface RepositoryHit {
  id: string;
  description: string | null;
  archived: boolean;
  stars: number;
  pushedAt: string | null;
  topics: string[];
  license: string | null;
}

export interface SearchPage {
  hits: RepositoryHit[];
  /** How many match, of which GitHub shows only the first 1,000. */
  total: number;
  /** GitHub ran out of time, so both `hits` and `total` may be short. */
  incomplete: boolean;
}

/** One page of public repositories for a query in GitHub's syntax. Null when GitHub refuses it, as for an unknown `org:`. */
export async function searchRepositories(
  upstream: Upstream,
  query: string,
  { page = 1, perPage = PAGE_SIZE, sort }: { page?: number; perPage?: number; sort?: "stars" } = {},
): Promise<SearchPage | null> {
  const parameters = { q: `${query} is:public`, per_page: perPage, page, sort };
  const response = await askGithub(upstream, "GET /search/repositories", parameters, { expect: [422] });
  const answer = await readAnswerIfAny(upstream, response, SearchAnswer);
  if (!answer) return null;
  const hits = wellFormed(answer.items, SearchItem).flatMap(hitOf);
  return { hits, total: answer.total_count, incomplete: answer.incomplete_results };
}

/** GitHub says `NOASSERTION` of a licence that it does not recognise. */
export function licenseOf(license: { spdx_id?: string | null } | null | undefined): string | null {
  return license?.spdx_id && license.spdx_id !== "NOASSERTION" ? license.spdx_id : null;
}

function hitOf(item: z.infer<typeof SearchItem>): RepositoryHit[] {
  const id = toId("github", item.full_name);
  if (!id) return [];
  const { description = null, archived, stargazers_count: stars, pushed_at: pushedAt, topics = [] } = item;
  return [{ id, description, archived, stars, pushedAt, topics, license: licenseOf(item.license) }];
}
