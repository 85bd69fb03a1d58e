import { Octokit, RequestError } from "octokit";
import { ScanFailure } from "../../model/failure.ts";
import { splitId } from "../../model/identifier.ts";
import { asObject, asString, type JsonObject } from "../../model/json.ts";
import { USER_AGENT } from "../../model/versions.ts";
import { discard, type RequestOptions, readJson, request, retryAfterSeconds } from "../http.ts";
import { badAnswer } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";

/** GitHub asks for at least a minute when it names no time itself. */
const SHORTEST_WAIT_SECONDS = 60;
const LEGALLY_BLOCKED = 451;
/** Deleted and private look alike, and a blocked repository is just as unreadable. */
export const GONE = [404, LEGALLY_BLOCKED];

export interface Place {
  owner: string;
  repo: string;
  /** "" for the root. */
  folder: string;
}

export function placeOf(id: string): Place {
  const [owner = "", repo = "", ...folder] = splitId(id).name.split("/");
  return { owner, repo, folder: folder.join("/") };
}

/** Calls a route such as `GET /repos/{owner}/{repo}`. The body is left unread, so that the caller can cap it. */
export async function askGithub(
  upstream: Upstream,
  route: string,
  parameters: JsonObject,
  { headers, ...options }: Pick<RequestOptions, "headers" | "expect" | "timeoutMs"> = {},
): Promise<Response> {
  let answer: Response | undefined;
  const fetch = async (url: string, init: Pick<RequestOptions, "method" | "headers" | "body">): Promise<Response> => {
    answer = await send(upstream, url, { ...options, method: init.method, headers: init.headers, body: init.body });
    // Octokit reads a body whole and hides one that is cut short, so it is shown none.
    return new Response(null, { status: 204 });
  };
  // Octokit's throttling shares state between requests, which hangs a Worker, and retrying is the queue's job.
  const octokit = new Octokit({
    baseUrl: upstream.baseUrl,
    userAgent: USER_AGENT,
    throttle: { enabled: false },
    retry: { enabled: false },
    request: { fetch },
  });
  try {
    await octokit.request(route, { ...parameters, headers: { "x-github-api-version": "2022-11-28", ...headers } });
  } catch (error) {
    throw error instanceof RequestError && error.cause instanceof ScanFailure ? error.cause : error;
  }
  if (!answer) throw badAnswer(upstream, "gave no answer");
  return answer;
}

export function rateLimited(headers: Headers): ScanFailure {
  const reset = headers.get("x-ratelimit-remaining") === "0" ? Number(headers.get("x-ratelimit-reset")) : 0;
  const untilReset = reset > 0 ? Math.max(Math.ceil(reset - Date.now() / 1000), 1) : undefined;
  const wait = retryAfterSeconds(headers.get("retry-after")) ?? untilReset ?? SHORTEST_WAIT_SECONDS;
  return new ScanFailure("rate-limited", "GitHub's rate limit is spent.", wait);
}

/** A 403 is a rate limit, a blocked repository or a refused token, and only its headers and body tell which. */
async function send(upstream: Upstream, url: string, options: RequestOptions): Promise<Response> {
  const response = await request(upstream, url, { ...options, expect: [...(options.expect ?? []), 401, 403, 429] });
  const { status, headers } = response;
  if (status !== 401 && status !== 403 && status !== 429) return response;
  const body = asObject(await readJson(upstream, response).catch(() => discard(response)));
  if (body.block && options.expect?.includes(LEGALLY_BLOCKED)) return new Response(null, { status: LEGALLY_BLOCKED });
  const spent = headers.get("x-ratelimit-remaining") === "0" || headers.has("retry-after");
  if (status === 429 || spent || /rate limit/i.test(asString(body.message) ?? "")) throw rateLimited(headers);
  throw badAnswer(upstream, `answered HTTP ${status}${upstream.token ? "; check GITHUB_TOKEN" : ""}`);
}
