import { isDangerous } from "../../model/scales.ts";
import { adjustedByContext } from "./adjust-by-context.ts";
import { isUsedAsNoun } from "./name-as-noun.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { by, type Decision, outranks, type Reading, verbOf, worstOf } from "./reading.ts";
import { CALLED, CONJUNCTIONS, DETERMINERS, PREPOSITIONS } from "./vocabulary/nouns.ts";
import { CARRYING_VERBS, ENDING_VERBS, ERASING_VERBS, RUNNING_NOUNS, VAGUE_VERBS, VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";
import { baseVerb, wordsOf } from "./words.ts";

const JOINING_WORDS = wordSet(...CONJUNCTIONS, ...PREPOSITIONS);

/** What a tool's name and description say together, and which to believe where they differ. */
export function weighWords(parsed: ParsedTool): Decision | undefined {
  const worded = weigh(parsed);
  return worded && adjustedByContext(worded, parsed);
}

function weigh(parsed: ParsedTool): Decision | undefined {
  const { name, nameWords } = parsed;
  const { lead, joined, listed } = parsed.description;
  const named = by("category.name", name);
  const said = (readings: (Reading | undefined)[]): Decision | undefined =>
    by("category.description", worstOf(readings));
  if (!lead) return named ?? said(listed.filter(({ category }) => category !== "Read"));
  if (!named) return said([lead, ...joined]);
  const defers = VAGUE_VERBS.has(verbOf(named)) || isMoreExact(lead, named) || isTheVerb(lead, named, nameWords);
  if (defers) return said([lead, ...joined]);
  if (isUsedAsNoun(named, parsed)) return said([lead, ...joined]);
  if (named.firm) {
    // `upsert`, "Execute an UPSERT statement": the statement is the tool's own, unless a parameter says otherwise.
    const isOwnStatement = lead.words[1] === "statement" && lead.object.includes(verbOf(named));
    const overrules = isPlainlyDangerous(lead) && !isOwnStatement;
    const further = named.category === "Read" ? [] : joined.filter((each) => isSecondStep(each, lead));
    return worstOf([named, said([overrules ? lead : undefined, ...further])]);
  }
  const counts = (each: Reading): boolean =>
    each.category === "Write" || isSecondStep(each, lead) || verbOf(each) === verbOf(named);
  const described = said([lead, ...joined.filter(counts)]);
  if (!described || described.category === named.category) return { ...named, firm: lead.firm };
  // "Get ready. Reset the store": a later sentence bears the name out.
  const isBorneOut =
    isDangerous(named.category) && !outranks(described, named) && opensASentence(verbOf(named), parsed);
  return !isBorneOut && prefersDescription(named, described) ? described : named;
}

function opensASentence(verb: string, { description }: ParsedTool): boolean {
  return description.statements.slice(1).some((sentence) => {
    const [first = "", second = ""] = wordsOf(sentence);
    return baseVerb(first) === verb && DETERMINERS.has(second);
  });
}

/** The description may know the object of the name's own verb: `transfer`, "Transfer a file". */
function isMoreExact(lead: Reading, named: Reading): boolean {
  if (verbOf(named) !== verbOf(lead) || lead.words.length === 1) return false;
  if (named.object.length === 0) return true;
  const isOnlySetting = lead.category === "Write" && named.category === "Destructive";
  return named.words.length === 1 && (isOnlySetting || outranks(lead, named));
}

/** Of two verbs in a name, the one that opens the description is the tool's: `explore_link_create`, `record_test_run`. */
function isTheVerb(lead: Reading, named: Reading, nameWords: string[]): boolean {
  const position = nameWords.indexOf(verbOf(lead));
  if (position === -1 || verbOf(lead) === verbOf(named)) return false;
  if (outranks(lead, named)) return lead.firm || !named.firm;
  // A product's name may open with a verb: `kill_bill_get_account`, "Gets an account".
  const isAfterProduct = position > nameWords.indexOf(verbOf(named)) + 1 && !firstIn(nameWords, JOINING_WORDS);
  if (isAfterProduct && lead.firm && ["get", "list"].includes(verbOf(lead))) return position < nameWords.length - 1;
  // It may claim less only where the other is its object, and is no plain verb of danger.
  const isObject = position < nameWords.indexOf(verbOf(named)) && firstIn(nameWords, CONJUNCTIONS) === undefined;
  return isObject && named.firm && !(isDangerous(named.category) && VERBS.get(verbOf(named))?.firm);
}

/** Enough to overrule a clear name. "Execute a search", "Call the API" and "Set or remove a label" are not. */
function isPlainlyDangerous(reading: Reading): boolean {
  if (!reading.firm) return false;
  if (reading.category === "Destructive") return ERASING_VERBS.has(verbOf(reading));
  if (reading.category === "Execute") {
    const [, object] = reading.words;
    return object !== undefined && object !== "query" && !CALLED.has(object);
  }
  return reading.category === "Financial";
}

/** "Add a cell and execute it", "Stop and remove a container". As second verbs, these are no figure of speech. */
function isSecondStep(reading: Reading, lead: Reading): boolean {
  const finishes = ENDING_VERBS.has(verbOf(lead)) && reading.category === "Destructive" && reading.firm;
  const runs =
    verbOf(reading) === "execute" || (verbOf(reading) === "run" && reading.category === "Execute" && reading.firm);
  return isPlainlyDangerous(reading) || runs || finishes;
}

/** Between a loose name and a description that disagrees with it. */
function prefersDescription(named: Reading, described: Reading): boolean {
  const verb = verbOf(described);
  if (VAGUE_VERBS.has(verb)) return false;
  // "Run", "call" and "execute" open descriptions of every kind of tool.
  if (described.category === "Execute" && !isPlainlyDangerous(described)) {
    // A name of one loose word is often a subcommand: `test`, "acme test runs the tests".
    if (named.object.length === 0 && described.words[1] === verbOf(named) && verbOf(named) !== "query") return true;
    return named.category === "Write" && verb === "deploy";
  }
  // `save_report` and `push_files` write files in passing. One that replaces a file is named for it.
  if (verb === "write" && named.category === "Write") return false;
  if (outranks(described, named)) return described.firm || (named.category === "Read" && !VERBS.has(verbOf(named)));
  if (!isDangerous(named.category)) return true;
  // A word of money is as often a noun, and a description that moved money would say so.
  if (named.category === "Financial") return described.category !== "Write" || described.words.length > 1;
  if (RUNNING_NOUNS.has(verbOf(named))) return !CARRYING_VERBS.has(verb) && described.category === "Read";
  return described.category === "Read" && (described.firm || ["return", "provide", "demonstrate"].includes(verb));
}
