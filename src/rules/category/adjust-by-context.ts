import { isDangerous } from "../../model/scales.ts";
import { cue } from "../regex-template.ts";
import { endsInThing } from "./name-as-noun.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { isMoneyInNameOnly } from "./read-destinations.ts";
import { by, type Decision, verbOf } from "./reading.ts";
import { CONNECTIONS, DRY_RUN_WORDS, SUBJECTS } from "./vocabulary/nouns.ts";
import { DISCONNECTING_VERBS, ENDING_VERBS, VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";

/** What a tool that opens mildly says further on. */
const ERASES = cue`^\W{0,8}(?:(?:warning|caution|note)\W{1,6})?(?:destructive\s?[:—–-]|(?:this |it )(?:\w+ )?(?:will )?(?:also )?
    (?:permanently (?:delete|remove|erase|destroy|overwrite)|(?:delete|erase|wipe|destroy)s? (?:all|every)\b))|
  \b(?:all|its|their) (?:\w+ ){0,3}(?:data|files|contents?|records) (?:is|are|will be) (?:permanently )?(?:erased|wiped|
  destroyed|deleted|lost)\b|\b(?:data|files|contents) (?:is|are|will be) (?:overwritten|replaced)\b|
  , (?:permanently )?(?:deleting|erasing|wiping|destroying) \w|, (?:replacing|overwriting) all (?:existing|current|data|contents?)\b|
  (?:, discarding|\bdiscards) (?:all |any |the )?(?:local|uncommitted|unsaved|existing|its)\b|
  ^(?:completely|fully) (?:replace|overwrite)s? (?:\w+ ){0,2}(?:data|contents?)\b`;
const DELETES = /\b(?:deletes|erases|wipes|destroys)\b/;
const REPLACES_FILE =
  /\b(?:overwrit(?:es|ing)|replac(?:es|ing)) (?:it if|(?:the|any|an) (?:existing |whole |entire )file)/;
const ERASING_SWITCH =
  /^(?:delete|prune|purge|wipe)(?:_?(?:extra(?:neous)?|missing|existing|source|originals?|files|data))?$/i;
const SAVED_STATE = /^(?:backup|snapshot|restore_?(?:time|point))/i;
const DELIVERS = /\b(?:re)?(?:send|sent|deliver)s? (?:\w+ ){0,3}(?:webhook|notification|e-?mail|event)s?\b/;
const RECORDS = wordSet("entry record result");
const NOT_RUN = /^[^.]{0,200}\bwithout (?:executing|running) (?:it|them)\b/;
const SAVES = /\bto (?:disk|storage)\b|\bpersist|\bcommit/;
const JOB = /\b(?:job|pipeline|workflow|build|function|script)s?\b/;

/** The rest of a tool may tell against its verb: `stop` destroys in one that says there is no way back. */
export function adjustedByContext(worded: Decision, parsed: ParsedTool): Decision {
  const described = (category: Decision["category"], ...words: string[]): Decision => ({
    ...worded,
    rule: "category.description",
    category,
    words,
  });
  if (worded.category === "Write") {
    const loss = lossOf(worded, parsed);
    if (loss) return described("Destructive", verbOf(worded), loss);
    const isDryRun = parsed.description.saysDryRun && firstIn(parsed.nameWords, DRY_RUN_WORDS);
    return isDryRun ? described("Read", "without actually") : worded;
  }
  if (!isDangerous(worded.category)) return worded;
  if (isNoun(worded, parsed))
    return { ...described("Read", verbOf(worded)), rule: "category.information", firm: false };
  if (onlyDisconnects(worded, parsed)) return by("category.name", parsed.name) ?? worded;
  if (verbOf(worded) === "compile" && NOT_RUN.test(parsed.tool.description ?? ""))
    return described("Read", "without executing");
  if (verbOf(worded) === "flush" && SAVES.test(parsed.description.statements[0] ?? ""))
    return described("Write", "save");
  if (onlyRecords(worded, parsed)) return described("Write", "record");
  if (onlyDelivers(worded, parsed)) return described("Write", "send");
  return isMoneyInNameOnly(worded, parsed) ? { ...worded, category: "Write" } : worded;
}

/** The word for how a tool that writes loses data. */
function lossOf(worded: Decision, { tool, description }: ParsedTool): string | undefined {
  if (description.saysIrreversible && ENDING_VERBS.has(verbOf(worded))) return "irreversible";
  const says = (pattern: RegExp): boolean => description.statements.some((sentence) => pattern.test(sentence));
  if (says(ERASES) || (ENDING_VERBS.has(verbOf(worded)) && says(DELETES))) return "destructive";
  if (verbOf(worded) === "restore" && tool.parameters.some(({ name }) => SAVED_STATE.test(name))) return "backup";
  if (worded.object.includes("file") && says(REPLACES_FILE)) return "overwrite";
  const copies = ["sync", "mirror", "copy", "upload"].includes(verbOf(worded));
  return copies && tool.parameters.some(({ name, type }) => type === "boolean" && ERASING_SWITCH.test(name))
    ? "delete"
    : undefined;
}

/** `call_sites`, "Where a function is called from": a loose verb before a noun, in a tool that is described as a thing. */
function isNoun(worded: Decision, { nameWords, description }: ParsedTool): boolean {
  const [last = ""] = nameWords.slice(-1);
  const isThing = endsInThing(nameWords) || SUBJECTS.has(last);
  const isLoose = worded.rule === "category.name" && !worded.firm && !VERBS.get(verbOf(worded))?.firm;
  return isLoose && description.namesAThing && last !== verbOf(worded) && isThing;
}

/** `disconnect`, "Terminate the session and revoke its id". */
function onlyDisconnects({ category, object }: Decision, { name }: ParsedTool): boolean {
  const isDisconnecting = name?.category === "Write" && DISCONNECTING_VERBS.has(verbOf(name));
  const ended = object.includes("its") ? [...object, ...(name?.object ?? [])] : object;
  return category === "Destructive" && isDisconnecting && firstIn(ended, CONNECTIONS) !== undefined;
}

/** `create_build`, "Creates a build entry": the run took place elsewhere. */
function onlyRecords({ category, words }: Decision, { description: { lead, words: said } }: ParsedTool): boolean {
  const isOfRecord = said.slice(0, 10).some((word, index) => RECORDS.has(word) && said[index - 1] === words[1]);
  return category === "Execute" && words[0] === "create" && (isOfRecord || verbOf(lead) === "record");
}

/** A run or a replay that is no job, and whose work is to send messages, runs nobody's code. */
function onlyDelivers(worded: Decision, { description }: ParsedTool): boolean {
  const opening = description.statements.slice(0, 3).join(" ");
  const isRun = worded.words[1] === "run" || verbOf(worded) === "replay";
  return worded.category === "Execute" && isRun && DELIVERS.test(opening) && !JOB.test(opening);
}
