import { matchOf, type Place, strengthOf } from "../../rules/search/score.ts";
import type { Term } from "../../rules/search/terms.ts";
import { nameTag } from "./document.ts";
import { nameTerm } from "./index-terms.ts";
import { MOST_PER_LIST, PLACES, termAnywhere, termIn } from "./matches.ts";
import { FIRST_SUSPECT, priorOf } from "./static-rank.ts";

/** What a record gains whose name is the query: as typed, without its stop words, or as the last part of the name. */
const EXACT = { typed: 1, telling: 0.3, part: 0.15 };
/** A record that lacks a term is left out below this share of the best score. */
const LEAST_SHARE = 0.25;

/** An FTS5 expression, and what it shows of each record that it matches. */
export interface List {
  match: string;
  /** The terms that are then known to be in `place`, by their position. */
  terms: number[];
  place?: Place;
  bonus?: number;
}

export interface Ranking {
  /** Row ids, best first. */
  keys: number[];
  /** Whether records that have every term were left unread. */
  isCut: boolean;
  /** The words that no record in good standing has. */
  unknown: string[];
}

/**
 * What to read for a query. A common word's own lists end early, so further ones ask for all the terms together. The
 * first has every record that lacks no term.
 */
export function listsFor(query: string, terms: Term[]): List[] {
  const all = terms.map((_, at) => at);
  const words = terms.map(({ word }) => word);
  const together = (place: Place): List => ({
    match: terms.map((term) => termIn(term, place)).join(" AND "),
    terms: all,
    place,
  });
  const exact = (tag: string, bonus: number): List => ({ match: `tags:"${tag}"`, terms: [], bonus });
  return [
    { match: terms.map(termAnywhere).join(" AND "), terms: all, place: "begun" },
    ...terms.flatMap((term, at) => PLACES.map((place) => ({ match: termIn(term, place), terms: [at], place }))),
    ...(terms.length > 1 ? (["name", "about", "main", "word"] as const).map(together) : []),
    // `file system` is `filesystem`.
    ...words
      .slice(1)
      .map(
        (word, at): List => ({ match: `names:"${nameTerm(words[at] + word)}"`, terms: [at, at + 1], place: "name" }),
      ),
    // Anyone can name a package after a phrase. Only someone who types its hyphens is asking for that package.
    exact(nameTag("whole", query), /\s/.test(query) ? EXACT.part : EXACT.typed),
    exact(nameTag("whole", words.join(" ")), EXACT.telling),
    exact(nameTag("part", query), EXACT.part),
  ];
}

/** `found` holds each list's row ids. Imitators and malware come last, unless they are asked for by their whole name. */
export function rank(terms: Term[], lists: List[], found: number[][]): Ranking {
  const candidates = candidatesOf(terms, lists, found);
  const having = terms.map((_, at) => candidates.filter(({ places }) => places[at]?.size));
  const weights = terms.map(({ weight }, at) => weight * rarityOf(having[at]?.length ?? 0));
  const scored = candidates.map(({ key, places, bonus }) => {
    const match = matchOf(places.map((each, at) => ({ weight: weights[at] ?? 0, strength: strengthOf(each) })));
    const isLast = key >= FIRST_SUSPECT && bonus < EXACT.typed;
    const score = (match + bonus) * priorOf(key);
    return { key, isLast, score, isWhole: bonus > 0 || places.every((each) => each.size > 0) };
  });
  const best = scored.reduce((most, { score }) => Math.max(most, score), 0);
  const kept = scored.filter(({ score, isWhole }) => isWhole || score >= Math.min(best, 1) * LEAST_SHARE);
  kept.sort(
    (left, right) => Number(left.isLast) - Number(right.isLast) || right.score - left.score || left.key - right.key,
  );
  return {
    keys: kept.map(({ key }) => key),
    isCut: found[0]?.length === MOST_PER_LIST,
    unknown: terms.filter((_, at) => having[at]?.every(({ key }) => key >= FIRST_SUSPECT)).map(({ word }) => word),
  };
}

interface Candidate {
  key: number;
  /** For each term. */
  places: Set<Place>[];
  bonus: number;
}

function candidatesOf(terms: Term[], lists: List[], found: number[][]): Candidate[] {
  const candidates = new Map<number, Candidate>();
  for (const [index, { terms: shown, place, bonus = 0 }] of lists.entries()) {
    for (const key of found[index] ?? []) {
      const candidate = candidates.get(key) ?? { key, places: terms.map(() => new Set<Place>()), bonus: 0 };
      candidates.set(key, candidate);
      candidate.bonus = Math.max(candidate.bonus, bonus);
      for (const at of shown) if (place) candidate.places[at]?.add(place);
    }
  }
  return [...candidates.values()];
}

/** The fewer records have a word, the more it says. */
function rarityOf(records: number): number {
  return 1 / Math.log2(4 + records);
}
