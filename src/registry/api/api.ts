import { Hono } from "hono";
import type { JsonObject } from "../../model/json.ts";
import { PRODUCT_VERSION } from "../../model/versions.ts";
import { diagnose } from "../diagnosis/diagnose.ts";
import { readEvents } from "../records/events.ts";
import { readStats } from "../records/stats.ts";
import { searchRecords } from "../search/search.ts";
import { snapshotRoutes } from "../snapshot/routes.ts";
import { internalRoutes } from "./internal-routes.ts";
import { lookupRoutes } from "./lookup-routes.ts";
import type { App } from "./middleware.ts";
import { openApiDocument } from "./openapi.ts";
import { operatorRoutes } from "./operator-routes.ts";
import { recordRoutes } from "./record-routes.ts";
import { readParameters } from "./request.ts";
import { EventParameters, SearchParameters } from "./schemas.ts";

let openApi: JsonObject | undefined;

/** Routes that are free, that need a token, or that charge for a whole batch in one call. */
export const unmeteredApi = new Hono<App>()
  .route("/v1/lookup", lookupRoutes)
  .route("/v1/internal", internalRoutes)
  .route("/v1/operator", operatorRoutes)
  .get("/v1/stats", async (c) => c.json(await readStats(c.var.registry)))
  .get("/openapi.json", (c) => {
    openApi ??= openApiDocument();
    return c.json(openApi);
  })
  .get("/healthz", async (c) => {
    await c.env.DB.prepare("select 1 from records where seq = 0").run();
    return c.json({ status: "ok", version: PRODUCT_VERSION });
  });

/** The rest of what /openapi.json describes. */
export const api = new Hono<App>()
  .route("/v1/records", recordRoutes)
  .route("/v1/snapshot", snapshotRoutes)
  .get("/v1/search", async (c) => c.json(await searchRecords(c.var.registry, readParameters(c, SearchParameters))))
  .get("/v1/events", async (c) => c.json(await readEvents(c.var.registry, readParameters(c, EventParameters))))
  .post("/v1/diagnosis", async (c) => c.json(await diagnose(c.var.registry)));
