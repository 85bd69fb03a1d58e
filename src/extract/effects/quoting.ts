import { introducesCode, programName } from "./programs.ts";
import type { Text } from "./text.ts";

const LONGEST_PART = 4000;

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
