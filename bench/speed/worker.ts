// The product's Worker, with the two baselines beside it in the same isolate and on the same bindings.
import { Hono } from "hono";
import type { Env } from "../../src/registry/env.ts";
import product from "../../src/registry/worker.ts";

export * from "../../src/registry/worker.ts";

const NO_LIMITS = { minute: 1e12, day: 1e12, scans: 0 };

const hello = new Hono().get("/hello", (c) => c.text("Hello, world"));

export default {
  ...product,
  fetch(request, env, context) {
    if (request.url.endsWith("/hello")) return hello.fetch(request);
    if (request.url.endsWith("/bare-batch")) return bareBatch(request, env);
    return request.url.includes("/bare?") ? bare(request, env) : product.fetch(request, env, context);
  },
} satisfies ExportedHandler<Env>;

/** The least that an uncached lookup could do: one limiter call, and one row sent as it is stored. */
async function bare(request: Request, env: Env): Promise<Response> {
  await env.CLIENT_LIMITER.getByName("bare").charge(1, [], NO_LIMITS);
  const id = new URL(request.url).searchParams.get("q");
  const row = await env.DB.prepare("select report from reports where id = ?").bind(id).first<{ report: string }>();
  return new Response(row?.report, { headers: { "content-type": "application/json" } });
}

/** The same for many rows, to show what carrying their bytes costs by itself. */
async function bareBatch(request: Request, env: Env): Promise<Response> {
  await env.CLIENT_LIMITER.getByName("bare").charge(1, [], NO_LIMITS);
  const { results } = await env.DB.prepare(
    "select report from json_each(?, '$.queries') cross join reports on reports.id = value ->> 'q'",
  )
    .bind(await request.text())
    .all<{ report: string }>();
  return new Response(`[${results.map(({ report }) => report).join()}]`, {
    headers: { "content-type": "application/json" },
  });
}
