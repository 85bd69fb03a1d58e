import { stemmer } from "stemmer";

/** Scripts that are written without spaces. Each character is indexed alone, and a query matches a run of them. */
const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const PIECES = new RegExp(`${UNSPACED.source}+|(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])+`, "gu");
const CAMEL_CASE_BOUNDARY = /(?<=\p{Ll})(?=\p{Lu})/gu;
const LONGEST_WORD = 40;
/** The stemmer would take these for plurals. */
const NO_PLURALS = new Set(["news", "aws", "dns", "sms", "ios", "cms", "k8s"]);

/** The words of a text in lower case. Everything but letters and digits only separates them. */
export function wordsOf(text: string): string[] {
  return text.normalize("NFKC").toLowerCase().match(PIECES) ?? [];
}

export function isUnspaced(word: string): boolean {
  return UNSPACED.test(word);
}

/** The distinct words to find a text by. `readFile` is found by `readfile`, `read` and `file`. */
export function indexWords(text: string): string[] {
  return [...new Set([...wordsOf(text), ...wordsOf(text.replace(CAMEL_CASE_BOUNDARY, " "))])];
}

/** The same for all forms of an English word. */
export function stemOf(word: string): string {
  return word.length > LONGEST_WORD || NO_PLURALS.has(word) ? word : stemmer(word);
}
