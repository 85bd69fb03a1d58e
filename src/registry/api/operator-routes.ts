import { type Context, Hono } from "hono";
import { InvalidName, parseIdentifier, type Target } from "../../model/identifier.ts";
import { Publication } from "../../model/internal.ts";
import { delist, rebuildSearch, relist, rescan, retryDeadLetters } from "../crawl/operator-actions.ts";
import { publish, unpublish } from "../internal/publish.ts";
import { log } from "../runtime/log.ts";
import { requireOperator } from "./access.ts";
import type { App } from "./middleware.ts";
import { readBody } from "./request.ts";
import { OperatorTargets } from "./schemas.ts";
import { webhookRoutes } from "./webhook-routes.ts";

export const operatorRoutes = new Hono<App>()
  .use(requireOperator)
  .route("/webhooks", webhookRoutes)
  .post("/rescan", async (c) => done(c, await rescan(c.var.registry, await readTargets(c))))
  .post("/delist", async (c) => done(c, await delist(c.var.registry, await readTargets(c))))
  .post("/relist", async (c) => done(c, await relist(c.var.registry, await readTargets(c))))
  .post("/publish", async (c) => {
    const published = await publish(c.var.registry, await readBody(c, Publication));
    log("operator", { route: c.req.path, count: 1 });
    return c.json(published);
  })
  .post("/unpublish", async (c) => done(c, await unpublish(c.var.registry, await readTargets(c))))
  .post("/retry", async (c) => done(c, await retryDeadLetters(c.var.registry)))
  .post("/reindex", async (c) => done(c, await rebuildSearch(c.var.registry)));

async function readTargets(c: Context<App>): Promise<Target[]> {
  const { ids } = await readBody(c, OperatorTargets);
  return ids.map((id) => {
    const target = parseIdentifier(id);
    if (!target) throw new InvalidName("Operator routes take whole identifiers, such as npm:@acme/files.");
    return target;
  });
}

function done(c: Context<App>, count: number): Response {
  log("operator", { route: c.req.path, count });
  return c.json({ count });
}
