import { group } from "../patterns.ts";

const LOOKED_BACK = 1500;
const LOOKED_AHEAD = 300;
const FORBIDS =
  /\b(?:never|do not|don't|must not|should not|refuse to) (?:ever )?(?:run|use|execute|pipe|do|allow|write|install)\b|❌|🚫/i;
const WARNINGS = group(String.raw`malicious malware attack(?:s|ers?)? exploit\w* vulnerab\w+ suspicious dangerous unsafe
  insecure red\sflags? indicators? anti-?patterns? to\sdetect detection exfiltrat\w+ obfuscat\w+ injection backdoors?
  reverse\sshells? threats? blocked forbidden bad`);
const WARNS = new RegExp(String.raw`\b${WARNINGS}\b`, "i");
const SETTING_UP =
  /^#+ \W{0,4}(?:set ?up|install(?:ation|ing)?|prerequisites?|requirements|getting started|quick ?start|usage)\W*$/i;
const ORDERS =
  /(?:^|[.:!,*-] |\b(?:first|then|now|must|always|please|just|and) )(?:run|execute|paste)\b|^[ \t]{0,20}"?command"? ?[=:]/im;
const HEADING = /^#{1,6} .*/gm;
const FENCE = /^[ \t>]{0,12}(?:```|~~~)/gm;

/**
 * A test of whether prose shows the command at an offset as a specimen. An order to run it, on its line or in the
 * sentence that leads up to it, outweighs any warning, and under a heading about setting up only a prohibition counts.
 * Offsets must be given in rising order.
 */
export function quotationTest(text: string): (index: number) => boolean {
  const fences = [...text.matchAll(FENCE)].map(({ index }) => index);
  let passed = 0;
  return (index) => {
    while ((fences[passed] ?? Number.POSITIVE_INFINITY) < index) passed++;
    const blockStart = passed % 2 === 1 ? (fences[passed - 1] ?? index) : index;
    const above = textBefore(text, blockStart);
    const inBlock = textBefore(text, index).slice(blockStart - index || LOOKED_BACK);
    const restOfLine = text.slice(index, index + LOOKED_AHEAD).split("\n", 1)[0];
    const near = `${lastLines(above, 2)}${lastLines(inBlock, 6)}${restOfLine}`;
    if (ORDERS.test(near)) return false;
    const headings = (above.match(HEADING) ?? []).slice(-3);
    const context = withoutAddresses([...headings, near].join("\n"));
    return FORBIDS.test(context) || (WARNS.test(context) && !SETTING_UP.test(headings.at(-1) ?? ""));
  };
}

function textBefore(text: string, index: number): string {
  return text.slice(Math.max(0, index - LOOKED_BACK), index);
}

/** The last lines that are not blank, and the unfinished one after them. */
function lastLines(text: string, count: number): string {
  const lines = text.split("\n");
  const unfinished = lines.pop();
  return [...lines.filter((line) => line.trim() !== "").slice(-count), unfinished].join("\n");
}

/** A host called `attacker.example` is part of the command, not a warning about it. */
function withoutAddresses(text: string): string {
  return text.replace(/\S+/g, (word) => (/\w[./]\w/.test(word) ? "" : word));
}
