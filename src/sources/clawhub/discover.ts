import * as z from "zod/mini";
import { toId } from "../../model/identifier.ts";
import { counted } from "../../model/text.ts";
import {
  type Discover,
  type Discovered,
  finishPass,
  namesSetting,
  PAGE_SIZE,
  Pass,
  startPass,
  Watermark,
} from "../discovery.ts";
import { badAnswer, readAnswerIfAny, wellFormed } from "../json-requests.ts";
import { askClawhub, timeOf } from "./client.ts";

const Page = z.object({ items: z.array(z.unknown()), nextCursor: z.nullable(z.string()) });
const Item = z.object({
  name: z.string(),
  ownerHandle: z.string(),
  categories: z.nullish(z.array(z.string())),
  updatedAt: z.number(),
  stats: z.catch(z.nullish(z.object({ downloads: z.optional(z.number()) })), null),
});

const Cursor = z.object({
  /** The categories that the watermark holds for. */
  categories: z.string(),
  watermark: z.optional(Watermark),
  walk: z.optional(z.object({ pass: Pass, page: z.string() })),
});

/** Walks the skills from the most recently updated, down to the watermark. `/skills` would give no owners. */
export const discoverSkills: Discover<Discovered> = async (upstream, settings, stored, now) => {
  const wanted = namesSetting(settings, "POLICYLAYER_CLAWHUB_CATEGORIES", []);
  const categories = [...wanted].sort().join();
  const cursor = Cursor.safeParse(stored).data;
  const { watermark, walk } = cursor?.categories === categories ? cursor : { watermark: undefined, walk: undefined };
  const pass = walk?.pass ?? startPass(watermark, now);

  const query = { family: "skill", sort: "updated", limit: PAGE_SIZE, cursor: walk?.page };
  const response = await askClawhub(upstream, "/packages", query, { expect: walk ? [400] : [] });
  const page = await readAnswerIfAny(upstream, response, Page);
  if (!page) {
    const gaps = ["ClawHub no longer takes the stored cursor, so the pass starts again."];
    return { found: [], nextCursor: { categories, watermark }, done: false, gaps };
  }
  if (walk && page.nextCursor === walk.page) throw badAnswer(upstream, "gave the same page twice");

  const items = wellFormed(page.items, Item);
  const fresh = items.filter(({ updatedAt }) => pass.since === null || updatedAt >= pass.since);
  // ClawHub cannot filter skills by category, so that is done here.
  const found = fresh.filter((item) => inCategories(item.categories, wanted)).flatMap(discoveredOf);
  const odd = page.items.length - items.length;
  const gaps = odd > 0 ? [`ClawHub listed ${counted(odd, "skill")} without an owner or a date.`] : undefined;
  // A page may be short or empty; only a null cursor ends the list.
  if (page.nextCursor === null || fresh.length < items.length) {
    return { found, gaps, nextCursor: { categories, watermark: finishPass(watermark, pass) }, done: true };
  }
  return { found, gaps, nextCursor: { categories, watermark, walk: { pass, page: page.nextCursor } }, done: false };
};

/** Nothing wanted means everything. A skill with no category is in `other`. */
export function inCategories(categories: string[] | null | undefined, wanted: string[]): boolean {
  return wanted.length === 0 || (categories?.length ? categories : ["other"]).some((name) => wanted.includes(name));
}

function discoveredOf({ ownerHandle, name, updatedAt, stats }: z.infer<typeof Item>): Discovered[] {
  const id = toId("clawhub", `${ownerHandle}/${name}`);
  return id ? [{ id, changedAt: timeOf(updatedAt), popularity: stats?.downloads }] : [];
}
