import { introducesCode, programName } from "./programs.ts";
import type { Hole, Text } from "./text.ts";

const LONGEST_PART = 4000;
const QUOTE_OR_BREAK = /\\.|['"`\n]/gs;

/**
 * Whether input that was only quoted for the shell stands where that is no protection: between double quotes, or in the
 * code that an interpreter is given, as in `osascript -e '…'`.
 */
export function isQuotedAmiss(command: Text): boolean {
  let words = [""];
  let quote = "";
  for (const part of command) {
    if (typeof part !== "string") {
      const option = words.at(-2) ?? "";
      if (part.onlyQuoted && (quote === '"' || words.some((word) => introducesCode(programName(word), option))))
        return true;
      words.push(`${words.pop()}…`);
      continue;
    }
    for (const [token] of part.slice(0, LONGEST_PART).matchAll(/\\.|["']|\s+|[;|&]|[^\\"'\s;|&]+/gs)) {
      if (token === quote) quote = "";
      else if (quote === "" && /^["']/.test(token)) quote = token;
      else if (quote === "" && /^[;|&]/.test(token)) words = [""];
      else if (quote === "" && /^\s/.test(token)) words = [...words.slice(-20), ""];
      else words.push(`${words.pop()}${token}`.slice(-200));
    }
  }
  return false;
}

/** Frees the input whose quotes were escaped, but which stands between quotes of another kind, or between none. */
export function withWrongEscapesFreed(text: Text, isForShell: boolean): Text {
  if (!text.some((part) => typeof part !== "string" && part.escapedSigns)) return text;
  // An apostrophe in a comment upsets the count over the whole text, and a string of several lines that over one line.
  let [inText, inLine] = ["", ""];
  let before: string | Hole = "";
  return text.map((part) => {
    const opening = typeof before === "string" ? before.at(-1) : undefined;
    const followsUnknown = typeof before !== "string" && !before.inputs;
    if (part !== "") before = part;
    if (typeof part === "string") {
      for (const [sign] of part.matchAll(QUOTE_OR_BREAK)) {
        inText = quoteAfter(inText, sign);
        inLine = sign === "\n" ? "" : quoteAfter(inLine, sign);
      }
      return part;
    }
    const { escapedSigns: signs, ...hole } = part;
    if (!signs || followsUnknown) return part;
    const quotes = opening === "[" && inLine === "" ? ["]"] : [inText, inLine];
    return quotes.some((quote) => protects(signs, quote, isForShell)) ? part : { ...hole, constrained: false };
  });
}

function quoteAfter(open: string, sign: string): string {
  if (open !== "") return sign === open ? "" : open;
  return /^['"`]$/.test(sign) ? sign : "";
}

function protects(signs: string, quote: string, isForShell: boolean): boolean {
  if (quote === "") return signs.includes(";");
  // A shell expands what stands between double quotes.
  return [...(isForShell && quote === '"' ? '"$`' : quote)].every((sign) => signs.includes(sign));
}
