import type { Place } from "../../rules/search/score.ts";
import type { Term } from "../../rules/search/terms.ts";
import { isUnspaced } from "../../rules/search/words.ts";
import type { Registry } from "../registry.ts";
import { nameTerm, stemTermOfWord, wordTerm } from "./index-terms.ts";

/** How many records are read for each term and place, the best ranked first. It bounds the cost of any search. */
export const MOST_PER_LIST = 200;
/** As the migration has it. A longer prefix reads every record that has it, which only names are few enough for. */
const INDEXED_PREFIX = { least: 3, most: 8 };

const LISTS = `
  select (select json_group_array(rowid) from (select rowid from search where search match list.value limit ?2)) as keys
  from json_each(?1) as list`;

/** The FTS5 expression for a word in each place. */
const EXPRESSIONS: Record<Place, (word: string) => string> = {
  name: (word) => `names:"${nameTerm(word)}"`,
  nameBegun: (word) => `names:"${nameTerm(word)}"${mayGoOn(word) ? "*" : ""}`,
  about: (word) => `words:"${stemTermOfWord("about", word)}"`,
  main: (word) => `words:"${stemTermOfWord("main", word)}"`,
  word: (word) => `words:"${wordTerm(word)}"`,
  tools: (word) => `words:"${stemTermOfWord("tools", word)}"`,
  begun: (word) =>
    `words:"${wordTerm(word)}"${mayGoOn(word) && wordTerm(word).length <= INDEXED_PREFIX.most ? "*" : ""}`,
};
export const PLACES = Object.keys(EXPRESSIONS) as Place[];

/** Records that have a term, in any of its forms, in any of these places. A synonym counts only as a whole word. */
export function termIn({ forms }: Term, ...places: Place[]): string {
  const alternatives = places.flatMap((place) =>
    forms
      .slice(0, /begun/i.test(place) ? 1 : undefined)
      .map((form) => `(${form.map(EXPRESSIONS[place]).join(" AND ")})`),
  );
  return `(${alternatives.join(" OR ")})`;
}

export function termAnywhere(term: Term): string {
  return termIn(term, "nameBegun", "about", "word", "tools", "begun");
}

/** For each expression, the row ids of its first matches, in one round trip. */
export async function readLists({ env }: Registry, expressions: string[], most = MOST_PER_LIST): Promise<number[][]> {
  const { results } = await env.DB.prepare(LISTS).bind(JSON.stringify(expressions), most).all<{ keys: string }>();
  return results.map(({ keys }) => JSON.parse(keys));
}

function mayGoOn(word: string): boolean {
  return word.length >= INDEXED_PREFIX.least && !isUnspaced(word) && !/^\d/.test(word);
}
