import type { Parameter } from "../../model/tool.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { type CodeInput, codeIn, codeRunBy, IS_RUN } from "./read-code-input.ts";
import { type Reading, verbOf } from "./reading.ts";
import {
  CODE_WORDS,
  COMMANDS,
  DATABASES,
  PROGRAMMING_LANGUAGES,
  RUNNABLE,
  RUNNING,
  SHELLS,
  SOURCES,
  WRITING_METHODS,
  WRITING_QUERY_LANGUAGES,
} from "./vocabulary/parameters.ts";
import { CHECKING_VERBS, EDITING_VERBS, INSPECTING_WORDS, STORING_VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";
import { singular, wordsOf, wordsOfName } from "./words.ts";

const ADDRESS = /(?:url|uri|endpoint|route)$|^(?:api|request|resource|url)?[_-]?path$/i;
const CALLEE = /^(tool|function|method)(?:_?name)?$/i;
const ARGUMENTS = /^(?:tool|function|method)?_?(?:args|arguments|params|parameters)(?:_?json)?$/i;
const PASSTHROUGH = wordSet("raw any arbitrary generic passthrough");
const LONGEST_READ = 400;
/** How many of a description's opening words say what its parameters hold. */
const OPENING_WORDS = 12;

/** An input through which the caller supplies what is run: SQL, a command, a script, or any HTTP request. */
export function readFreeInput(parsed: ParsedTool): Reading | undefined {
  const [input] = inputsOf(parsed);
  const request = takesAnyRequest(parsed) ? "method" : undefined;
  const word = input ?? request ?? unlistedQuery(parsed) ?? describedRun(parsed) ?? calledByName(parsed);
  return word ? { category: "Execute", firm: true, words: [word], object: [] } : undefined;
}

/** A caller who picks both the method and the address can make any call. */
export function takesAnyRequest(parsed: ParsedTool): boolean {
  const { parameters } = parsed.tool;
  const method = parameters.find(({ name }) => /^(?:http_?)?method$/i.test(name));
  if (!method || storesInput(parsed) || inspectsInput(parsed)) return false;
  // A listing of requests is filtered by the same two.
  if (verbOf(parsed.name) === "list" || (parsed.name?.category === "Read" && /^filter/i.test(textOf(method))))
    return false;
  if (!parameters.some(({ name }) => ADDRESS.test(name)))
    return (
      !method.enum && firstIn(openingOf(parsed), PASSTHROUGH) !== undefined && parsed.description.words.includes("rpc")
    );
  const choices = method.enum?.map((choice) => choice.toLowerCase()) ?? wordsOf(textOf(method));
  return firstIn(choices, WRITING_METHODS) !== undefined || (!method.enum && parsed.name?.category !== "Read");
}

/** A caller who names a tool or a function, and gives it its arguments, can call any. */
function calledByName(parsed: ParsedTool): string | undefined {
  const { tool, name, description } = parsed;
  if (name?.firm || [name?.category, description.lead?.category].includes("Read") || inspectsInput(parsed))
    return undefined;
  if (storesInput(parsed) || !tool.parameters.some(({ name }) => ARGUMENTS.test(name))) return undefined;
  return tool.parameters
    .filter(isFreeText)
    .map((each) => CALLEE.exec(each.name)?.[1]?.toLowerCase())
    .find(Boolean);
}

export function inputsOf(parsed: ParsedTool): string[] {
  const free = parsed.tool.parameters.filter(isFreeText);
  return free.flatMap((parameter) => runnableIn(parameter, parsed) ?? describedCode(parameter, parsed) ?? []);
}

/** Code that is only stored or looked at is not run, and of a tool that does either the text must say so. */
function describedCode(parameter: Parameter, parsed: ParsedTool): string | undefined {
  const code = codeIn(parameter);
  if (!code) return undefined;
  if (inspectsInput(parsed)) return isRunDespiteName(code, parsed) ? code.word : undefined;
  const mayOnlyKeep = storesInput(parsed) || (parsed.name?.category === "Write" && parsed.name.firm);
  return code.isRun || !(mayOnlyKeep || isAboutCommands(parsed) || verbOf(parsed.name) === "search")
    ? code.word
    : undefined;
}

/** `check_page` runs "JavaScript to evaluate". "The query to run", in `explain_query`, is a figure of speech. */
function isRunDespiteName({ word, isRun }: CodeInput, { nameWords }: ParsedTool): boolean {
  const onlyLooks = ["explain", "plan", "estimate", "dryrun", "help"].some((verb) => nameWords.includes(verb));
  // `check_health` is given a shell command in order to run it. `check_command` may only read it.
  const isProbe = SHELLS.has(word) && nameWords[0] === "check" && !firstIn(nameWords.map(singular), CODE_WORDS);
  return (isRun || isProbe) && !onlyLooks && !(WRITING_QUERY_LANGUAGES.has(word) && nameWords.includes("validate"));
}

function describedRun(parsed: ParsedTool): string | undefined {
  const { parameters } = parsed.tool;
  const mayTakeText = parameters.length === 0 ? !isPlainRead(parsed) : parameters.some(isFreeText);
  return mayTakeText ? codeRunBy(parsed) : undefined;
}

/** The word which shows that this parameter holds something that is run. */
function runnableIn(parameter: Parameter, parsed: ParsedTool): string | undefined {
  const kind = lastWordOf(parameter);
  if (!RUNNABLE.has(kind) && !SOURCES.has(kind)) return undefined;
  const said = wordsOf(textOf(parameter));
  const saysRun = firstIn(said, RUNNING) !== undefined;
  const toolRuns = parsed.description.lead?.category === "Execute";
  if (storesInput(parsed))
    return RUNNABLE.has(kind) && (toolRuns || (saysRun && parameter.required)) ? kind : undefined;
  if (COMMANDS.has(kind))
    return IS_RUN.test(textOf(parameter).toLowerCase()) || !isAboutCommands(parsed) ? kind : undefined;
  if (kind === "arg" && toolRuns) return kind;
  if (inspectsInput(parsed)) return undefined;
  if (kind === "query" || kind === "statement") return queryLanguage(said, parsed);
  // A `script` may be a film's, or the name of one to look up.
  if (kind === "script")
    return saysRun || !(isPlainRead(parsed) || parsed.name?.category === "Write") ? kind : undefined;
  return RUNNABLE.has(kind) ? kind : sourceLanguage(kind, said, parsed);
}

/** A parameter named `query` holds search terms, unless the words around it name a language that can write. */
function queryLanguage(said: string[], parsed: ParsedTool): string | undefined {
  if (said.includes("natural") || said.includes("keywords")) return undefined;
  if (said.slice(0, 4).includes("search") && !firstIn(said, WRITING_QUERY_LANGUAGES)) return undefined;
  if (isPlainRead(parsed)) return firstIn(said, RUNNING) && firstIn(said, WRITING_QUERY_LANGUAGES);
  const around = [...said, ...parsed.nameWords, ...openingOf(parsed)];
  const runs = parsed.description.lead?.category === "Execute";
  const inputs = parsed.tool.parameters.map(({ name }) => name);
  return (
    firstIn(around, WRITING_QUERY_LANGUAGES) ?? firstIn(runs ? [...around, ...inputs] : parsed.nameWords, DATABASES)
  );
}

/** A `code` is a country's and an `expression` is arithmetic, unless the words around them say otherwise. */
function sourceLanguage(kind: string, said: string[], parsed: ParsedTool): string | undefined {
  const around = isPlainRead(parsed) ? said : [...said, ...openingOf(parsed)];
  const language = firstIn(around, PROGRAMMING_LANGUAGES);
  if (kind !== "code" && kind !== "snippet") return firstIn(around, RUNNING) && language;
  // A status code may be "RUN" or "STOP".
  const runs = firstIn(said, RUNNING) && (language || !said.includes("status"));
  return runs || (language && !isPlainRead(parsed)) ? kind : undefined;
}

/** `mysql_query`, when static reading gave no parameters. */
function unlistedQuery(parsed: ParsedTool): string | undefined {
  if (parsed.tool.parameters.length > 0 || verbOf(parsed.name) !== "query" || inspectsInput(parsed)) return undefined;
  return firstIn([...parsed.nameWords, ...openingOf(parsed)], WRITING_QUERY_LANGUAGES);
}

function storesInput({ name }: ParsedTool): boolean {
  return STORING_VERBS.has(verbOf(name)) || EDITING_VERBS.has(verbOf(name));
}

function inspectsInput({ name, nameWords, description: { lead, joined } }: ParsedTool): boolean {
  const isSaidTo = !name && joined.length === 0 && CHECKING_VERBS.has(verbOf(lead));
  return name?.category !== "Execute" && (isSaidTo || firstIn(nameWords.map(singular), INSPECTING_WORDS) !== undefined);
}

/** `get_help(command)` and `get_command_usage(command)` look a command up. */
function isAboutCommands(parsed: ParsedTool): boolean {
  return (
    inspectsInput(parsed) || (isPlainRead(parsed) && firstIn(parsed.nameWords.map(singular), COMMANDS) !== undefined)
  );
}

function isPlainRead({ name }: ParsedTool): boolean {
  return name?.category === "Read" && name.firm;
}

export function isFreeText({ name, type = "string", enum: choices }: Parameter): boolean {
  return !choices && ["string", "array"].includes(type) && name.split(".").length <= 2;
}

function openingOf({ description }: ParsedTool): string[] {
  return description.words.slice(0, OPENING_WORDS);
}

function lastWordOf({ name }: Parameter): string {
  return singular(wordsOfName(name).at(-1) ?? "");
}

export function textOf({ description = "" }: Parameter): string {
  return description.slice(0, LONGEST_READ);
}
