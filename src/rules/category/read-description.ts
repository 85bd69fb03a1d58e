import { cue } from "../regex-template.ts";
import { namesAThing } from "./noun-phrase.ts";
import { firstActions, listedActions, opensWithUnknownVerb } from "./read-sentences.ts";
import type { Reading } from "./reading.ts";
import { NEGATIONS } from "./vocabulary/nouns.ts";
import { isDenial, singular, wordsOf } from "./words.ts";

export interface Description {
  /** The verb that the description opens with. */
  lead?: Reading;
  /** Verbs joined to that one: "Create, update or delete a label". */
  joined: Reading[];
  /** Every plain verb in its opening sentences, for a tool that is described by a list of what it can do. */
  listed: Reading[];
  /** The words of its opening sentences, in the singular, without what they deny. */
  words: string[];
  /** Its sentences about the tool itself, in lower case, without those that deny something. */
  statements: string[];
  /** Its opening says so. Further down, "read-only" is as often advice, or true of one operation among several. */
  saysReadOnly: boolean;
  saysIrreversible: boolean;
  /** It shows what would be done: "Returns the resource without actually creating it". */
  saysDryRun: boolean;
  /** It opens as an order does, with a verb that is not known: "Frobnicate the table". */
  hasUnknownVerb: boolean;
  /** It opens with what is returned, and speaks of nothing being done: "The triggers of a table". */
  namesAThing: boolean;
}

const LONGEST_READ = 1500;
const OPENING_SENTENCES = 5;
const OPENING_CHARACTERS = 300;
/** A label that groups tools: "[System information] Quit an application". */
const LEADING_LABEL = /^\s{0,20}\[[^\]]{1,60}\](?=\s{0,4}\p{L})/u;
const FULL_STOP = /[.!?;](?:\s|$)|\n/;
const SENTENCE_END = /[.!?:;](?:\s|$)|[\n|。！？：；\]】]|\s[-–—]\s/;
/** What follows it in a docstring describes the parameters, not the tool. */
const ARGUMENTS_HEADING = /\b(?:Args|Arguments|Parameters|Params):|:param /;
/** Other tools that a description names in a list: "These are disabled: create_group, delete_group". */
const LISTED_TOOL = /(?<=\btools\b[^:\n]{0,160}:)\s{0,8}(?:[a-z]{1,20}_\w{1,60}(?:,\s{1,8}|\b)){2,}/g;
/** Another tool as the object of a preposition: "Ids to pass to run_job or cancel_job". */
const NAMED_TOOL =
  /(?<=\w (?:to|with|by|before|after|from|for|like)) `?[a-z]{1,20}_\w{1,60}`?(?:(?:,| or| and) `?[a-z]{1,20}_\w{1,60}`?)*/g;
