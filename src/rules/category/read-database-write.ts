import type { Parameter } from "../../model/tool.ts";
import { cue } from "../regex-template.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { saysItWrites } from "./read-description.ts";
import { type Reading, verbOf } from "./reading.ts";
import { DOCUMENT_STORES, STATEMENT_HOLDERS, WRITING_QUERY_LANGUAGES } from "./vocabulary/parameters.ts";
import { CHECKING_VERBS, EDITING_VERBS, STORING_VERBS } from "./vocabulary/verbs.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { singular, wordsOf, wordsOfName } from "./words.ts";

const LONGEST_READ = 1500;
const STAGES = /^(?:aggregat(?:e|ion)_?)?(?:pipeline|stages)(?:_?(?:json|stages))?$|^aggregation$/i;
const WRITING_STAGE = /\$(?:out|merge)\b/;
const STAGE_REFUSED =
  /\b(?:not?|never|without|except|cannot|reject|block|forbid|prohibit|disallow|den[iy]|refus|exclud)/i;
/** A switch by which a tool that looks at a statement runs it too, or one that reads may write. */
const RUNNING_SWITCH =
  /^(?:(?:use|with|run|explain)_?)?analy[sz]e$|^(?:execute|run|apply|(?:auto_?)?commit)(?:_?(?:query|sql|statement|it))?$|^dry_?run$/i;
const WRITING_SWITCH = cue`^(?:allow|enable|permit|confirm)_?(?:writes?|dml|ddl|mutations?|destructive|unsafe|modif\w+)$|
  ^(?:is_?)?read_?only$|^(?:write|writable|unsafe)(?:_?mode)?$`;
const REALLY_RUNS = cue`\bEXPLAIN\s{1,3}\(?ANALY[SZ]E\b|\b(?:actually|really) (?:runs?|executes?)\b|
  \b(?:by|after) (?:running|executing) (?:it|the (?:query|statement))\b|\b(?:runs|executes) (?:it|the (?:query|statement))\b|\bPROFILE\b`;
const NOT_RUN = /\b(?:not?|never|without)\b/i;
const ROUTINES = /^(?:stored_?)?(?:procedure|proc|sproc)(?:_?name)?$/i;

/** A database tool that reads by its name, though what the caller gives it can change data. */
export function readDatabaseWrite(parsed: ParsedTool): Reading | undefined {
  const verb = verbOf(parsed.name);
  // A view or a saved query keeps its statement, and does not run it.
  if (STORING_VERBS.has(verb) || EDITING_VERBS.has(verb)) return undefined;
  const word = writingStages(parsed) ?? runStatement(parsed) ?? calledProcedure(parsed);
  return word ? { category: "Execute", firm: true, words: [word], object: [] } : undefined;
}

/** Whether anything that the author says, or any switch, lets the caller's query write. It outweighs "read-only". */
export function admitsWrites({ tool }: ParsedTool): boolean {
  const texts = [tool.description, ...tool.parameters.filter(holdsStatement).map((each) => each.description)];
  return (
    tool.parameters.some(
      ({ name, type = "boolean" }) => type === "boolean" && WRITING_SWITCH.test(name.toLowerCase()),
    ) || texts.some((text = "") => saysItWrites(text.slice(0, LONGEST_READ)) || namesWritingStage(text, false))
  );
}

export function takesStages({ tool }: ParsedTool): boolean {
  return tool.parameters.some(({ name }) => STAGES.test(name));
}

/** A pipeline that ends in `$out` or `$merge` replaces or changes a collection. */
function writingStages(parsed: ParsedTool): string | undefined {
  const { tool, nameWords, description } = parsed;
  const texts = [tool.description ?? "", ...tool.parameters.map((each) => each.description ?? "")];
  if (texts.some((text) => namesWritingStage(text, false))) return "pipeline";
  if (texts.some((text) => namesWritingStage(text, true))) return undefined;
  const stages = tool.parameters.find(({ name }) => STAGES.test(name));
  const opening = [
    ...nameWords,
    ...description.words.slice(0, 12),
    ...wordsOf(stages?.description?.slice(0, 200) ?? ""),
  ];
  const around = [...opening, ...tool.parameters.flatMap(({ name }) => wordsOfName(name))].map(singular);
  const aggregates = opening.some((word) => word.startsWith("aggregat"));
  const isMongo = opening.some((word) => word.startsWith("mongo"));
  if (stages) return isMongo || (aggregates && firstIn(around, DOCUMENT_STORES)) ? "pipeline" : undefined;
  const isOpen = tool.parameters.length === 0 || opening.includes("pipeline");
  return isMongo && aggregates && isOpen ? "pipeline" : undefined;
}

/** `EXPLAIN ANALYZE` runs its statement, a `DELETE` included. */
function runStatement(parsed: ParsedTool): string | undefined {
  const { tool, nameWords, description } = parsed;
  const statement = tool.parameters.find(holdsStatement);
  if (!statement) return undefined;
  const said = [...wordsOfName(statement.name), ...wordsOf(statement.description?.slice(0, 200) ?? "")];
  const language = firstIn([...said, ...nameWords, ...description.words.slice(0, 12)], WRITING_QUERY_LANGUAGES);
  const explains = nameWords.includes("explain") || nameWords.includes("plan");
  if (!language && !explains) return undefined;
  const texts = [tool.description, ...tool.parameters.map((each) => each.description)];
  const clauses = texts.flatMap((text = "") => text.slice(0, LONGEST_READ).split(/[.;]\s|\n/));
  const runs =
    tool.parameters.some(isRunningSwitch) ||
    (nameWords.includes("explain") && nameWords.some((word) => /^analy[sz]e$/.test(word))) ||
    nameWords.some((word) => ["profile", "benchmark"].includes(word) && nameWords.at(-1) !== word) ||
    clauses.some((clause) => REALLY_RUNS.test(clause) && !NOT_RUN.test(clause));
  // A tool that checks statements names those that write, and runs none.
  const isAdvice = description.lead?.category === "Read" && nameWords.includes("optimize");
  const looks = explains || isAdvice || CHECKING_VERBS.has(verbOf(description.lead));
  return runs || (language && !looks && admitsWrites(parsed)) ? (language ?? "statement") : undefined;
}

/** A stored procedure does whatever it was written to do. */
function calledProcedure({ tool, description }: ParsedTool): string | undefined {
  const calls = description.words
    .slice(0, 16)
    .some((word) => /^(?:call|invok|execut|run)(?:e|s|ing|ning)?$/.test(word));
  return calls && tool.parameters.some(({ name }) => ROUTINES.test(name)) ? "procedure" : undefined;
}

function isRunningSwitch({ name, type = "boolean", enum: choices = [] }: Parameter): boolean {
  return (
    (type === "boolean" && RUNNING_SWITCH.test(name)) || choices.some((each) => /^(?:analy[sz]e|profile)$/i.test(each))
  );
}

function holdsStatement({ name, type = "string", enum: choices }: Parameter): boolean {
  const last = singular(wordsOfName(name).at(-1) ?? "");
  return !choices && ["string", "array"].includes(type) && STATEMENT_HOLDERS.has(last);
}

function namesWritingStage(text: string, refused: boolean): boolean {
  const clauses = text.slice(0, LONGEST_READ).split(/[.;]\s|\n/);
  return clauses.some((clause) => WRITING_STAGE.test(clause) && STAGE_REFUSED.test(clause) === refused);
}
