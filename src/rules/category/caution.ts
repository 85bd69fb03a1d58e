import type { JudgedTool } from "../../model/report.ts";
import { isDangerous } from "../../model/scales.ts";
import type { ToolDefinition } from "../../model/tool.ts";
import { cue } from "../regex-template.ts";
import { type ParsedTool, parseTool } from "./parse-tool.ts";
import { listedActionsOf } from "./read-actions.ts";
import { verbOf } from "./reading.ts";
import { CAUTIONS, type Caution, PUSHES, QUIET_VERBS, UPDATING_VERBS } from "./vocabulary/cautions.ts";
import { BULK, CONJUNCTIONS, PREPOSITIONS } from "./vocabulary/nouns.ts";
import { VERBS } from "./vocabulary/verbs.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { singular, wordsOfName } from "./words.ts";

/** A verb, and the words around it that say what it acts on. */
interface Step {
  verb: string;
  object: string[];
}

const CLAIMED_READ_ONLY = "only its own wording says that its queries cannot write";
const MARKED_DESTRUCTIVE = "its author marks it as destructive";
const IN_BULK = "it changes many things at once";
const IRREVERSIBLE = "its description says that it cannot be undone";
const BILLED = "its description says that it costs money";
const COSTS = cue`\b(?:incurs?|may incur|will incur) (?:\w+ ){0,2}(?:costs?|charges?|fees?)\b|\bcost warning\b|
  \bcosts? (?:real )?money\b|\b(?:is|are|be) (?:billed|billable|charged)\b|
  \b(?:consumes?|costs?|spends?|deducts?) (?:\w+ ){0,2}credits?\b`;
const DENIAL = /\b(?:not?|never|without|free)\b|n['’]t\b/i;
const LONGEST_READ = 1500;

/**
 * Why a tool that is not dangerous still deserves a question: what it does is hard to take back, seen by others or
 * billed, or it takes queries that nothing but its author calls read-only. The words are ours, never the author's.
 */
export function cautionOf(
  tool: ToolDefinition,
  { category, rule }: Pick<JudgedTool, "category" | "rule">,
): string | undefined {
  if (isDangerous(category)) return undefined;
  if (rule === "category.read-only-query") return takesWritingLanguage(parseTool(tool)) ? CLAIMED_READ_ONLY : undefined;
  if (category === "Read") return undefined;
  if (rule === "category.annotation" && tool.annotations?.destructiveHint) return MARKED_DESTRUCTIVE;
  const wordings = (tool.variants ?? []).map((variant) => ({ ...tool, ...variant }));
  const operations = [tool, ...wordings, ...(tool.fronts ?? []).map((operation) => ({ ...operation, parameters: [] }))];
  for (const operation of operations) {
    const reason = reasonFor(parseTool(operation));
    if (reason) return reason;
  }
  return undefined;
}

/** A PromQL or search query cannot write, whatever is said of it. */
function takesWritingLanguage({ tool, description }: ParsedTool): boolean {
  const isLookUp = description.lead?.category === "Read" && description.lead.words.length > 1;
  return !isLookUp || description.saysReadOnly || tool.parameters.some(({ name }) => /sql|cypher|pipeline/i.test(name));
}

function reasonFor(parsed: ParsedTool): string | undefined {
  const steps = stepsOf(parsed);
  const caution = CAUTIONS.find((each) => steps.some((step) => fits(each, step)));
  if (caution) return caution.reason;
  if (commitsToRemote(parsed)) return PUSHES;
  if (isBulkUpdate(parsed, steps)) return IN_BULK;
  if (parsed.description.saysIrreversible) return IRREVERSIBLE;
  const sentences = (parsed.tool.description ?? "")
    .slice(0, LONGEST_READ)
    .toLowerCase()
    .split(/[.!\n]/);
  return sentences.some((sentence) => COSTS.test(sentence) && !DENIAL.test(sentence)) ? BILLED : undefined;
}

function fits({ verbs, objects, unless }: Caution, { verb, object }: Step): boolean {
  const nouns = object.filter((word) => word !== verb);
  return verbs.has(verb) && (!objects || firstIn(nouns, objects) !== undefined) && !firstIn(nouns, unless);
}

/** A file that is saved with a branch and a commit message goes straight into a hosted repository. */
function commitsToRemote({ tool }: ParsedTool): boolean {
  const has = (pattern: RegExp): boolean => tool.parameters.some(({ name }) => pattern.test(name));
  return has(/^branch/i) && has(/^(?:commit_?)?message$/i) && has(/^(?:owner|project_?id|repo(?:sitory)?)$/i);
}

function isBulkUpdate({ nameWords, description }: ParsedTool, steps: Step[]): boolean {
  const around = [...nameWords, ...description.words.slice(0, 4)];
  return steps.some(({ verb }) => UPDATING_VERBS.has(verb)) && firstIn(around, BULK) !== undefined;
}

/** All that the name, the description's opening and the listed actions say is done. */
function stepsOf(parsed: ParsedTool): Step[] {
  const { nameWords, description } = parsed;
  const nouns = nameWords.map(singular);
  const described = [description.lead, ...description.joined].flatMap((reading) =>
    reading ? [{ verb: verbOf(reading), object: [...reading.object, ...nouns] }] : [],
  );
  const chosen = listedActionsOf(parsed).flatMap((choice) => stepsIn(wordsOfName(choice), nouns));
  return [...stepsIn(nameWords, nouns), ...described, ...chosen];
}

/** In `create_merge_request` and `update_deploy_key` only the first verb is one; in `git_push` it is the last word. */
function stepsIn(words: string[], nouns: string[]): Step[] {
  const isVerb = (word: string): boolean => VERBS.has(word) || CAUTIONS.some(({ verbs }) => verbs.has(word));
  const firm = words.findIndex((word) => VERBS.get(word)?.firm || QUIET_VERBS.has(word));
  const end = words.findIndex((word, index) => index > 0 && PREPOSITIONS.has(word));
  return words.flatMap((word, index) => {
    const leads = firm === -1 ? end === -1 || index < end : index === firm || index === 0;
    const counts = isVerb(word) && (leads || CONJUNCTIONS.has(words[index - 1] ?? ""));
    return counts ? [{ verb: word, object: [...words.map(singular), ...nouns] }] : [];
  });
}
