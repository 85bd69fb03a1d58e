import { and, eq, gt, isNotNull, lte, max } from "drizzle-orm";
import { html } from "hono/html";
import * as z from "zod/mini";
import { Problem } from "../api/problem.ts";
import { readParameters } from "../api/request.ts";
import { records } from "../db/schema.ts";
import type { Registry } from "../registry.ts";
import { recordPath } from "./links.ts";
import { cachedFor, type Markup, type PageContext, send, sendMarkup } from "./respond.ts";

/** A part covers this many row numbers. Rows are never deleted, so a record stays in its part. */
export const PART_SIZE = 5000;
const FIXED_PAGES = ["/", "/registry", "/changes", "/watch", "/rules", "/api", "/about"];
const NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9";
const CACHE_SECONDS = 3600;

const SitemapParameters = z.object({ part: z.optional(z.coerce.number().check(z.int(), z.gte(0))) });

export function sendRobots(c: PageContext): Response {
  const closed = ["/v1/", "/mcp", "/scan", "/watch?", "/watch.atom", "/registry?", "/changes?", "/tools/*?"];
  const lines = ["User-agent: *", ...closed.map((path) => `Disallow: ${path}`)];
  const text = `${lines.join("\n")}\n\nSitemap: ${c.var.origin}/sitemap.xml\n`;
  return send(c, "text/plain", text, cachedFor(CACHE_SECONDS));
}

/** The index reads one row, and a part one range of the primary key. */
export async function sendSitemap(c: PageContext): Promise<Response> {
  const { part } = readParameters(c, SitemapParameters);
  const { registry, origin } = c.var;
  const [last] = await registry.db.select({ seq: max(records.seq) }).from(records);
  const parts = Math.max(1, Math.ceil((last?.seq ?? 0) / PART_SIZE));
  if (part !== undefined && part >= parts) throw new Problem(404, "The sitemap has no such part.");
  const body = part === undefined ? indexOf(origin, parts) : urlsOf(origin, await pathsIn(registry, part));
  return sendMarkup(
    c,
    "application/xml",
    html`<?xml version="1.0" encoding="utf-8"?>\n${body}\n`,
    cachedFor(CACHE_SECONDS),
  );
}

async function pathsIn({ db }: Registry, part: number): Promise<string[]> {
  const inPart = and(gt(records.seq, part * PART_SIZE), lte(records.seq, (part + 1) * PART_SIZE));
  const rows = await db
    .select({ slug: records.slug })
    .from(records)
    .where(and(inPart, eq(records.visibility, "listed"), isNotNull(records.current)));
  return [...(part === 0 ? FIXED_PAGES : []), ...rows.map(({ slug }) => recordPath(slug))];
}

function indexOf(origin: string, parts: number): Markup {
  const entries = Array.from(
    { length: parts },
    (_, part) => html`<sitemap><loc>${origin}/sitemap.xml?part=${part}</loc></sitemap>\n`,
  );
  return html`<sitemapindex xmlns="${NAMESPACE}">\n${entries}</sitemapindex>`;
}

function urlsOf(origin: string, paths: string[]): Markup {
  return html`<urlset xmlns="${NAMESPACE}">\n${paths.map((path) => html`<url><loc>${origin + path}</loc></url>\n`)}</urlset>`;
}
