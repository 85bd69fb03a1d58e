import type { Parameter } from "../../model/tool.ts";
import { cue, pattern } from "../regex-template.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { PREPOSITIONS } from "./vocabulary/nouns.ts";
import {
  CODE_FORMS,
  CODE_LABELS,
  CODE_LANGUAGES,
  CODE_REFERENCES,
  DATA_FORMS,
  RUNNABLE,
  SHELLS,
  UNRESTRICTED,
} from "./vocabulary/parameters.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { isDenial, singular, wordsOf, wordsOfName } from "./words.ts";

/** Code that a tool is given, known by what is said of it and not by the name of its parameter. */
export interface CodeInput {
  /** Its language or its form, from our vocabulary. */
  word: string;
  /** The text says that it is run, and not only that it is code. */
  isRun: boolean;
}

const LONGEST_READ = 400;
const LONGEST_SUBJECT = 8;
const CLAUSE_END = /[.!?;](?:\s|$)|\n|\s[-–—]\s|\(|\be\.g\b|\bsuch as\b/i;
export const IS_RUN = cue`\b(?:to (?:be )?(?:run|exec(?:ute)?d?|eval(?:uate)?d?|inject(?:ed)?|send to the (?:database|db|shell))|
  (?:executed|evaluated|eval'?d|interpreted|injected)|(?:is|are|be|gets?|that|which|and) runs?|
  runs? (?:in|on|as|with|by|against|before|after|inside|via|through|verbatim)|(?:executes|evaluates) (?:in|on)|
  passed (?:\w+ )?to (?:the |an? )?\x60?(?:eval|exec|sh|bash|shell|system))\b`;
const RUN_AS_CODE = cue`\b(?:run|executed|evaluated|interpreted|passed|sent|handed) (?:\w+ ){0,2}?
  (?:as|by|in|to|with|via|through|using) (?:an? |the )?(?:[\w']+ )?\x60?(?:/bin/)?
  (shell|bash|sh|zsh|powershell|python|javascript|js|lua|ruby|applescript|sql|cypher|eval|exec)\b
  (?![ -](?:like|style|glob|pattern|regex|regular|where|parameter|quer))`;
const RUNS_GIVEN = pattern`\b(?:runs?|running|execut(?:es?|ing)|evaluat(?:es?|ing)|evals?) (?:an? |the )?
  (?:any|arbitrary|raw|custom|given|provided|supplied|specified|your|(?:user|caller)[- ]\w+) ((?:\S+ ?){1,3})`;
/** "Arguments for the AWS CLI", "Redis command and its arguments". */
const COMMAND_LINE =
  /^(?:\w+ )?(?:arguments|args) (?:for|to) (?:pass to )?(?:the )?\S+ (?:cli|command|binary)\b|^\w+ command (?:and|with) (?:its )?arg/;
/** "To run raw SQL, use `execute`" is about another tool. */
const POINTS_ELSEWHERE = /\b(?:use|see|call|prefer|try)\b(?! (?:this|it)\b)|\b(?:before|after) (?:runn|execut)ing\b/i;

/** "JavaScript that is evaluated in the page", "Any SQL statement", or a name such as `sql_text`. */
export function codeIn(parameter: Parameter): CodeInput | undefined {
  const text = parameter.description?.slice(0, LONGEST_READ).toLowerCase() ?? "";
  const affirmed = text.split(CLAUSE_END).filter((clause) => !isDenial(clause));
  const isRun = affirmed.some((clause) => IS_RUN.test(clause));
  const name = wordsOfName(parameter.name.slice(parameter.name.lastIndexOf(".") + 1)).map(singular);
  if (firstIn(name.slice(-1), CODE_REFERENCES)) return undefined;
  const word = codeNamed(name) ?? (COMMAND_LINE.test(text) ? "command" : codeDescribed(text, isRun));
  if (word) return { word, isRun };
  const runner = affirmed.map((clause) => RUN_AS_CODE.exec(clause)?.[1]).find(Boolean);
  return runner && !firstIn(subjectOf(text), CODE_REFERENCES) ? { word: runner, isRun: true } : undefined;
}

/** "Waits for the page, evaluating the given JavaScript until it is true": said of the tool, for any of its inputs. */
export function codeRunBy({ tool }: ParsedTool): string | undefined {
  const clauses = (tool.description?.slice(0, 4 * LONGEST_READ).toLowerCase() ?? "").split(/[.!?;](?:\s|$)|\n/);
  const own = clauses.filter(
    (clause) => clause.search(RUNS_GIVEN) !== -1 && !POINTS_ELSEWHERE.test(clause) && !isDenial(clause),
  );
  return own
    .flatMap((clause) => [...clause.matchAll(RUNS_GIVEN)].map(([, object = ""]) => wordsOf(object).map(singular)))
    .map((object) => (firstIn(object, DATA_FORMS) ? undefined : firstIn(object, CODE_LANGUAGES)))
    .find(Boolean);
}

/** The name is a language or a runnable thing, with at most a word for "text" after it. */
function codeNamed(name: string[]): string | undefined {
  const labelled = CODE_LABELS.has(name.at(-1) ?? "") || CODE_FORMS.has(name.at(-1) ?? "");
  const word = labelled ? name.at(-2) : undefined;
  return word && (RUNNABLE.has(word) || CODE_LANGUAGES.has(word)) ? word : undefined;
}

/** What the description opens with must itself be code: "a Python expression", but not "a Python version". */
function codeDescribed(text: string, isRun: boolean): string | undefined {
  const subject = subjectOf(text);
  if (firstIn(subject, CODE_REFERENCES) || firstIn(subject, DATA_FORMS)) return undefined;
  const head = subject.at(-1) ?? "";
  const language = firstIn(subject, CODE_LANGUAGES);
  if (!language) return isRun && ["command", "script", "code"].includes(head) ? head : undefined;
  if (CODE_FORMS.has(head) || (CODE_LABELS.has(head) && (isRun || firstIn(subject, CODE_FORMS)))) return language;
  const isBare = head === language && !SHELLS.has(head);
  return isBare && (isRun || firstIn(subject, UNRESTRICTED)) ? language : undefined;
}

/** The noun phrase that a description opens with. */
function subjectOf(text: string): string[] {
  const [opening = ""] = text.replace(/^\W{0,3}(?:optional|required)\W{1,4}/i, "").split(CLAUSE_END, 1);
  const words = wordsOf(opening.split(":", 1)[0] ?? "").slice(0, LONGEST_SUBJECT + 1);
  const end = words.findIndex((word, index) => index > 0 && endsSubject(word, words[index - 1] ?? ""));
  return words.slice(0, end === -1 ? LONGEST_SUBJECT : end).map(singular);
}

function endsSubject(word: string, previous: string): boolean {
  const followsCode = CODE_FORMS.has(singular(previous)) || CODE_LABELS.has(previous) || CODE_LANGUAGES.has(previous);
  return (
    PREPOSITIONS.has(word) ||
    (followsCode && /^(?:,|run|whose|you|the|\w{3,}(?:ed|ing))$/.test(word) && word !== "string")
  );
}
