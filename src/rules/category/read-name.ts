import { loosely, type Reading, readAction, verbOf, worstOf } from "./reading.ts";
import { CONJUNCTIONS, INFORMATION, PREPOSITIONS } from "./vocabulary/nouns.ts";
import {
  CARRYING_VERBS,
  DRY_RUN_VERBS,
  INSPECTING_WORDS,
  PRODUCING_VERBS,
  PRODUCT_VERBS,
  RUNNING_NOUNS,
  THING_VERBS,
  VERBS,
} from "./vocabulary/verbs.ts";
import { singular } from "./words.ts";

const JOINED_VERB =
  /^(get|list|read|search|fetch|create|update|send|delete|remove|execute)(?!e?[dr]s?$|ing|able)(.{3,})/;

/** What a name says, or one value of an `action` parameter. `find_and_replace` is the worse of its two halves. */
export function readName(words: string[]): Reading | undefined {
  const first = readPhrase(words);
  const later = words.flatMap((word, index) => {
    const follows = CONJUNCTIONS.has(words[index - 1] ?? "") || (word === "replace" && index === 1);
    const reading = follows ? readWordAt(words, index) : undefined;
    // In `get_post_and_comment` only a plain verb starts a second action.
    return reading && (reading.firm || first?.category !== "Read" || word === "replace") ? [reading] : [];
  });
  return worstOf([first, ...later]) ?? readJoined(words) ?? readConversion(words);
}

function readPhrase(words: string[]): Reading | undefined {
  const readings = words.map((_, index) => readWordAt(words, index));
  const known = readings.filter((reading) => reading !== undefined);
  const [opening] = known;
  const last = readings.at(-1);
  const head = known.find((reading) => reading.firm);
  if (!opening || !head) return readInformation(words, opening) ?? readLoose(known, readings);
  if (head.category === "Financial" && head.words.length === 1) return readMoneyWord(head, known, words);
  if (head !== last && last && THING_VERBS.has(verbOf(head)) && endsInVerb(words, last)) return loosely(last);
  const next = readings[readings.indexOf(head) + 1];
  if (PRODUCT_VERBS.has(verbOf(head)) && next?.firm && next.category === "Destructive") return loosely(next);
  if (opening === head) return head;
  // `mark_as_read`, `preview_delete_rows`; but `check_delete` deletes a check.
  if (["mark", "dryrun"].includes(verbOf(opening)) || (DRY_RUN_VERBS.has(verbOf(opening)) && head !== last))
    return loosely(opening);
  return head.category === "Read" && verbOf(head) !== "get" && opening.category !== "Read" ? loosely(head) : head;
}

/** The object follows the verb, unless the verb comes last: `delete_table`, `table_delete`. */
function readWordAt(words: string[], index: number): Reading | undefined {
  const verb = words[index] ?? "";
  const preceding = words.slice(Math.max(0, index - 3), index);
  const following = words.slice(index + 1);
  if (["by", "to", "for", "from"].includes(preceding.at(-1) ?? "")) return undefined;
  // What ends a phrase with a preposition is a noun: `link_issue_to_test_run`.
  const isNoun =
    following.length === 0 && !VERBS.get(verb)?.firm && words.slice(1).some((word) => PREPOSITIONS.has(word));
  // The verb opens the name, or follows a product's.
  if (isNoun && words.slice(0, Math.min(2, index - 1)).some((word) => VERBS.has(word))) return undefined;
  // A product's name may be a verb too: in `render_list_keys` nothing is rendered.
  if (isPrefix(verb, following[0])) return readAction(verb, []);
  const reading = readAction(verb, following.length > 0 ? following : preceding);
  if (reading?.firm || following.length === 0) return reading;
  // A prefix can be the object too: `docker_build_now`.
  const prefixed = readAction(verb, [...preceding.slice(-2), ...following]);
  return prefixed?.firm ? loosely(prefixed) : reading;
}

function isPrefix(word: string, next = ""): boolean {
  const meaning = VERBS.get(word);
  return meaning?.firm === false && meaning.category !== "Execute" && VERBS.get(next)?.firm === true;
}

/** Products are often named for what they trade in, so `pay_webhook_list` and `buy_quote` move no money. */
function readMoneyWord(head: Reading, known: Reading[], words: string[]): Reading {
  const other = known.find((reading) => reading !== head && reading.firm && reading.category !== "Financial");
  const rehearsal = known.find((reading) => verbOf(reading) === "quote");
  return other ? loosely(other) : (readInformation(words, head) ?? rehearsal ?? head);
}

/** `list_delete` deletes a list. `list_soft_delete` and `search_and_delete` are left to the other rules. */
function endsInVerb(words: string[], last: Reading): boolean {
  return (
    last.firm && last.category !== "Read" && last.words.length === 1 && !words.some((word) => PREPOSITIONS.has(word))
  );
}

function readInformation(words: string[], opening: Reading | undefined): Reading | undefined {
  const noun = singular(words.at(-1) ?? "");
  if (!INFORMATION.has(noun) || opening?.category === "Destructive") return undefined;
  if (PRODUCING_VERBS.has(verbOf(opening))) return opening;
  return { category: "Read", firm: false, words: [noun], object: [] };
}

/** Among loose verbs the first is taken, unless a dangerous one ends the name (`index_flush`), or it is a noun (`ssh_disconnect`). */
function readLoose(known: Reading[], readings: (Reading | undefined)[]): Reading | undefined {
  const [first] = readings;
  const last = readings.at(-1);
  if (last?.category === "Destructive" && first?.category !== "Read") return last;
  // In `acme_format_sql` the last word is what is looked at.
  const isLookedAt = RUNNING_NOUNS.has(verbOf(last)) && INSPECTING_WORDS.has(verbOf(readings.at(-2)));
  if (last?.category === "Execute" && !first && !isLookedAt) return last;
  const [opening, second] = known;
  return RUNNING_NOUNS.has(verbOf(opening)) && second && !CARRYING_VERBS.has(verbOf(second)) ? second : opening;
}

/** Words run together in one case: `deletefile`. */
function readJoined(words: string[]): Reading | undefined {
  const [, verb, rest] = words.map((word) => JOINED_VERB.exec(word)).find(Boolean) ?? [];
  const reading = verb && rest ? readAction(verb, [rest]) : undefined;
  return reading && loosely(reading);
}

/** `text_to_speech` makes what follows its "to". */
function readConversion(words: string[]): Reading | undefined {
  const to = words.indexOf("to");
  const made = to > 0 ? readAction("generate", words.slice(to + 1, to + 2)) : undefined;
  return made && { ...made, firm: false, words: ["to", ...made.words.slice(1)] };
}
