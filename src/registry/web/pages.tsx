import { Hono } from "hono";
import type { App } from "../api/middleware.ts";
import { showAbout } from "./about.tsx";
import { showApi } from "./api.tsx";
import { sendAsset } from "./assets.ts";
import { sendBadge } from "./badge.ts";
import { showBrowse, takeSearch } from "./browse/browse.tsx";
import { sendChangesFeed, showChanges } from "./changes.tsx";
import { showHome } from "./home.tsx";
import { queueComparison, showComparison } from "./record/compare.tsx";
import { showRecord } from "./record/record.tsx";
import { showRules } from "./rules.tsx";
import { queueScan, showScan } from "./scan.tsx";
import { sendRobots, sendSitemap } from "./sitemap.ts";
import { sendStackFeed } from "./watch/feed.ts";
import { showWatch, takeStack } from "./watch/watch.tsx";

/** What reads no record, and so is free. */
export const staticPages = new Hono<App>()
  .get("/rules", showRules)
  .get("/api", showApi)
  .get("/about", showAbout)
  .get("/robots.txt", sendRobots)
  .get("/assets/:name", sendAsset);

/** Everything else that is for people, crawlers and feed readers. No GET here has anything new scanned. */
export const pages = new Hono<App>()
  .get("/", showHome)
  .get("/registry", showBrowse)
  .post("/registry", takeSearch)
  .get("/badge/:file{.+\\.svg}", sendBadge)
  .get("/tools/:slug{.+}", showRecord)
  .get("/compare/:slug{.+}", showComparison)
  .post("/compare/:slug{.+}", queueComparison)
  .get("/scan", showScan)
  .post("/scan", queueScan)
  .get("/watch", showWatch)
  .post("/watch", takeStack)
  .get("/watch.atom", sendStackFeed)
  .get("/changes", showChanges)
  .get("/changes.atom", sendChangesFeed)
  .get("/sitemap.xml", sendSitemap);
