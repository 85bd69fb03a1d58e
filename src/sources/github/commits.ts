import * as z from "zod/mini";
import { DAY_MS } from "../discovery.ts";
import { type AnswerCache, readAnswerIfAny } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askGithub, GONE, type Place } from "./client.ts";
import type { PublicRepository } from "./repository.ts";

export const RECENT_COMMITS = 50;
const ACTIVE_WITHIN_MS = 90 * DAY_MS;
const EMPTY_REPOSITORY = 409;
/** A commit, the same as `git describe` writes it (`v1.0.0-1-gabc1234`), a pull request, and `<fork's owner>:<branch>`. */
const NO_BRANCH_OR_TAG = [/^[0-9a-f]{4,64}$/i, /-g[0-9a-f]{4,64}$/i, /^(?:refs\/)?pull\//i, /:/];

export const CommitSha = z.string().check(z.regex(/^[0-9a-f]{40,64}$/));

const CommitList = z.array(
  z.object({
    sha: CommitSha,
    commit: z.object({ committer: z.nullable(z.object({ date: z.optional(z.string()) })) }),
    author: z.nullable(z.object({ login: z.optional(z.string()), type: z.optional(z.string()) })),
  }),
);

export interface History {
  /** The newest commit that changed the folder. */
  commit: string;
  /** As the committer claims. */
  committedAt: string | null;
  /** Accounts, bots aside, that wrote one of the recent commits in the last 90 days. */
  activeAuthors: number;
}

export function digestOfCommit(commit: string): string {
  return `git-${commit}`;
}

/** The history of a folder at a ref, by default the default branch. Null when either does not exist. */
export async function fetchHistory(
  upstream: Upstream,
  { owner, repo, folder }: Place,
  { ref, now, cache }: { ref: string | null; now: string; cache: AnswerCache },
): Promise<History | null> {
  const parameters = { owner, repo, sha: ref ?? undefined, path: folder || undefined, per_page: RECENT_COMMITS };
  const expect = [304, ...GONE, EMPTY_REPOSITORY, 422];
  const commits = await cache.ask(upstream, `commits ${owner}/${repo}/${folder} ${ref}`, CommitList, (headers) =>
    askGithub(upstream, "GET /repos/{owner}/{repo}/commits", parameters, { headers, expect }),
  );
  return historyOf(commits ?? [], now);
}

export function historyOf(commits: z.infer<typeof CommitList>, now: string): History | null {
  if (!commits[0]) return null;
  const recent = commits.filter(
    ({ commit, author }) =>
      author?.type === "User" && Date.parse(now) - Date.parse(commit.committer?.date ?? "") <= ACTIVE_WITHIN_MS,
  );
  return {
    commit: commits[0].sha,
    committedAt: commits[0].commit.committer?.date ?? null,
    activeAuthors: new Set(recent.map(({ author }) => author?.login)).size,
  };
}

/** A fork's commits and pull requests answer under the parent's name too. Branches and tags can only be its own. */
export function mayBeForeign(ref: string | null): boolean {
  return NO_BRANCH_OR_TAG.some((form) => form.test(ref ?? ""));
}

export async function isOnDefaultBranch(
  upstream: Upstream,
  { place: { owner, repo }, defaultBranch }: PublicRepository,
  commit: string,
): Promise<boolean> {
  const parameters = { owner, repo, basehead: `${defaultBranch}...${commit}`, per_page: 1 };
  const response = await askGithub(upstream, "GET /repos/{owner}/{repo}/compare/{basehead}", parameters, {
    expect: GONE,
  });
  const answer = await readAnswerIfAny(upstream, response, z.object({ status: z.string() }));
  return answer?.status === "identical" || answer?.status === "behind";
}

/** The tag of the newest release that is neither a draft nor a prerelease. Null when there is none. */
export async function fetchLatestTag(upstream: Upstream, { owner, repo }: Place): Promise<string | null> {
  const route = "GET /repos/{owner}/{repo}/releases/latest";
  const response = await askGithub(upstream, route, { owner, repo }, { expect: GONE });
  return (await readAnswerIfAny(upstream, response, z.object({ tag_name: z.string() })))?.tag_name ?? null;
}
