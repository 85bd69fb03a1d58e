import { counted } from "../../../model/text.ts";
import { Problem } from "../../api/problem.ts";
import { readParameters } from "../../api/request.ts";
import { type Notice, sendFeed } from "../atom.ts";
import { pathWith, scanPath } from "../links.ts";
import { namesIn } from "../lookups.ts";
import { ChangeParameters } from "../parts/change-list.tsx";
import type { PageContext } from "../respond.ts";
import { idsOf, readWatched, type Watched, warningOf } from "./watched.ts";

/** A reader asks all day, and must not use up its owner's limit. */
const NAMES_PER_UNIT = 20;

export async function sendStackFeed(c: PageContext): Promise<Response> {
  const query = readParameters(c, ChangeParameters);
  const { names, skipped } = await namesIn(c, c.req.queries("id") ?? []);
  if (names.length === 0) throw new Problem(400, "Name at least one record, as ?id=npm:@acme/files.");
  const watched = await readWatched(c, names.sort(), Math.ceil(names.length / NAMES_PER_UNIT));
  const title = `Changes to ${watched.length === 1 ? watched[0]?.exactName : counted(watched.length, "watched record")}`;
  const notices = watched.flatMap(noticesOf);
  if (skipped > 0) {
    const title = `Not watched: ${counted(skipped, "entry", "entries")} that named nothing public.`;
    notices.push({ key: `skipped-${skipped}`, kind: "no-record", path: pathWith("/watch", { id: names }), title });
  }
  return sendFeed(c, c.var.registry, {
    title,
    page: "/watch",
    names,
    notices,
    query: { ...query, ids: idsOf(watched) },
  });
}

/** Its key stays the same until the record is checked again, so that a reader shows it once. */
function noticesOf(each: Watched): Notice[] {
  const warning = warningOf(each);
  if (!warning) return [];
  const { kind, text, at } = warning;
  const key = `${kind}-${Date.parse(each.result.report?.checkedAt ?? "") || 0}`;
  return [{ key, kind, at, path: scanPath(each.exactName), title: `${each.exactName}: ${text}` }];
}
