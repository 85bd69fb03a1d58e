import { splitId } from "../../model/identifier.ts";
import { wordsOf } from "../../rules/search/words.ts";
import type { Registry } from "../registry.ts";
import { nameTerm, wordTerm } from "./index-terms.ts";
import { readLists } from "./matches.ts";
import { FIRST_SUSPECT } from "./static-rank.ts";
import { readSummariesAt } from "./summaries.ts";

const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];
const CORRECTABLE = /^[a-z0-9]{4,20}$/;
/** A word has some 50 variants a letter, and each is a probe of the index. */
const MOST_LETTERS = 24;
/** A shorter word is one letter from too many others to be corrected to any but a name. */
const LONG_WORD = 7;

/** The query with its unknown words put right, by the best-ranked records. Undefined when none could be. */
export async function respell(registry: Registry, query: string, unknown: string[]): Promise<string | undefined> {
  const doubtful = unknown.filter((word) => CORRECTABLE.test(word));
  if (doubtful.length === 0 || doubtful.join("").length > MOST_LETTERS) return undefined;
  const corrections = await correctionsOf(registry, doubtful, inNames);
  const left = doubtful.filter((word) => word.length >= LONG_WORD && !corrections.has(word));
  if (left.length > 0) for (const each of await correctionsOf(registry, left, inWords)) corrections.set(...each);
  if (corrections.size === 0) return undefined;
  return wordsOf(query)
    .map((word) => corrections.get(word) ?? word)
    .join(" ");
}

async function correctionsOf(
  registry: Registry,
  words: string[],
  expressionOf: (word: string) => string,
): Promise<Map<string, string>> {
  const keys = (await readLists(registry, words.map(expressionOf), 10)).flat().filter((key) => key < FIRST_SUSPECT);
  const records = keys.length > 0 ? await readSummariesAt(registry, keys) : [];
  const spelt = [
    ...records.flatMap(({ id, slug, publisher }) => wordsOf(`${splitId(id).name} ${slug} ${publisher ?? ""}`)),
    ...records.flatMap(({ description = "" }) => wordsOf(description)),
  ];
  const pairs = words.flatMap((word): [string, string][] => {
    const variants = new Set(variantsOf(word).map(wordTerm));
    const opening = openingOf(word);
    const right =
      spelt.find((each) => variants.has(wordTerm(each))) ?? spelt.find((each) => opening && each.startsWith(opening));
    return right && right !== word ? [[word, right]] : [];
  });
  return new Map(pairs);
}

function inNames(word: string): string {
  const opening = openingOf(word);
  const terms = [...new Set(variantsOf(word).map(nameTerm))].map((term) => `"${term}"`);
  return `names:(${[...terms, ...(opening ? [`"${nameTerm(opening)}"*`] : [])].join(" OR ")})`;
}

function inWords(word: string): string {
  return `words:(${[...new Set(variantsOf(word).map(wordTerm))].map((term) => `"${term}"`).join(" OR ")})`;
}

/** The word, and all that are one dropped, added, changed or swapped letter away. */
function variantsOf(word: string): string[] {
  return [...word, ""].flatMap((letter, at) => {
    const [head, tail] = [word.slice(0, at), word.slice(at + 1)];
    const swapped = head + tail.slice(0, 1) + letter + tail.slice(1);
    return [
      word,
      head + tail,
      swapped,
      ...LETTERS.flatMap((other) => [head + other + tail, head + other + letter + tail]),
    ];
  });
}

/** Long words tend to go wrong at the end: `playwrite`. */
function openingOf(word: string): string | undefined {
  return word.length >= 8 ? word.slice(0, -3) : undefined;
}