/** What the caller must hold, not what the tool does: "Scope: sell.orders". */
const OAUTH_SCOPE = /\bscopes?:\s{0,4}[\w-]{1,40}[.:/]\S{1,200}/gi;
/** What is watched for, not what is done: "changes (INSERT, UPDATE, DELETE)". */
const LISTED_EVENTS = /(?<=\b(?:to|for|on|of) (?:\w{1,20} )?(?:changes|events) )\([^()]{1,200}\)/gi;
/** What comes back, not what is done: "Returns: sell, hold or buy". */
const RESULTS = /(?<=[.\n]\s{0,20})Returns: [^.\n]{1,200}/g;
/** Generated descriptions say no more than the name does: "Execute set_speed command". */
const RUNS_BY_NAME = /^(?:execute|run|call|invoke)s? (?:the )?([\w-]{1,80})(?: (?:command|tool|operation|function))?/i;
const READ_ONLY = [
  /\bwithout (?:creating|sending|submitting) a transaction\b/i,
  /\bread[- _]?only\b|\bonly (?:[`'"]?select|read)\b|\bselect[`'"]?(?: sql)?[- ](?:only|quer|statement)/i,
  /只读|仅支持\s?select|solo lectura|lecture seule|読み取り専用|읽기 전용/i,
];
const ALSO_WRITES = [
  /\b(?:not|non|unless|if|when|disable[sd]?)[- ](?:\w+ ){0,3}read[- _]?only|read[- _]?only (?:mode )?(?:by default|unless)/i,
  /\bor (?:any|other) (?:\w+ )?(?:sql|statement)|\baffected rows?\b|\brows affected\b|\bfor (?:other|non-select) statements/i,
  /for (?:read[- ]only|select)\b[^.]{0,40}\buse\b|\bread[- /](?:and |or )?write\b/i,
];
const IRREVERSIBLE = cue`\b(?:this|it)(?: action| operation)? (?:cannot be reversed|
  is (?:\w+ and )?permanent)|\b(?:is|are|be) permanently lost\b|\bcannot be (?:undone|recovered)\b|
  (?<!not )\birreversibl[ey]\b|^permanently\b`;
const DRY_RUN_PHRASE = /\bwithout actually (?:creating|applying|changing|saving|sending|making|updating|writing)\b/i;
const WRITING_STATEMENT = /\b(?:INSERT|UPDATE|DELETE|DROP|DDL|DML|ALTER|WRITE|MERGE|TRUNCATE|CREATE)\b/;
/** "For INSERT or UPDATE, use write_query." */
const OTHER_TOOL = /\b(?:use|call|see|(?:it|them|one) (?:with|via)) (?:the )?[`'"]?([a-z]{1,40}[_-][\w-]{1,80})/i;
const REFUSAL = /\b(?:not?|never|only|cannot|reject|block|forbid|prohibit|disallow|den[iy]|refus|prevent|instead)/i;

export function readDescription(description: string | undefined, toolName: string): Description {
  const text = description?.slice(0, LONGEST_READ) ?? "";
  const [summary = ""] = text.split(ARGUMENTS_HEADING, 1);
  const own = aboutItself(summary, toolName);
  const sentences = own
    .replace(LEADING_LABEL, "")
    .replace(RUNS_BY_NAME, (opening, name) => (name === toolName && /[_-]/.test(name) ? "" : opening))
    .replace(LISTED_TOOL, "")
    .replace(NAMED_TOOL, "")
    .replace(OAUTH_SCOPE, "")
    .replace(LISTED_EVENTS, "")
    .replace(RESULTS, "Returns")
    .split(SENTENCE_END)
    .filter((sentence) => /\p{L}/u.test(sentence))
    .slice(0, OPENING_SENTENCES)
    .map((sentence) => affirmed(wordsOf(sentence)));
  const [lead, ...joined] = firstActions(sentences);
  return {
    lead,
    joined,
    listed: sentences.flatMap(listedActions),
    words: sentences.flat().map(singular),
    statements: own
      .split(FULL_STOP)
      .filter((sentence) => !isDenial(sentence))
      .map((sentence) => sentence.toLowerCase()),
    saysReadOnly: saysReadOnly(text),
    saysIrreversible: IRREVERSIBLE.test(summary.toLowerCase()),
    saysDryRun: DRY_RUN_PHRASE.test(summary),
    namesAThing: namesAThing(sentences[0] ?? []),
    hasUnknownVerb: opensWithUnknownVerb(sentences[0] ?? []),
  };
}

/** Leaves out the later sentences that send the reader to another tool: "To delete one, use delete_row". */
export function aboutItself(text: string, toolName: string): string {
  const isOwn = (sentence: string): boolean => [undefined, toolName].includes(OTHER_TOOL.exec(sentence)?.[1]);
  const sentences = text.trimStart().split(/(?<=[.!?;]\s|\n)/);
  return sentences.filter((sentence, index) => index === 0 || isOwn(sentence)).join("");
}

/** True for "Runs a read-only query"; false for "read-only by default" and for "SELECT queries, INSERT or UPDATE". */
export function saysReadOnly(text: string): boolean {
  const opening = text.slice(0, OPENING_CHARACTERS);
  if (!READ_ONLY.some((claim) => claim.test(opening)) || ALSO_WRITES.some((denial) => denial.test(text))) return false;
  return !saysItWrites(text);
}

/** It names a statement that writes, and not in order to refuse it. */
export function saysItWrites(text: string): boolean {
  const sentences = text.replace(/\betc\.+|\be\.g\./g, "").split(/[.\n]/);
  return sentences.some((each) => WRITING_STATEMENT.test(each) && !REFUSAL.test(each) && !OTHER_TOOL.test(each));
}

/** A sentence up to its first denial: "Lists files without deleting them". */
function affirmed(words: string[]): string[] {
  const denial = words.findIndex((word) => NEGATIONS.has(word));
  return denial === -1 ? words : words.slice(0, denial);
}
