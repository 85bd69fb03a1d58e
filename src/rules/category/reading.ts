import type { Category } from "../../model/scales.ts";
import type { CategoryRuleId } from "./rules.ts";
import { BULK, CONJUNCTIONS, GROUPINGS, PREPOSITIONS } from "./vocabulary/nouns.ts";
import { PAIRINGS, type Pairing } from "./vocabulary/pairings.ts";
import { VERBS } from "./vocabulary/verbs.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { singular } from "./words.ts";

/** What one part of a tool says that the tool does. */
export interface Reading {
  category: Category;
  /** False when the words could well mean something else. */
  firm: boolean;
  /** The deciding words, verb first. Always from our own vocabularies, so safe to show. */
  words: string[];
  /** The author's words for what is acted on. Never shown. */
  object: string[];
}

/** A reading, and the rule by which it counts. */
export interface Decision extends Reading {
  rule: CategoryRuleId;
}

/** From least to most power. */
const RANKS: Category[] = ["Read", "Other", "Write", "Execute", "Destructive", "Financial"];
const PAIRINGS_BY_VERB = new Map<string, Pairing[]>();
for (const pairing of PAIRINGS) {
  for (const verb of pairing.verbs) PAIRINGS_BY_VERB.set(verb, [...(PAIRINGS_BY_VERB.get(verb) ?? []), pairing]);
}
const LONGEST_OBJECT = 6;
const LONGEST_SOURCE = 3;

/** What a verb does to an object. Undefined when the word is not known as a verb. */
export function readAction(verb: string, following: string[]): Reading | undefined {
  const pairings = PAIRINGS_BY_VERB.get(verb);
  if (!pairings && !VERBS.has(verb)) return readPrefixed(verb, following);
  const object = objectIn(following);
  for (const pairing of pairings ?? []) {
    const noun = pairedNoun(pairing, pairing.isWide ? following.slice(0, LONGEST_OBJECT).map(singular) : object);
    // Tools made from an HTTP API are named `post_…` whatever they do.
    if (noun) return { category: pairing.category, firm: verb !== "post", words: [verb, noun], object };
  }
  const grouping = verb === "remove" && !firstIn(object, BULK) ? groupingIn(following) : undefined;
  if (grouping) return { category: "Write", firm: true, words: [verb, grouping], object };
  const meaning = VERBS.get(verb);
  return meaning ? { ...meaning, words: [verb], object } : readPrefixed(verb, following);
}

function pairedNoun({ objects, unless, unlessBefore, isLast }: Pairing, scope: string[]): string | undefined {
  if (firstIn(scope, unless)) return undefined;
  const qualifies = (index: number): boolean => Boolean(unlessBefore && firstIn(scope.slice(index + 1), unlessBefore));
  return (isLast ? headOf(scope) : scope).find((word, index) => objects.has(word) && !qualifies(index));
}

/** "Remove a track from a playlist". */
function groupingIn(following: string[]): string | undefined {
  const from = following.slice(0, LONGEST_OBJECT + 1).indexOf("from");
  return from === -1 ? undefined : firstIn(objectIn(following.slice(from + 1)).slice(0, LONGEST_SOURCE), GROUPINGS);
}

/** `resend` is `send` again, and `untag` undoes `tag`. */
function readPrefixed(verb: string, following: string[]): Reading | undefined {
  const [, prefix, stem = ""] = /^(re|un|auto|bulk|batch)([a-z]{3,})$/.exec(verb) ?? [];
  const meaning = VERBS.get(stem);
  if (!meaning) return undefined;
  if (prefix !== "un") return readAction(stem, following);
  return meaning.category === "Read" ? undefined : { category: "Write", firm: true, words: [verb], object: [] };
}

/** The last noun of the first phrase, or the one before a word that adds nothing to it. */
function headOf(object: string[]): string[] {
  const end = object.findIndex((word) => CONJUNCTIONS.has(word) || /^(?:request|job|v\d|now)$|ed$|ing$/.test(word));
  return object.slice(0, end < 1 ? undefined : end).slice(-1);
}

function objectIn(following: string[]): string[] {
  const words = following.slice(0, LONGEST_OBJECT);
  // In "run a solution and report errors" the report is no part of what is run.
  const startsStep = (index: number): boolean =>
    words[index] === "and" && VERBS.has(words[index + 1] ?? "") && !VERBS.has(words[index - 1] ?? "");
  const end = words.findIndex((word, index) => index > 0 && (PREPOSITIONS.has(word) || startsStep(index)));
  return words.slice(0, end === -1 ? undefined : end).map(singular);
}

export function by(rule: CategoryRuleId, reading: Reading | undefined): Decision | undefined {
  return reading && { ...reading, rule };
}

export function loosely(reading: Reading): Reading {
  return { ...reading, firm: false };
}

export function verbOf(reading: Reading | undefined): string {
  return reading?.words[0] ?? "";
}

export function outranks(left: { category: Category }, right: { category: Category }): boolean {
  return RANKS.indexOf(left.category) > RANKS.indexOf(right.category);
}

/** The first of those with the most power. */
export function worstOf<Item extends { category: Category }>(items: (Item | undefined)[]): Item | undefined {
  return items.reduce((worst, item) => (item && (!worst || outranks(item, worst)) ? item : worst), undefined);
}
