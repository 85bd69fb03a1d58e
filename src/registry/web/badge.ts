import { html } from "hono/html";
import type { RecordSummary } from "../../model/search.ts";
import { summaryOf } from "../records/prepare.ts";
import { lookUpKnown, namesIn } from "./lookups.ts";
import { gradeText } from "./parts/badges.tsx";
import { cachedFor, type Markup, type PageContext, sendMarkup } from "./respond.ts";

const COLOURS = { verified: "#24489f", unverified: "#5b6474", mismatch: "#b3261e", grade: "#2b313c", alarm: "#b3261e" };
const WIDTHS = { narrow: 3.8, other: 7 };
const PADDING = 7;
const CACHE_SECONDS = 300;

interface Segment {
  text: string;
  colour: string;
}

/** It holds only our own words. No colour reads as a pass, and an alarm cannot hide behind a good grade. */
export async function sendBadge(c: PageContext): Promise<Response> {
  const { names } = await namesIn(c, [c.req.param("file")?.replace(/\.svg$/, "") ?? ""]);
  const [result] = names.length === 1 ? await lookUpKnown(c, names) : [];
  // Image proxies show nothing for a 404, so a missing record is said in an ordinary answer.
  const segments = result?.report
    ? segmentsOf(summaryOf(result.report, result.verdict))
    : [{ text: result?.status === "ambiguous" ? "ambiguous name" : "no record", colour: COLOURS.unverified }];
  const badge = badgeOf([{ text: "policylayer", colour: COLOURS.grade }, ...segments], new URL(c.var.origin).host);
  return sendMarkup(c, "image/svg+xml", badge, cachedFor(CACHE_SECONDS));
}

function segmentsOf(record: RecordSummary): Segment[] {
  return [
    { text: record.identity, colour: COLOURS[record.identity] },
    { text: gradeText(record), colour: COLOURS.grade },
    ...(record.alarm ? [{ text: "alarm", colour: COLOURS.alarm }] : []),
  ];
}

function badgeOf(segments: Segment[], host: string): Markup {
  const label = `policylayer registry at ${host}: ${segments
    .slice(1)
    .map(({ text }) => text)
    .join(", ")}`;
  let width = 0;
  const drawn = segments.map(({ text, colour }) => {
    const left = width;
    width += lengthOf(text) + 2 * PADDING;
    return html`<rect x="${left}" width="${width - left}" height="20" fill="${colour}"/>
      <text x="${(left + width) / 2}" y="14" text-anchor="middle" fill="#fff">${text}</text>`;
  });
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="20" role="img" aria-label="${label}">
<title>${label}</title>
<clipPath id="corners"><rect width="${width}" height="20" rx="3"/></clipPath>
<g clip-path="url(#corners)" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">${drawn}</g>
</svg>`;
}

/** In pixels, near enough for Verdana at this size. */
function lengthOf(text: string): number {
  return Math.round(
    [...text].reduce((sum, letter) => sum + ("fijlrt ".includes(letter) ? WIDTHS.narrow : WIDTHS.other), 0),
  );
}
