import { html } from "hono/html";
import type { ChangeEvent, EventPage } from "../../model/events.ts";
import { severityRank } from "../../model/scales.ts";
import { readEvents } from "../records/events.ts";
import type { Registry } from "../registry.ts";
import { DAY, isoTime } from "../runtime/time.ts";
import { pathWith, recordPath } from "./links.ts";
import { type ChangeQuery, PAGE_LENGTH } from "./parts/change-list.tsx";
import { type Markup, type PageContext, sendMarkup } from "./respond.ts";

/** An entry that is no change, but a reason why changes may be missing. No severity filters it out. */
export interface Notice {
  key: string;
  kind: string;
  path: string;
  title: string;
  at?: string;
}

interface Feed {
  title: string;
  /** The page that shows the same changes. The feed is at that path with `.atom` added. */
  page: string;
  names?: string[];
  notices?: Notice[];
  query: ChangeQuery;
}

export async function sendFeed(
  c: PageContext,
  registry: Registry,
  { title, page, names, notices = [], query }: Feed,
): Promise<Response> {
  const origin = c.var.origin;
  const { events, nextCursor } = await readEntries(registry, query);
  const parameters = { id: names, severity: query.severity };
  const feedAt = (cursor?: string | number): string => origin + pathWith(`${page}.atom`, { ...parameters, cursor });
  const today = Date.now() - (Date.now() % DAY);
  const entries = [
    ...(query.cursor === undefined ? notices : []).map((notice) => {
      const time = Date.parse(notice.at ?? "") || today;
      return { time, markup: noticeOf(origin, notice, time) };
    }),
    ...events.map((event) => ({ time: timeOf(event), markup: entryOf(origin, event) })),
  ].sort((left, right) => right.time - left.time);
  const feed = html`<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>${feedAt()}</id>
  <title type="text">${title}</title>
  <updated>${isoTime(entries[0]?.time ?? Date.now())}</updated>
  <author><name>policylayer registry</name></author>
  <link rel="self" href="${feedAt(query.cursor)}"/>
  <link rel="alternate" type="text/html" href="${origin + pathWith(page, parameters)}"/>
  ${nextCursor && html`<link rel="next" href="${feedAt(nextCursor)}"/>`}
${entries.map(({ markup }) => markup)}</feed>
`;
  return sendMarkup(c, "application/atom+xml", feed);
}

/**
 * The changes that were noticed last, so that one with an old date still reaches a reader. Few readers ask for a next
 * page, so the first also keeps the grave changes that a flood of small ones would push out.
 */
async function readEntries(registry: Registry, query: ChangeQuery): Promise<Pick<EventPage, "events" | "nextCursor">> {
  const { events, nextCursor } = await readEvents(registry, { ...query, order: "newest", limit: PAGE_LENGTH });
  if (!nextCursor || query.cursor !== undefined) return { events, nextCursor };
  const graver = (["High", "Critical"] as const).filter(
    (each) => severityRank(each) > severityRank(query.severity ?? "Low"),
  );
  const rest = { ids: query.ids, cursor: Number(nextCursor), order: "newest", limit: PAGE_LENGTH } as const;
  const pages = await Promise.all(graver.map((severity) => readEvents(registry, { ...rest, severity })));
  const all = [...events, ...pages.flatMap((each) => each.events)];
  return { events: [...new Map(all.map((event) => [event.seq, event])).values()], nextCursor };
}

function noticeOf(origin: string, { key, kind, path, title }: Notice, time: number): Markup {
  return html`  <entry>
    <id>${origin + path}#${key}</id>
    <title type="text">${title}</title>
    <updated>${isoTime(time)}</updated>
    <link rel="alternate" type="text/html" href="${origin + path}"/>
    <category term="${kind}"/>
    <summary type="text">${title}</summary>
  </entry>
`;
}

/** All text is of the type `text`, so a reader has no markup to interpret. */
function entryOf(origin: string, event: ChangeEvent): Markup {
  const { seq, id, slug, version, severity, rule, detail } = event;
  const page = origin + recordPath(slug);
  return html`  <entry>
    <id>${page}#event-${seq}</id>
    <title type="text">${id}: ${detail}</title>
    <updated>${isoTime(timeOf(event))}</updated>
    <link rel="alternate" type="text/html" href="${page}#changes"/>
    <category term="${severity}"/>
    <category term="${rule}"/>
    <summary type="text">${detail} (${severity}, ${rule}${version === null ? "" : `, in ${version}`})</summary>
  </entry>
`;
}

/** The date may be an upstream's, and a reader drops the whole feed over one that is malformed. */
function timeOf({ at }: ChangeEvent): number {
  return Date.parse(at) || 0;
}
