import { loosely, type Reading, readAction, verbOf } from "./reading.ts";
import {
  ASIDES,
  CALLED,
  CONJUNCTIONS,
  DETERMINERS,
  INFORMATION,
  LIST_OPENERS,
  PREAMBLE,
  PREPOSITIONS,
} from "./vocabulary/nouns.ts";
import {
  ASKING_VERBS,
  EDITING_VERBS,
  ENDING_VERBS,
  ERASING_VERBS,
  RUNNING_NOUNS,
  STORING_VERBS,
  VERBS,
} from "./vocabulary/verbs.ts";
import { baseVerb, singular } from "./words.ts";

/** The verb that a description opens with, and those joined to it. */
export function firstActions(sentences: string[][]): Reading[] {
  // A word alone is a heading: "Search: …", "Note: …".
  const statements = sentences.filter((words) => words.length > 1 || sentences.length === 1);
  const buried = midSentenceActions(statements[0] ?? []);
  for (const [position, words] of statements.entries()) {
    const start = words.findIndex((_, index) => !isPreamble(words, index));
    const actions = actionsFrom(words, start);
    // A later "Returns the id" must not speak for a tool whose first sentence does something.
    if (position > 0 && actions[0]?.category === "Read") return buried.length > 0 ? buried : actions.map(loosely);
    // "Call list_rows first" is advice, as is any "Call list_rows" after the opening.
    const isBareCall = verbOf(actions[0]) === "call" && actions[0]?.words.length === 1;
    const isAdvice = isBareCall && (position > 0 || words.includes("first") || words.includes("before"));
    if (actions.length > 0 && !isAdvice) return actions;
    if (position === 0 && opensWithUnknownVerb(words)) break;
  }
  return buried;
}

/** The plain verbs that stand as items of a list: "Operations: get, put, delete". */
export function listedActions(words: string[]): Reading[] {
  return words.flatMap((word, index) => {
    const [previous = ",", next = ""] = [words[index - 1], words[index + 1]];
    const isItem = CONJUNCTIONS.has(previous) || CONJUNCTIONS.has(next) || LIST_OPENERS.has(previous);
    const action = isItem ? actionAt(words, index) : undefined;
    return action && (VERBS.get(baseVerb(word))?.firm || word === "crud") ? [action] : [];
  });
}

export function opensWithUnknownVerb([first = "", second = ""]: string[]): boolean {
  return DETERMINERS.has(second) && !PREPOSITIONS.has(first) && !PREAMBLE.has(first) && !actionAt([first], 0);
}

function isPreamble(words: string[], index: number): boolean {
  const word = words[index] ?? "";
  // "Run this tool first", "when the user asks to delete a row".
  if (["call", "run", "invoke"].includes(word)) return ["this", "when"].includes(words[index + 1] ?? "");
  if (ASKING_VERBS.has(baseVerb(word))) return singular(words[index - 1] ?? "") === "user";
  return PREAMBLE.has(word) || CONJUNCTIONS.has(word) || isAdverb(word);
}

export function isAdverb(word: string): boolean {
  return word.endsWith("ly") && !readAction(word, []);
}

function actionsFrom(words: string[], start: number): Reading[] {
  const lead = actionAt(words, start);
  if (!lead) return [];
  const purpose = lead.category === "Execute" && CALLED.has(lead.words[1] ?? "") ? purposeIn(words, start) : -1;
  if (purpose !== -1) return actionsFrom(words, purpose);
  // What follows "Execute" is the kind of thing that it runs: "Execute an INSERT or DELETE statement".
  if (lead.category === "Execute" && lead.firm) return [lead];
  const aside = words.findIndex((word, index) => index > start && ASIDES.has(word));
  const joined = words.slice(0, aside === -1 ? undefined : aside).flatMap((word, index) => {
    const previous = words[index - 1] ?? "";
    // "For listing and deleting rows" joins two verbs. "Lists rows and pending jobs" does not.
    const agrees = !word.endsWith("ing") || words[start]?.endsWith("ing");
    // "Archive (delete) a row" explains its verb by a plainer one.
    const explains = index === start + 1 && ENDING_VERBS.has(verbOf(lead)) && ERASING_VERBS.has(baseVerb(word));
    const follows = index > start && agrees && (explains || CONJUNCTIONS.has(previous) || isAdverb(previous));
    const action = follows ? actionAt(words, index) : undefined;
    if (!action || isNamedOnly(lead, action, words.slice(start, index), words.slice(index))) return [];
    // Far from the first verb, a loose one is more likely an item in a list of nouns.
    return action.firm || index - start <= 2 ? [action] : [];
  });
  return [lead, ...joined];
}

