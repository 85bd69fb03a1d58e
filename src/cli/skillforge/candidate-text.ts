import { DIMENSIONS, type Dimension, type ScoreEvidence } from "../../model/fitness.ts";
import { counted, plainText, quote } from "../../model/text.ts";
import { showScore, WEIGHTS } from "../../rules/fitness/fitness.ts";
import { addressOf } from "../../skillforge/evaluate/start-method.ts";
import { needLabel } from "../../skillforge/setup/describe-needs.ts";
import type { Candidate } from "../../skillforge/store/records.ts";
import { layOut, layOutRows, listNames, type Paragraph, type Row, terminalWidth } from "../terminal/layout.ts";
import { bold, cyan, dim, green, plain, red, yellow } from "../terminal/style.ts";

const MARKS: Record<ScoreEvidence["status"], string> = { met: "+", partial: "~", unmet: "-", missing: "?" };
const BAR_CELLS = 10;

/** The whole evaluation: what it is, what speaks against it, and every score with its evidence. */
export function evaluationLines(candidate: Candidate): string[] {
  const rows = [fitnessRow(candidate), ...statusRows(candidate)];
  const scores = DIMENSIONS.map((dimension) => scoreRow(candidate, dimension));
  // Laid out together, so that both parts share one margin.
  const lines = layOutRows([...rows, { label: "", paragraphs: [{ text: "", whole: true }] }, ...scores]);
  return [...headingLines(candidate), "", ...lines.map((line) => line.trimEnd())];
}

export function headingLines(candidate: Candidate): string[] {
  const { name, kind, description, start } = candidate;
  const place = candidate.folder ?? addressOf(start);
  return [
    `${bold(name)}  ${place ? plainText(place, 300) : sourceOf(candidate)}  ${dim(kind)}`,
    ...(description ? layOut({ text: plainText(description, 300), paint: dim }) : []),
  ];
}

export function fitnessRow(candidate: Candidate): Row {
  const text = [showScore(candidate.fitness_score), confidenceOf(candidate)].filter(Boolean).join(", with ");
  return { label: "Fitness", paragraphs: [{ text, paint: bold }] };
}

export function needsRow({ needs = [] }: Candidate): Row {
  const paragraphs = needs.map((need) => {
    const marks = [need.required ? "required" : "optional", need.secret && "secret"].filter(Boolean).join(", ");
    const said = need.description ? `: ${quote(need.description, 200)}` : "";
    return { text: `- ${needLabel(need)} (${marks})${said}`, hang: 2, paint: need.required ? plain : dim };
  });
  return { label: "Needs", paragraphs };
}

/** Empty when every check ran. */
function confidenceOf({ confidence = 1 }: Candidate): string {
  return confidence < 1 ? `confidence ${Math.floor(confidence * 100)}%` : "";
}

export function statusRows(candidate: Candidate): Row[] {
  const { concerns, security_status, identity, grade, tool_count, flagged_tools, digest } = candidate;
  const flagged = flagged_tools.length > 0 ? `; flagged: ${listNames(flagged_tools, 200)}` : "";
  return [
    { label: "Status", paragraphs: [statusLabelOf(candidate)] },
    { label: "Concerns", paragraphs: concerns.map((text) => ({ text: `- ${plainText(text, 600)}`, hang: 2 })) },
    { label: "Identity", paragraphs: [identity] },
    { label: "Tools", paragraphs: tool_count > 0 ? [`${tool_count}, grade ${grade ?? "unknown"}${flagged}`] : [] },
    needsRow(candidate),
    {
      label: "Digest",
      paragraphs: security_status === "blocked" ? [] : [{ text: plainText(digest), paint: dim, whole: true }],
    },
  ];
}

/** The value `safe` is for programs, since no check can promise that. */
function statusLabelOf({ security_status, concerns }: Candidate): Required<Pick<Paragraph, "text" | "paint">> {
  if (security_status === "blocked") return { text: "blocked", paint: red };
  if (security_status === "safe") return { text: "no concerns found", paint: green };
  return { text: `caution: ${counted(concerns.length, "concern")}`, paint: yellow };
}

export function sourceOf({ id, version }: Pick<Candidate, "id" | "version">): string {
  return plainText(id) + (version === null ? "" : `@${showVersion(version)}`);
}

export function showVersion(version: string): string {
  return /^[0-9a-f]{40}$/.test(version) ? version.slice(0, 7) : plainText(version, 80);
}

/** One line each, with the note under it. Columns give way on a narrow terminal. */
export function candidateTable<Item extends Candidate>(
  items: Item[],
  noteOf: (item: Item) => string | undefined,
): string[] {
  const nameWidth = Math.max(...items.map(({ name }) => name.length));
  const ratingWidth = Math.max(...items.map((item) => statusLabelOf(item).text.length));
  return items.flatMap((item) => {
    const { text, paint } = statusLabelOf(item);
    const cells = [
      showScore(item.fitness_score),
      bold(item.name.padEnd(nameWidth)),
      item.kind.padEnd(6),
      paint(text.padEnd(ratingWidth)),
    ];
    const note = noteOf(item);
    const under = note ? layOut({ text: plainText(note, 300), paint: dim }, terminalWidth() - 8) : [];
    return [
      `  ${cells.join("  ")}  ${sourceOf(item)}  ${dim(confidenceOf(item))}`.trimEnd(),
      ...under.map((line) => `        ${line}`),
    ];
  });
}

export function nextStep(what: string, command: string): string {
  return `${what}: ${cyan(command)}`;
}

function scoreRow({ scores, evidence }: Candidate, dimension: Dimension): Row {
  const filled = Math.round(scores[dimension] * BAR_CELLS);
  const bar = "█".repeat(filled) + dim("░".repeat(BAR_CELLS - filled));
  const heading = `${bold(showScore(scores[dimension]))}  ${bar}  ${dim(`${Math.round(WEIGHTS[dimension] * 100)}% of the fitness`)}`;
  const checks = evidence[dimension].map(({ check, status, detail, unavailable }): Paragraph => {
    const note = unavailable ? " (could not run)" : status === "missing" ? " (missing)" : "";
    const text = `${MARKS[status]} ${check}${note}: ${plainText(detail, 300)}`;
    return { text, hang: 2, paint: status === "met" ? dim : plain };
  });
  return {
    label: dimension.charAt(0).toUpperCase() + dimension.slice(1),
    paragraphs: [{ text: heading, whole: true }, ...checks],
  };
}
