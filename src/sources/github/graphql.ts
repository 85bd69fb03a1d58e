import * as z from "zod/mini";
import type { JsonObject } from "../../model/json.ts";
import { badAnswer, readAnswer } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { askGithub, rateLimited } from "./client.ts";

const GraphError = z.object({ type: z.optional(z.string()), path: z.optional(z.array(z.unknown())) });
const GraphAnswer = z.object({
  data: z.nullish(z.record(z.string(), z.unknown())),
  errors: z.optional(z.array(GraphError)),
});

/** One query, which needs a token. Parts of `data` may be missing, and `errors` then says which. */
export async function askGraphql(
  upstream: Upstream,
  query: string,
  variables?: JsonObject,
): Promise<{ data: JsonObject; errors: z.infer<typeof GraphError>[] }> {
  // GitHub Enterprise Server has REST under /api/v3 and GraphQL beside it.
  const url = `${upstream.baseUrl.replace(/\/v3$/, "")}/graphql`;
  const response = await askGithub(upstream, `POST ${url}`, { query, variables });
  const { data, errors = [] } = await readAnswer(upstream, response, GraphAnswer);
  // Rate limits and time-outs arrive as HTTP 200 too.
  if (errors.some(({ type }) => type?.startsWith("RATE_LIMIT"))) throw rateLimited(response.headers);
  if (!data) throw badAnswer(upstream, "refused a GraphQL query");
  return { data, errors };
}
