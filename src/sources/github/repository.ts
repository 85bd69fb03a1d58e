import * as z from "zod/mini";
import { toId } from "../../model/identifier.ts";
import type { Repository } from "../../model/origin.ts";
import { type AnswerCache, badAnswer } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askGithub, GONE, type Place, placeOf } from "./client.ts";
import { licenseOf } from "./search.ts";

const RepositoryAnswer = z.object({
  id: z.number(),
  full_name: z.string(),
  private: z.boolean(),
  owner: z.object({ type: z.string() }),
  parent: z.optional(z.object({ full_name: z.string() })),
  description: z.nullish(z.string()),
  default_branch: z.string(),
  archived: z.boolean(),
  has_issues: z.optional(z.boolean()),
  stargazers_count: z.number(),
  pushed_at: z.nullable(z.string()),
  topics: z.optional(z.array(z.string())),
  license: z.nullish(z.object({ spdx_id: z.nullish(z.string()) })),
});
/** `login` is asked for so that some other JSON cannot pass for an organisation that has lost its proof. */
const OrganisationAnswer = z.object({
  login: z.string(),
  is_verified: z.optional(z.boolean()),
  blog: z.nullish(z.string()),
});

/** A repository that anyone may read. Whatever reads contents starts from one of these. */
export interface PublicRepository {
  /** Where it is now, which a rename or transfer may have changed, with the folder that was asked for. */
  place: Place;
  /** What GitHub's one answer tells; the figures that take more requests are null. */
  facts: Repository;
  description: string | undefined;
  defaultBranch: string;
  hasIssues: boolean;
  ownedByOrganisation: boolean;
}

/** Null when it does not exist, is blocked, or is private, even if the token could read it. */
export async function fetchRepository(
  upstream: Upstream,
  id: string,
  cache: AnswerCache,
): Promise<PublicRepository | null> {
  const { owner, repo, folder } = placeOf(id);
  const key = `repository ${owner}/${repo}`;
  const answer = await cache.ask(upstream, key, RepositoryAnswer, (headers) =>
    askGithub(upstream, "GET /repos/{owner}/{repo}", { owner, repo }, { headers, expect: [304, ...GONE] }),
  );
  if (!answer || answer.private) {
    cache.forget(key);
    return null;
  }
  return publicRepositoryOf(upstream, answer, folder);
}

export function publicRepositoryOf(
  upstream: Upstream,
  answer: z.infer<typeof RepositoryAnswer>,
  folder: string,
): PublicRepository {
  const currentId = toId("github", answer.full_name);
  if (!currentId) throw badAnswer(upstream, "gave a repository no valid name");
  return {
    place: { ...placeOf(currentId), folder },
    facts: factsOf(currentId, answer),
    description: answer.description ?? undefined,
    defaultBranch: answer.default_branch,
    hasIssues: answer.has_issues ?? true,
    ownedByOrganisation: answer.owner.type === "Organization",
  };
}

/** The host on an organisation's profile if GitHub has verified it. Unverified, that field is free text. */
export async function fetchVerifiedDomain(upstream: Upstream, org: string, cache: AnswerCache): Promise<string | null> {
  const answer = await cache.ask(upstream, `organisation ${org}`, OrganisationAnswer, (headers) =>
    askGithub(upstream, "GET /orgs/{org}", { org }, { headers, expect: [304, 404] }),
  );
  if (!answer?.is_verified || !answer.blog) return null;
  const address = /^https?:\/\//i.test(answer.blog) ? answer.blog : `https://${answer.blog}`;
  return URL.canParse(address) ? new URL(address).hostname.replace(/^www\./, "") : null;
}

function factsOf(id: string, answer: z.infer<typeof RepositoryAnswer>): Repository {
  return {
    id,
    number: answer.id,
    forkOf: answer.parent ? toId("github", answer.parent.full_name) : null,
    verifiedDomain: null,
    pointsTo: null,
    archived: answer.archived,
    stars: answer.stargazers_count,
    pushedAt: answer.pushed_at,
    license: licenseOf(answer.license),
    topics: answer.topics?.toSorted() ?? [],
    hasReadme: null,
    hasTests: null,
    hasCi: null,
    activeMaintainers: null,
    issueResponseHours: null,
  };
}
