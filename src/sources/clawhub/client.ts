import { splitId } from "../../model/identifier.ts";
import { type RequestOptions, request } from "../http.ts";
import { type Query, queryString } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";

/** Asks for a path under the API. The configured address may end in `/api/v1` or not. */
export function askClawhub(
  upstream: Upstream,
  path: string,
  query: Query,
  options?: RequestOptions,
): Promise<Response> {
  const base = upstream.baseUrl.replace(/\/api(?:\/v1)?$/, "");
  return request(upstream, `${base}/api/v1${path}?${queryString(query)}`, options);
}

/** A slug alone is ambiguous: a skill's key is its owner and its slug. */
export function keyOf(id: string): { ownerHandle: string; slug: string } {
  const [ownerHandle = "", slug = ""] = splitId(id).name.split("/");
  return { ownerHandle, slug };
}

/** ClawHub's times are epoch milliseconds. */
export function timeOf(milliseconds: number | null | undefined): string | null {
  const date = new Date(milliseconds ?? Number.NaN);
  return Number.isNaN(date.getTime()) ? null : date.toISOString();
}
