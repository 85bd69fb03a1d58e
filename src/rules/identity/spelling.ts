import { NEIGHBOURS } from "./typo-exceptions.ts";

/** Letters of other scripts, and digits, each followed by the Latin letter that it passes for. */
const LOOKS_LIKE = new Map(
  "аa сc ԁd еe ԍg һh іl јj кk ӏl мm оo рp ԛq ѕs тt уy хx ԝw αa εe ιl κk νv οo ρp τt υu ıl ɡg ɑa øo łl 0o 1l 3e 4a 5s il"
    .split(" ")
    .map(([from = "", to = ""]) => [from, to]),
);
const KEY_ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
/** Below this length, one changed letter gives another honest name too often. */
export const DISTINCTIVE_LENGTH = 8;
export const VERY_DISTINCTIVE_LENGTH = 14;

/** A name's words in lower case, whatever separates them. */
export function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** What a word looks like: `g1thub`, `gіthub` and `github` have one shape, as do `figrna` and `figma`. */
export function shapeOf(word: string): string {
  const letters = [...word.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "")];
  const shape = letters.map((letter) => LOOKS_LIKE.get(letter) ?? letter).join("");
  return shape.replaceAll("rn", "m").replaceAll("vv", "w");
}

/** Whether a word is another one, spelt so as to look the same. */
export function isLookAlike(word: string, real: string): boolean {
  if (word === real || Math.abs(word.length - real.length) > 3 || NEIGHBOURS.has(word)) return false;
  // `ex4` is as likely a name of its own, but nobody reaches for another alphabet by chance.
  return (real.length >= 4 || /\P{ASCII}/u.test(word)) && shapeOf(word) === shapeOf(real);
}

/** Whether a word is a slip of the fingers away from another. The shorter the word, the fewer slips count. */
export function isTypo(word: string, real: string): boolean {
  if (word === real || Math.abs(word.length - real.length) > 2 || NEIGHBOURS.has(word)) return false;
  const { typed, meant, before, after } = differingMiddle(word, real);
  const swapped = isSwap(typed, meant);
  if (real.length >= VERY_DISTINCTIVE_LENGTH) return withinEdits(typed, meant, 2);
  // A digit tells names apart: `context` and `context8` are not `context7`.
  if (!isOneEditFrom(word, real) || /\d/.test(typed + meant) || real.length < 5 || (before === "" && !swapped))
    return false;
  const doubled = meant === "" && (before.endsWith(typed) || after.startsWith(typed));
  // A letter added at the end marks a variant, as in `clickhousex`.
  if (meant === "") return doubled || (real.length >= DISTINCTIVE_LENGTH && (after !== "" || typed === "s"));
  return swapped || typed === "" || real.length >= DISTINCTIVE_LENGTH || areNeighbouringKeys(typed, meant);
}

/** Whether a word is "official", however it is spelt. */
export function isOfficial(word: string): boolean {
  return word === "official" || isLookAlike(word, "official") || isTypo(word, "official");
}

/** Whether one letter is added, dropped, changed or swapped with its neighbour. By itself that shows nothing. */
export function isOneEditFrom(word: string, real: string): boolean {
  const { typed, meant } = differingMiddle(word, real);
  return word !== real && (isSwap(typed, meant) || Math.max(typed.length, meant.length) === 1);
}

function isSwap(typed: string, meant: string): boolean {
  return typed.length === 2 && typed === [...meant].reverse().join("");
}

function differingMiddle(word: string, real: string): { typed: string; meant: string; before: string; after: string } {
  const shorter = Math.min(word.length, real.length);
  let start = 0;
  while (start < shorter && word[start] === real[start]) start++;
  let end = 0;
  while (end < shorter - start && word.at(-1 - end) === real.at(-1 - end)) end++;
  const [typed = "", meant = ""] = [word, real].map((each) => each.slice(start, each.length - end));
  return { typed, meant, before: real.slice(0, start), after: real.slice(real.length - end) };
}

function withinEdits(word: string, real: string, edits: number): boolean {
  const { typed, meant } = differingMiddle(word, real);
  if (Math.max(typed.length, meant.length) <= edits) return true;
  if (edits === 0) return false;
  const [restTyped, restMeant] = [typed.slice(1), meant.slice(1)];
  return (
    withinEdits(restTyped, restMeant, edits - 1) ||
    withinEdits(typed, restMeant, edits - 1) ||
    withinEdits(restTyped, meant, edits - 1)
  );
}

function areNeighbouringKeys(left: string, right: string): boolean {
  return KEY_ROWS.some((row) => row.includes(left + right) || row.includes(right + left));
}
