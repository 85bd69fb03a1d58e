import type { Content, Surface } from "../../model/content.ts";
import { describeGap, type Gap, gapAbout } from "../../model/gap.ts";
import { plainText } from "../../model/text.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import type { Candidate, Reading, UnreadPart } from "../languages/language.ts";
import { isDispatcher, withDispatchedOperations } from "./dispatchers.ts";
import { mergeCandidates } from "./merge.ts";

/** Over three times the longest list known. It keeps a record inside one database row. */
export const MOST_TOOLS = 5000;
/** Twice what the protocol allows. */
const LONGEST_TOOL_NAME = 256;
const MOST_GAPS = 12;

export interface MergedSurface {
  tools: ToolDefinition[];
  surface: Surface;
}

/** The tools to record, one per name, and the surface that says honestly how much they cover. */
export function settleSurface(
  candidates: readonly ToolDefinition[],
  given: readonly (Gap | string)[],
  method: Surface["method"],
): MergedSurface {
  const named = candidates.filter(({ name }) => name.length <= LONGEST_TOOL_NAME);
  const { tools, truncated } = mergeCandidates(named);
  const gaps = [...given, ...gapAbout("too-many-variants", truncated)];
  if (named.length < candidates.length)
    gaps.push(`Tools with names over ${LONGEST_TOOL_NAME} characters were left out.`);
  const { coverage, ...reasons } = coverageOf(tools, gaps);
  return { tools, surface: { coverage, method, ...reasons } };
}

/** The same for what the languages read in code, where a list may also hide operations behind a dispatcher. */
export function settleReadings(readings: readonly Reading[], others: readonly (Gap | string)[] = []): MergedSurface {
  const candidates = readings.flatMap((reading) => reading.candidates);
  const definitions = candidates.map(({ unread: _, ...definition }) => definition);
  const gaps = [
    ...readings.flatMap((reading) => reading.gaps),
    ...candidates.filter(isDispatcher).flatMap((tool) => gapAbout("dispatcher", [tool])),
    ...gapAbout(
      "unread-schema",
      unreadIn(candidates, "schema", ({ parameters }) => parameters.length > 0),
    ),
    ...gapAbout(
      "unread-description",
      unreadIn(candidates, "description", ({ description }) => Boolean(description)),
    ),
    ...others,
  ];
  if (candidates.length + gaps.length === 0) gaps.push({ kind: "nothing-found" });
  const { tools, surface } = settleSurface(definitions, gaps, "static");
  const unlisted = readings.flatMap((reading) => reading.unlisted ?? []);
  return { tools: withDispatchedOperations(tools, unlisted), surface };
}

/** The tools that are judged without a part of their definition, which no other occurrence of them supplies. */
function unreadIn(candidates: Candidate[], part: UnreadPart, has: (candidate: Candidate) => boolean): Candidate[] {
  const lacks = ({ unread }: Candidate): boolean => unread?.includes(part) ?? false;
  const keyOf = ({ name, description, location }: Candidate): string =>
    JSON.stringify([name, part === "schema" ? description : location]);
  const supplied = new Set(candidates.filter((each) => !lacks(each) && has(each)).map(keyOf));
  const lacking = candidates.filter((each) => lacks(each) && !supplied.has(keyOf(each)));
  return [...new Map(lacking.map((each) => [each.name, each])).values()];
}

/** Keeps as many tools as a record holds. `rank` gives their names, riskiest first, and is asked only past the limit. */
export function withinLimit(content: Content, rank: (content: Content) => string[]): Content {
  if (content.tools.length <= MOST_TOOLS) return content;
  const kept = new Set(rank(content).slice(0, MOST_TOOLS));
  const tools = content.tools.filter(({ name }) => kept.has(name));
  const gap = `Only the ${MOST_TOOLS} riskiest of ${content.tools.length} tools were kept.`;
  return {
    ...content,
    tools,
    surface: { ...content.surface, ...coverageOf(tools, [gap, ...(content.surface.gaps ?? [])]) },
  };
}

function coverageOf(tools: ToolDefinition[], given: (Gap | string)[]): Pick<Surface, "coverage" | "reasons" | "gaps"> {
  if (given.length === 0) return { coverage: "complete", reasons: [] };
  const typed = given.map((gap): Gap => (typeof gap === "string" ? { kind: "other", detail: gap } : gap));
  const gaps = fewest([...new Map(typed.map((gap) => [describeGap(gap), gap])).values()]).map(printable);
  return { coverage: tools.length > 0 ? "partial" : "unknown", reasons: gaps.map(describeGap), gaps };
}

/** A gap that a later scan can close is never dropped, since it is what tells that scan to read again. */
function fewest(gaps: Gap[]): Gap[] {
  if (gaps.length <= MOST_GAPS) return gaps;
  const ranked = gaps.toSorted((left, right) => Number(!left.upstreamOff) - Number(!right.upstreamOff));
  const detail = `There are ${gaps.length - MOST_GAPS + 1} more such gaps.`;
  return [...ranked.slice(0, MOST_GAPS - 1), { kind: "other", detail }];
}

function printable({ location, subject, detail, ...gap }: Gap): Gap {
  return {
    ...gap,
    location: location && { file: plainText(location.file), line: location.line },
    subject: subject && plainText(subject, 80),
    detail: detail && plainText(detail, 300),
  };
}
