import * as z from "zod/mini";
import { DAY_MS, PAGE_SIZE } from "../discovery.ts";
import { readAnswerIfAny } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askGithub, GONE, type Place } from "./client.ts";

const LOOK_BACK_MS = 180 * DAY_MS;
/** An issue younger than this is not yet counted as waiting. */
const GRACE_MS = 7 * DAY_MS;
const HOUR_MS = 3_600_000;
const MAINTAINERS = ["OWNER", "MEMBER", "COLLABORATOR"];

const Issue = z.object({
  number: z.number(),
  created_at: z.string(),
  closed_at: z.nullish(z.string()),
  comments: z.number(),
  author_association: z.optional(z.string()),
  pull_request: z.optional(z.object({})),
});
type Issue = z.infer<typeof Issue>;
const Comment = z.object({ issue_url: z.string(), created_at: z.string(), author_association: z.optional(z.string()) });
type Comment = z.infer<typeof Comment>;

type Post = Pick<Comment, "created_at" | "author_association">;
type Thread = Post & Pick<Issue, "closed_at"> & { replies: Post[] };

/** `responseHoursOf` one page of issues and one of comments. */
export async function fetchIssueResponseHours(upstream: Upstream, place: Place, now: string): Promise<number | null> {
  const issues = (await newest(upstream, place, "issues", Issue)).filter(
    (issue) => !issue.pull_request && isRecentOutsiders(issue, now),
  );
  const commented = issues.some((issue) => issue.comments > 0);
  const comments = commented ? await newest(upstream, place, "issues/comments", Comment) : [];
  // A full page may have left out the first answer to anything opened before its oldest comment.
  const seenFrom = comments.length >= PAGE_SIZE ? (comments.at(-1)?.created_at ?? "") : "";
  const threads = issues
    .filter((issue) => issue.created_at >= seenFrom)
    .map((issue) => ({
      ...issue,
      replies: comments.filter(({ issue_url }) => issue_url.endsWith(`/${issue.number}`)),
    }));
  return responseHoursOf(threads, now);
}

/**
 * The median hours until a maintainer answered or closed an outsider's recent issue. One still waiting counts with its
 * age. Null when there is no such issue.
 */
export function responseHoursOf(issues: Thread[], now: string): number | null {
  const waits = issues
    .filter((issue) => isRecentOutsiders(issue, now))
    .flatMap((issue) => waitOf(issue, Date.parse(now)))
    .sort((left, right) => left - right);
  const median = waits[Math.floor(waits.length / 2)];
  return median === undefined ? null : Math.round((median / HOUR_MS) * 10) / 10;
}

function isRecentOutsiders(issue: Post, now: string): boolean {
  return !byMaintainer(issue) && Date.parse(now) - Date.parse(issue.created_at) <= LOOK_BACK_MS;
}

async function newest<Item>(
  upstream: Upstream,
  { owner, repo }: Place,
  list: "issues" | "issues/comments",
  item: z.ZodMiniType<Item>,
): Promise<Item[]> {
  const state = list === "issues" ? "all" : undefined;
  const parameters = { owner, repo, state, sort: "created", direction: "desc", per_page: PAGE_SIZE };
  // 410 says that issues are switched off.
  const response = await askGithub(upstream, `GET /repos/{owner}/{repo}/${list}`, parameters, {
    expect: [...GONE, 410],
  });
  return (await readAnswerIfAny(upstream, response, z.array(item))) ?? [];
}

function waitOf(issue: Thread, end: number): number[] {
  const answers = issue.replies.filter(byMaintainer);
  const times = [...answers.map((answer) => answer.created_at), issue.closed_at ?? ""].map(Date.parse);
  const answeredAt = Math.min(...times.filter(Number.isFinite));
  const wait = Math.min(answeredAt, end) - Date.parse(issue.created_at);
  return Number.isFinite(answeredAt) || wait > GRACE_MS ? [Math.max(wait, 0)] : [];
}

function byMaintainer({ author_association }: Post): boolean {
  return MAINTAINERS.includes(author_association ?? "");
}