/** Where "Call the Acme API to list orders" says what the call is for. One that may be any call is for nothing less. */
function purposeIn(words: string[], start: number): number {
  if (words.some((word) => ["any", "arbitrary", "raw", "custom", "generic"].includes(word))) return -1;
  return words.findIndex((word, index) => index > start && words[index - 1] === "to" && VERBS.get(word)?.firm);
}

/**
 * "Update a queue's name or retry policy" lists what is edited, and "Get trades (buy, sell)" what is read.
 * A second step has an article or a pronoun, follows "and", or stands in a row of verbs: "Quote, buy or sell shares".
 */
function isNamedOnly(lead: Reading, action: Reading, before: string[], [verb = "", next = ""]: string[]): boolean {
  // "Create a rule that waits and executes a step" tells what the rule does.
  const isRelative = before.some((word) => word === "that" || word === "which");
  const isChoice = before.at(-1) === "or";
  if (isRelative && STORING_VERBS.has(verbOf(lead))) return verb.endsWith("s") || isChoice;
  // "Find wallets that hold or trade a token", "Simulate the impact of a delete or drop".
  if (lead.category === "Read" && (isRelative ? isChoice : before.includes("impact"))) return true;
  if (DETERMINERS.has(next) || next === "it" || next === "them") return false;
  if (lead.category === "Read" && action.category === "Financial") return !startsStep(before);
  return action.category === "Execute" && EDITING_VERBS.has(verbOf(lead)) && !VERBS.get(baseVerb(verb))?.firm;
}

function startsStep(before: string[]): boolean {
  if (before.every((word) => CONJUNCTIONS.has(word) || VERBS.has(baseVerb(word)))) return true;
  return (
    ["and", "then"].includes(before.at(-1) ?? "") && !before.some((word) => VERBS.get(word)?.category === "Financial")
  );
}

/** For a sentence that does not open with its verb: "Acme helper that deletes a row". */
function midSentenceActions(words: string[]): Reading[] {
  const start = words.findIndex((_, index) => {
    const action = actionAt(words, index);
    return action && (action.firm || words[index - 1] === "that");
  });
  // Joined to a verb that is not known, it is one all the same: "Abandon and delete a change".
  const isJoined = start === 2 && CONJUNCTIONS.has(words[1] ?? "") && DETERMINERS.has(words[3] ?? "");
  return actionsFrom(words, start).map((action) => (isJoined ? action : loosely(action)));
}

/** The next word tells a verb from a noun: "Trade a token", "Trade history". */
function actionAt(words: string[], index: number): Reading | undefined {
  if (words[index + 1] === "based") return undefined;
  const action = readAction(baseVerb(words[index] ?? ""), words.slice(index + 1));
  if (!action || action.firm || action.category === "Read") return action;
  if (words[index]?.endsWith("ing") && words[index - 1] !== "for") return undefined;
  if (RUNNING_NOUNS.has(verbOf(action)) && (index > 0 || words[index] !== verbOf(action))) return undefined;
  const next = singular(words[index + 1] ?? "");
  if (DETERMINERS.has(next)) return { ...action, firm: true };
  const isNoun = INFORMATION.has(next) && action.category !== "Destructive" && action.category !== "Write";
  return isNoun ? { ...action, category: "Read", words: [next] } : action;
}
