import { isDangerous } from "../../model/scales.ts";
import { isAdverb, opensWithUnknownVerb } from "./read-sentences.ts";
import { readAction } from "./reading.ts";
import { MEANS, PREAMBLE, PREPOSITIONS } from "./vocabulary/nouns.ts";
import { VERBS } from "./vocabulary/verbs.ts";
import { wordSet } from "./vocabulary/word-set.ts";
import { baseVerb, singular } from "./words.ts";

const NOUN_OPENERS = wordSet("the a an where who which what current past recent available");
const DOING = wordSet("tool utility wrapper helper deletion removal execution deployment cleanup that will via using");

/** A sentence that is a noun phrase, with no word in it for doing something dangerous or for a means of doing so. */
export function namesAThing(words: string[]): boolean {
  const [first = ""] = words;
  const isNoun =
    !PREAMBLE.has(first) && !isAdverb(first) && !readAction(baseVerb(first), []) && !opensWithUnknownVerb(words);
  const opensWithNoun = NOUN_OPENERS.has(first) || (isNoun && words.slice(1, 4).some((word) => PREPOSITIONS.has(word)));
  return opensWithNoun && !words.some((word, index) => speaksOfDoing(word, words[index - 1]));
}

function speaksOfDoing(word: string, previous: string | undefined): boolean {
  const verb = VERBS.get(baseVerb(word));
  if (verb && (previous === "to" || (word.endsWith("ing") && isDangerous(verb.category)))) return true;
  return MEANS.has(singular(word)) || DOING.has(word);
}
