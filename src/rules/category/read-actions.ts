import type { Parameter } from "../../model/tool.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { aboutItself } from "./read-description.ts";
import { isMoneyInNameOnly } from "./read-destinations.ts";
import { takesAnyRequest } from "./read-free-input.ts";
import { readName } from "./read-name.ts";
import { type Reading, readAction, verbOf, worstOf } from "./reading.ts";
import { ACTION_HOLDERS, SELECTORS } from "./vocabulary/parameters.ts";
import { EDITING_VERBS, ERASING_VERBS, LASTING_VERBS, STORING_VERBS, VERBS } from "./vocabulary/verbs.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { singular, wordsOfName } from "./words.ts";

const MOST_CHOICES = 500;
const LONGEST_READ = 12_000;
/** An identifier set off as a choice: in quotes, at the start of a line, or in a list. */
const LISTED_CHOICE =
  /(?:["'`(,|/:•*]|\bor|^[ \t]{0,8}-?)[ \t]{0,4}([A-Za-z][\w-]{1,40})(?=[ \t]{0,4}(?:["'`),|/:(.*–—-]|or\b|$))/gm;
const FILTER =
  /\bfilter|\bonly (?:show|return|include|list)|\bto (?:include|match|search|look)|\b(?:narrow|restrict)|\b(?:was|were) (?:performed|taken|done)\b/i;
const LONGEST_FILTER = 80;
const KEYED_ACTION = /^(?:action|operation)s?(?:\[\])?\.(\w+)$/;

/** The worst of the actions that a parameter such as `action` or `method` chooses among. */
export function readActions(parsed: ParsedTool): Reading | undefined {
  if (takesAnyRequest(parsed)) return undefined;
  const readings = parsed.tool.parameters.filter(isSelector).map((parameter) => {
    const actions = actionsOf(parameter, parsed)
      .filter((action) => !isSideStep(action, parsed.name))
      .map((action) => (isMoneyInNameOnly(action, parsed) ? { ...action, category: "Write" as const } : action));
    return !isData(parameter, parsed) && choosesAction(parameter, actions, parsed.name) ? worstOf(actions) : undefined;
  });
  return worstOf([...readings, worstOf(keyedActions(parsed))]);
}

/** The choices that such a parameter declares. */
export function listedActionsOf({ tool }: ParsedTool): string[] {
  return tool.parameters.filter(isSelector).flatMap((parameter) => parameter.enum?.slice(0, MOST_CHOICES) ?? []);
}

/** A filter names actions that were taken, and a saved request a method that it will use. */
function isData(
  { name: path, description = "", enum: choices = [], required }: Parameter,
  parsed: ParsedTool,
): boolean {
  const { name } = parsed;
  const { lead, joined, namesAThing, words } = parsed.description;
  if (!required && FILTER.test(description.slice(0, LONGEST_FILTER)) && (lead ?? name)?.category === "Read")
    return true;
  // A tool that is described as a look-up, and has no action that looks, asks about the actions that it names.
  const isLookUp = name?.category !== "Write" && (lead ? lead.category === "Read" && joined.length === 0 : namesAThing);
  if (
    isLookUp &&
    (words.includes("whether") ||
      (choices.length > 0 &&
        !listedActionsOf(parsed).some((choice) => readName(wordsOfName(choice))?.category === "Read") &&
        name?.category !== "Destructive"))
  )
    return true;
  // Within an edit, one of a list of changes sets or deletes a field.
  if (EDITING_VERBS.has(verbOf(name)) && path.includes("[]") && choices.some((choice) => /^set$/i.test(choice)))
    return true;
  const isKept = STORING_VERBS.has(verbOf(name)) || EDITING_VERBS.has(verbOf(name));
  return isKept && ["GET", "POST"].every((method) => choices.includes(method));
}

/** An edit that may `remove` takes a field away, not the thing that is edited. An import that may `cancel` stops itself. */
function isSideStep(action: Reading, name: Reading | undefined): boolean {
  const verb = verbOf(action);
  if (action.category !== "Destructive" || ERASING_VERBS.has(verb) || action.words.length > 1) return false;
  return EDITING_VERBS.has(verbOf(name)) || (LASTING_VERBS.has(verbOf(name)) && ["cancel", "abort"].includes(verb));
}

/** An object of actions, of which the caller fills in one: `actions[].remove_element`. */
function keyedActions({ tool, name }: ParsedTool): Reading[] {
  if (name?.firm) return [];
  return tool.parameters.slice(0, MOST_CHOICES).flatMap(({ name: path, type, required }) => {
    const key = type === "string" || required ? undefined : KEYED_ACTION.exec(path)?.[1];
    const action = key ? readName(wordsOfName(key)) : undefined;
    return action?.firm && action.object.length > 0 ? [action] : [];
  });
}

function isSelector({ name, type }: Parameter): boolean {
  const words = wordsOfName(name.slice(name.lastIndexOf(".") + 1)).map(singular);
  const [first = "", second] = words;
  if (type === "boolean" || words.length > 2) return false;
  if (second === undefined) return SELECTORS.has(first);
  return ["action", "operation"].includes(second) || (SELECTORS.has(first) && ["type", "name"].includes(second));
}

/** Authors who declare no enum list the choices in prose, where only a plain verb can be told from a noun. */
function actionsOf(parameter: Parameter, { tool, nameWords, description }: ParsedTool): Reading[] {
  const nouns = [...wordsOfName(parameter.name).slice(0, -1), ...nameWords.filter((word) => !VERBS.get(word)?.firm)];
  const readAll = (choices: string[]): Reading[] => choices.flatMap((choice) => readChoice(choice, nouns) ?? []);
  if (parameter.enum) return readAll(parameter.enum.slice(0, MOST_CHOICES));
  if (/command|cmd|mode/i.test(parameter.name) || description.saysReadOnly) return [];
  const own = readAll(listedIn(parameter.description));
  if (own.length > 1) return own;
  // A docstring lists the parameters in the same way.
  const inputs = new Set(tool.parameters.map(({ name }) => name));
  return readAll(
    listedIn(aboutItself(tool.description?.slice(0, LONGEST_READ) ?? "", tool.name)).filter(
      (choice) => !inputs.has(choice),
    ),
  ).filter((action) => action.firm);
}

function listedIn(text = ""): string[] {
  return [...text.slice(0, LONGEST_READ).matchAll(LISTED_CHOICE)].map(([, choice = ""]) => choice);
}

/** A bare verb acts on what the tool is named for: `remove`, in `manage_labels`. */
function readChoice(choice: string, nouns: string[]): Reading | undefined {
  const words = wordsOfName(choice);
  const [verb = ""] = words;
  return words.length === 1 ? readAction(verb, nouns) : readName(words);
}

/** In `list_events` an `action` is a filter, and in `create_rule` it is part of the rule. */
function choosesAction(parameter: Parameter, actions: Reading[], name: Reading | undefined): boolean {
  const verb = verbOf(name);
  // `check_access(verb)` asks about an action, and takes none.
  if (!name?.firm) return verb !== "grant" && (!["check", "can"].includes(verb) || parameter.name !== "verb");
  if (name.category === "Read") {
    const reads = actions.some((action) => action.category === "Read");
    return reads && parameter.required === true && !/mode|method/i.test(parameter.name);
  }
  const isField = STORING_VERBS.has(verb) || (EDITING_VERBS.has(verb) && firstIn(name.object, ACTION_HOLDERS));
  return !isField || actions.some((action) => verbOf(action) === verb);
}
