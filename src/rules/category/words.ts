import { asLatin } from "../text/normalise.ts";
import { COMPOUND_NOUNS, NEGATIONS } from "./vocabulary/nouns.ts";
import { TRANSLATIONS } from "./vocabulary/translations.ts";
import { VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";

const ENGLISH = new Map(
  Object.entries(TRANSLATIONS).flatMap(([english, words]) =>
    [...wordSet(words)].map((word): [string, string] => [word, english]),
  ),
);
/** Scripts that put no space between words, or that inflect without one. */
const UNSPACED = /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const UNSPACED_WORDS = new RegExp(
  [...ENGLISH.keys()]
    .filter((word) => UNSPACED.test(word))
    .sort((left, right) => right.length - left.length)
    .join("|"),
  "g",
);
const VERB_LAST = /[\u3040-\u30ff\uac00-\ud7af]/;
const WORD = /[a-z\u0430-\u044f][a-z0-9\u0430-\u044f]*|[,/&]/g;
const COMPOUND_ENDINGS = new Set([...COMPOUND_NOUNS].map((pair) => pair.split(" ")[1]));
const DENIAL = new RegExp(`(?<![a-z0-9])(?:${[...NEGATIONS].join("|")})(?![a-z0-9])|n't\\b`, "i");
const NOT_PLURAL = /(?:ss|us|is|news|postgres|jenkins|kubernetes|macos|cosmos|atlas|databricks|https)$/;
const LONGEST_NAME = 200;

/** The words of an identifier in any casing: `getHTTPStatus`, `get-http-status`. */
export function wordsOfName(name: string): string[] {
  if (/^[a-z_]{0,200}$/.test(name)) return wordsOf(name);
  const spaced = asLatin(name.slice(0, LONGEST_NAME))
    .replace(
      /GraphQL|JavaScript|TypeScript|PowerShell|AppleScript|[A-Z][a-z]+(?:QL|SQL)/g,
      (word) => ` ${word.toLowerCase()} `,
    )
    .replace(/([a-z0-9])([A-Z])/g, "$1 $2")
    .replace(/([A-Z])([A-Z][a-z]{2})/g, "$1 $2")
    .replace(/[,/]/g, " ");
  return wordsOf(spaced);
}

/** The words of a phrase in lower case, in English where they are known, with the verb first. */
export function wordsOf(text: string): string[] {
  const isAscii = !/[^\t\n\r -~]/.test(text);
  const plain = (isAscii ? text.toLowerCase() : translated(text)).replace(/n['’]t\b/g, " not");
  const words = joinCompounds((plain.match(WORD) ?? []).map((word) => ENGLISH.get(word) ?? word));
  return !isAscii && VERB_LAST.test(text) ? words.reverse() : words;
}

export function isDenial(text: string): boolean {
  return /[^\t\n\r -~]/.test(text) ? firstIn(wordsOf(text), NEGATIONS) !== undefined : DENIAL.test(text);
}

function translated(text: string): string {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(UNSPACED_WORDS, (word) => ` ${ENGLISH.get(word)} `)
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replaceAll("、", ",");
}

function joinCompounds(words: string[]): string[] {
  const joined: string[] = [];
  for (const word of words) {
    if (COMPOUND_ENDINGS.has(word) && COMPOUND_NOUNS.has(`${joined.at(-1)} ${word}`))
      joined.push(`${joined.pop()}${word}`);
    else joined.push(word);
  }
  return joined;
}

export function singular(word: string): string {
  if (word.length < 4 || !word.endsWith("s") || NOT_PLURAL.test(word)) return word;
  return word
    .replace(/ies$/, "y")
    .replace(/(ch|sh|x|ss)es$/, "$1")
    .replace(/([^s])s$/, "$1");
}

/** The verb of which this is a present form: "deletes", "deleting". A past form describes a thing, and is left. */
export function baseVerb(word: string): string {
  if (VERBS.has(word) || word === "news" || !/(?:s|ing)$/.test(word)) return word;
  const stem = word.replace(/ing$/, "");
  const forms = stem === word ? [singular(word), word.slice(0, -1)] : [stem, `${stem}e`, stem.slice(0, -1)];
  return forms.find((form) => VERBS.has(form)) ?? singular(word);
}
