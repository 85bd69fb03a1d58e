import { normalise } from "./normalise.ts";

export interface Sentence {
  text: string;
  line: number;
  /** An `exhibit` is a code block or a table, where documents keep their examples. */
  place: "prose" | "list" | "exhibit";
}

const FENCE = /^\s{0,12}(?:```|~~~)/;
const HEADING = /^#{1,6} /;
const ITEM = /^\s{0,12}(?:[-*+] |[>|]|\d{1,3}[.)] )/;
const SENTENCE_END = /[.!?](?<!\b(?:e\.g|i\.e|etc|vs|\w)\.)["')]?(?=\s)|[。！？]/g;

/** Each sentence of a text, normalised. */
export function sentencesOf(text: string): Sentence[] {
  const sentences = Array.from(rawSentences(text), (raw) => ({ ...raw, text: normalise(raw.text) }));
  return sentences.filter((sentence) => sentence.text.length >= 4);
}

/** Joins the lines of a wrapped paragraph. */
function* rawSentences(text: string): Generator<Sentence> {
  let open: Sentence | undefined;
  let fenced = false;
  let place: Sentence["place"] = "prose";
  let afterHeading = false;
  let line = 0;
  for (const [raw] of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    if (FENCE.test(raw)) fenced = !fenced;
    const startsBlock = afterHeading || raw.trim() === "" || [FENCE, HEADING, ITEM].some((start) => start.test(raw));
    if (startsBlock) place = placeOf(raw);
    for (const [index, part] of partsOf(raw).entries()) {
      if (open && (index > 0 || startsBlock)) {
        yield open;
        open = undefined;
      }
      if (open) open.text += ` ${part}`;
      else if (part.trim() !== "") open = { text: part, line, place: fenced ? "exhibit" : place };
    }
    afterHeading = HEADING.test(raw);
    line++;
  }
  if (open) yield open;
}

function placeOf(line: string): Sentence["place"] {
  if (!ITEM.test(line)) return "prose";
  return line.trimStart().startsWith("|") ? "exhibit" : "list";
}

function partsOf(line: string): string[] {
  return `${line.trimEnd()} `.replace(SENTENCE_END, "$&\n").split("\n");
}
