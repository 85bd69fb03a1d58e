import * as z from "zod/mini";
import type { Listing } from "../../model/origin.ts";
import { counted } from "../../model/text.ts";
import { type Discover, finishPass, Pass, startPass, Watermark } from "../discovery.ts";
import { badAnswer } from "../json-requests.ts";
import { fetchListingPage } from "./listings.ts";

const Cursor = z.object({
  watermark: z.optional(Watermark),
  walk: z.optional(z.object({ pass: Pass, page: z.string() })),
});

/** Gives the latest version of each name that changed, deleted ones included after the first pass. */
export const syncListings: Discover<Listing> = async (upstream, _settings, stored, now) => {
  const { watermark, walk } = Cursor.safeParse(stored).data ?? {};
  const pass = walk?.pass ?? startPass(watermark, now);
  // Deleted rows come only with `updated_since`, so a later full pass asks for everything since 1970.
  const since = watermark && new Date(pass.since ?? 0).toISOString();
  const page = await fetchListingPage(upstream, { cursor: walk?.page, updated_since: since });
  if (walk && page.nextCursor === walk.page) throw badAnswer(upstream, "gave the same page twice");

  const gaps = page.malformed > 0 ? [`${counted(page.malformed, "listing")} could not be read.`] : undefined;
  // Rows come in order of name, not of time, so the watermark moves only after the last page.
  const nextCursor = page.nextCursor
    ? { watermark, walk: { pass, page: page.nextCursor } }
    : { watermark: finishPass(watermark, pass) };
  return { found: page.listings, gaps, nextCursor, done: page.nextCursor === null };
};
