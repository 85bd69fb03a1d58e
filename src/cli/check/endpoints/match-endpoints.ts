import { splitId, USUAL_PATHS } from "../../../model/identifier.ts";
import { unknownResult } from "../../../model/no-record.ts";
import type { Query } from "../../../model/query.ts";
import type { Checked, Lookup } from "../checked.ts";

/**
 * Looks the queries up, sending only the host of an endpoint, and then matches each path here against the endpoints
 * that are publicly listed on that host. A path may hold a secret; one that is already public holds none.
 */
export async function matchEndpoints(queries: readonly Query[], lookup: Lookup): Promise<Checked[]> {
  const answers = await lookup(queries);
  if (!queries.some((query) => query.type === "target" && query.path !== undefined)) return answers;
  const { isBrandHost } = await import("../../../rules/brands/brands.ts");
  const matches = answers.map((answer, index) => matchPath(queries[index], answer, isBrandHost));
  const listed = matches.filter((match) => typeof match === "string");
  const records = await lookup(listed.map((id) => ({ type: "target", target: { id, version: null } })));
  return matches.flatMap((match) => (typeof match === "string" ? records.splice(0, 1) : match));
}

/** The answer that holds for this path, or the identifier of the listed endpoint to look up instead. */
function matchPath(
  query: Query | undefined,
  answer: Checked,
  isBrandHost: (host: string) => boolean,
): Checked | string {
  if (query?.type !== "target" || query.path === undefined || answer.status === "failed") return answer;
  const { id: host } = query.target;
  const own = host + query.path;
  const recorded = answer.report?.id;
  if (recorded === own) return answer;
  const listed = endpointsIn(answer).filter((id) => id.startsWith(`${host}/`));
  if (listed.includes(own)) return own;
  const speaksForHost = isBrandHost(splitId(host).name);
  if (speaksForHost && !recorded && listed[0]) return listed[0];
  if (speaksForHost || (USUAL_PATHS.includes(query.path) && (!recorded || recorded === host))) return answer;
  if (answer.status === "unknown" && !answer.queued && listed.length === 0) return answer;
  const message =
    "No publicly listed endpoint on that host has this path, and a host's other endpoints may be anyone's.";
  const unlisted = unknownResult(
    answer.source,
    "not-found",
    `${message} To read it, use: policylayer inspect <url>`,
    host,
  );
  return { ...unlisted, snapshot: answer.snapshot };
}

function endpointsIn(answer: Exclude<Checked, { status: "failed" }>): string[] {
  if (answer.status === "ambiguous") return answer.candidates.map(({ id }) => id);
  return [answer.report?.id ?? [], answer.endpoints ?? []].flat();
}
