import { isDangerous } from "../../model/scales.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { type Reading, verbOf } from "./reading.ts";
import { CALLED, CONJUNCTIONS, INFORMATION } from "./vocabulary/nouns.ts";
import { VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";
import { singular } from "./words.ts";

/** To make one of these is to do what it is named for: a "purge request". */
const OCCASIONS = wordSet(
  "request job task run session operation action command order transaction query statement input",
);
const CALLED_IN_CODE = wordSet(...CALLED, "rpc function method tool contract procedure");
const GUIDANCE = wordSet("help guide guidance instruction documentation tutorial");
const OPENING_WORDS = 10;

/** Whether the description opens with a harmless verb of its own, and uses the name's dangerous word as a noun. */
export function isUsedAsNoun(named: Reading, { nameWords, description }: ParsedTool): boolean {
  const { lead, joined, words } = description;
  const word = verbOf(named);
  if (!lead || !isDangerous(named.category) || [lead, ...joined].some((each) => isDangerous(each.category)))
    return false;
  // `deploy_help`, "Provides instructions on how to deploy".
  if (lead.category === "Read" && GUIDANCE.has(singular(nameWords.at(-1) ?? ""))) return true;
  const position = words.slice(0, OPENING_WORDS).indexOf(word);
  const previous = words[position - 1] ?? "to";
  if (previous === "to" || CONJUNCTIONS.has(previous) || verbOf(lead) === word) return false;
  // `call_answer`, "Answer an incoming call".
  if (word === "call") return !firstIn([...nameWords, ...words], CALLED_IN_CODE) && named.words.length === 1;
  // `purge_status`, "Get the status of a purge".
  if (lead.category === "Read") return lead.firm && (!VERBS.get(word)?.firm || endsInThing(nameWords));
  // `drop_shadow`, "Add a drop shadow".
  const next = singular(nameWords[nameWords.indexOf(word) + 1] ?? "");
  return named.words.length === 1 && words[position + 1] === next && !OCCASIONS.has(next);
}

/** A plural, or a word for information. */
export function endsInThing(nameWords: string[]): boolean {
  const last = nameWords.at(-1) ?? "";
  return singular(last) !== last || INFORMATION.has(last);
}
