import { type Context, Hono } from "hono";
import { log } from "../runtime/log.ts";
import { listWebhooks, removeWebhook, retryWebhook, setWebhook } from "../webhooks/manage.ts";
import { Webhook, WebhookName } from "../webhooks/schemas.ts";
import type { App } from "./middleware.ts";
import { readBody } from "./request.ts";

/** Under the operator's routes, since whoever names an address can make the registry call it. */
export const webhookRoutes = new Hono<App>()
  .get("/", async (c) => c.json({ webhooks: await listWebhooks(c.var.registry) }))
  .post("/", async (c) => {
    const [registry, webhook] = [c.var.registry, await readBody(c, Webhook)];
    await setWebhook(registry, webhook);
    log("operator", { route: c.req.path, webhook: webhook.name });
    return c.json((await listWebhooks(registry)).find(({ name }) => name === webhook.name));
  })
  .post("/remove", (c) => change(c, removeWebhook))
  .post("/retry", (c) => change(c, retryWebhook));

async function change(c: Context<App>, action: typeof removeWebhook): Promise<Response> {
  const { name } = await readBody(c, WebhookName);
  const count = await action(c.var.registry, name);
  log("operator", { route: c.req.path, webhook: name, count });
  return c.json({ count });
}
