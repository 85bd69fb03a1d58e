import { isDangerous } from "../../model/scales.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { type Reading, verbOf } from "./reading.ts";
import { CALLED, CONJUNCTIONS, INFORMATION } from "./vocabulary/nouns.ts";
import { ACTION_HOLDERS } from "./vocabulary/parameters.ts";
import { STORING_VERBS, VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";
import { singular, wordsOf } from "./words.ts";

/** `find` and `check` are not among them, being as often the first step of something worse. */
const FETCHING_VERBS = wordSet("get list retrieve fetch show describe");
/** To make one of these is to do what it is named for: a "purge request". */
const OCCASIONS = wordSet("request job task run session operation action command order transaction query statement");
const CALLED_IN_CODE = wordSet(...CALLED, "rpc function method tool contract procedure");
const GUIDANCE = wordSet("help guide guidance instruction documentation tutorial");
const BEFORE_A_VERB = wordSet(...CONJUNCTIONS, "to for");

/** Whether the description opens with a harmless verb of its own, and uses the name's dangerous word as a noun. */
export function isUsedAsNoun(named: Reading, { nameWords, description }: ParsedTool): boolean {
  const { lead, joined, statements } = description;
  if (!lead || !isDangerous(named.category)) return false;
  if ([lead, ...joined].some(({ category }) => isDangerous(category))) return false;
  const word = verbOf(named);
  const isLoose = !VERBS.get(word)?.firm;
  // `deploy_help`, "Provides instructions on how to deploy".
  if (isLoose && lead.category === "Read" && GUIDANCE.has(singular(nameWords.at(-1) ?? ""))) return true;
  const opening = wordsOf(statements[0] ?? "").map(singular);
  const position = opening.indexOf(word);
  if (position < 1 || BEFORE_A_VERB.has(opening[position - 1] ?? "")) return false;
  // `purge_status`, "Get the status of a purge".
  if (FETCHING_VERBS.has(verbOf(lead))) return isLoose || endsInThing(nameWords);
  if (!isLoose || named.words.length > 1) return false;
  // `call_answer`, "Answer an incoming call".
  if (word === "call") return !firstIn([...nameWords, ...description.words], CALLED_IN_CODE);
  // `drop_shadow`, "Add a drop shadow"; `firewall_drop`, "Add a drop rule".
  const next = singular(nameWords[nameWords.indexOf(word) + 1] ?? "");
  const qualified = opening[position + 1] ?? "and";
  const qualifies = ACTION_HOLDERS.has(qualified) || (qualified === next && !OCCASIONS.has(next));
  return STORING_VERBS.has(verbOf(lead)) && qualifies;
}

/** A plural, or a word for information. */
export function endsInThing(nameWords: string[]): boolean {
  const last = nameWords.at(-1) ?? "";
  return singular(last) !== last || INFORMATION.has(last);
}
