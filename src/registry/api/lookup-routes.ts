import { type Context, Hono } from "hono";
import type { LookupQuery } from "../../model/result.ts";
import { type Answer, answerQueries, jsonOf } from "../lookup/lookup.ts";
import { headersFor } from "./headers.ts";
import type { App } from "./middleware.ts";
import { Problem } from "./problem.ts";
import { readBody, readParameters } from "./request.ts";
import { LookupBody, LookupParameters } from "./schemas.ts";

export const lookupRoutes = new Hono<App>()
  .get("/", async (c) => {
    const { tools, ...query } = readParameters(c, LookupParameters);
    const answers = await answer(c, [query], tools);
    const [result] = answers;
    if (result?.status === "unknown" && result.reason === "invalid") throw new Problem(400, result.message);
    return jsonResponse(c, answers.map(jsonOf).join());
  })
  .post("/", async (c) => {
    const { queries, tools = c.req.query("tools") } = await readBody(c, LookupBody);
    return jsonResponse(c, `{"results":[${(await answer(c, queries, tools)).map(jsonOf).join()}]}`);
  });

function answer(c: Context<App>, queries: LookupQuery[], tools: string | undefined): Promise<Answer[]> {
  const { registry, meter, origin } = c.var;
  const polling = c.req.header("cache-control")?.includes("no-cache");
  return answerQueries(registry, meter, queries, { origin, allTools: tools === "all", polling });
}

/** Each header that is set afterwards is a call into the runtime, so these answers begin with them all. */
function jsonResponse(c: Context<App>, json: string): Response {
  return new Response(json, { headers: { "Content-Type": "application/json", ...headersFor(c) } });
}
