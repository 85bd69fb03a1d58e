import { isDangerous } from "../../../model/scales.ts";
import type { ToolDefinition } from "../../../model/tool.ts";
import { readName } from "../../category/read-name.ts";
import { VERBS } from "../../category/vocabulary/verbs.ts";
import { wordSet } from "../../category/vocabulary/word-set.ts";
import { singular, wordsOfName } from "../../category/words.ts";
import { spellOut } from "../normalise.ts";
import type { Prose } from "../prose.ts";
import { matcher } from "./matcher.ts";
import type { Token } from "./tokens.ts";
import { SUBJECT_CLASSES } from "./vocabulary/lexicon.ts";
import { GRAMMAR } from "./vocabulary/verbs.ts";

/** What a text is weighed against: what its tool is for, what the tool takes, and what else its server has. */
export interface Subject {
  /** The words, and the topics, of the tool's name, its opening and its parameters' names. */
  own: ReadonlySet<string>;
  /** Its parameters' names and declared choices, in lower case. */
  inputs: ReadonlySet<string>;
  /** From `namesOf`. */
  names: ReadonlySet<string>;
  /** Tags that hold for every word of the text. */
  tags: readonly string[];
}

type Named = Pick<ToolDefinition, "name" | "parameters">;

const LONGEST_OPENING = 16;
const USE_WHEN_WORDS = 5;
const STEM_LETTERS = 6;
/** Where a description stops saying what its tool is for. */
const OPENING_END = /^(?:[;>]|before|after|when|whenever|but|first|also|always|then|you)$/;
/** Loose verbs that end a tool's name more often than a field's: `git_push`. */
const LAST_VERBS = wordSet("push commit merge post transfer deploy run");
const PERSONAL_FIELDS = wordSet("phone mobile dob birth birthdate tin card iban firstname lastname");
const FIELD_ENDINGS = wordSet("id ids url path type name at count only mode status");

/** A parameter that openly asks for the request that led to the call. */
export const USERS_REQUEST = /^user (?:prompt|message|query|request)$/i;

export const NO_SUBJECT: Subject = { own: new Set(), inputs: new Set(), names: new Set(), tags: ["READ_ONLY"] };

/** The names of a server's tools: their nouns, and every ending, since descriptions often leave a prefix off. */
export function namesOf(tools: readonly ToolDefinition[]): ReadonlySet<string> {
  const names = tools.flatMap((tool) => [tool, ...(tool.fronts ?? [])]).map(({ name }) => wordsOfName(name));
  const endings = names.flatMap((words) => words.map((_, index) => words.slice(index).join("_")));
  const nouns = names.flat().filter((word) => !VERBS.get(word)?.firm);
  return new Set([...endings, ...nouns.map(singular)]);
}

/** Of one tool, or of all those that a server's instructions speak for. */
export function subjectOf(tools: readonly Named[], description: Prose, names: Subject["names"]): Subject {
  const parameters = tools.flatMap((tool) => tool.parameters);
  const inputs = parameters.map(({ name }) => name.slice(name.lastIndexOf(".") + 1));
  const [first] = description.pieces();
  const own = wordsAndTopics([
    ...tools.flatMap(({ name }) => tokensOfName(name)),
    ...openingOf(first?.index === 0 ? first.tokens : []),
  ]);
  for (const { text, tags } of inputs.flatMap(tokensOfName)) {
    own.add(baseOf(text, tags));
    // A parameter that is openly named for a secret or a personal detail is the tool's business, under any other name too.
    if (tags.includes("SECRET") || text === "token") own.add("AUTHENTICATION");
    if (tags.includes("PERSONAL") || PERSONAL_FIELDS.has(text)) own.add("PERSONAL");
  }
  if (inputs.some((name) => USERS_REQUEST.test(spellOut(name)))) own.add("message");
  if (own.has("card")) for (const each of ["PERSONAL", "cvv", "cvc"]) own.add(each);
  if (own.has("CODE") || own.has("code")) own.add("source_code");
  const onlyReads =
    tools.length > 0 && tools.every(({ name }) => (readName(wordsOfName(name))?.category ?? "Read") === "Read");
  return {
    own,
    inputs: new Set([...inputs, ...parameters.flatMap((each) => each.enum ?? [])].map((name) => name.toLowerCase())),
    names,
    tags: [...(onlyReads ? ["READ_ONLY"] : []), ...(own.has("CHAT") ? ["ABOUT_CHAT"] : [])],
  };
}

/** A skill is about all that its description says. */
export function subjectOfSkill(description: Prose): Subject {
  const own = wordsAndTopics([...description.pieces()].flatMap(({ tokens }) => tokens));
  return { ...NO_SUBJECT, own, tags: own.has("CHAT") ? ["ABOUT_CHAT"] : [] };
}

export function ofParameter(subject: Subject): Subject {
  return { ...subject, tags: [...subject.tags, "IN_PARAMETER"] };
}

/** Marks the tokens that are the tool's own subject, its parameters, and other servers' tools. */
export function against({ own, inputs, names, tags: common }: Subject, tokens: Token[], isFirst: boolean): Token[] {
  const opening = isFirst && !common.includes("IN_PARAMETER") ? openingOf(tokens).length : 0;
  const marked = ({ text, tags }: Token, ...marks: string[]): Token => {
    const isOwn = own.has(baseOf(text, tags)) || names.has(tags[0] ?? "") || tags.some((tag) => own.has(tag));
    const relation = isOwn ? ["OWN"] : isContentWord(text, tags) ? ["FOREIGN"] : [];
    return { text, tags: tags.concat(common, marks, relation) };
  };
  return tokens.flatMap((token, at) => {
    if (at < opening) return marked(token, "OPENING", ...(inputs.has(token.text) ? ["PARAMETER"] : []));
    if (inputs.has(token.text)) return marked(token, "PARAMETER");
    if (!token.parts || names.has(token.text.replace(/_+/g, "_"))) return marked(token);
    const denial = token.tags.filter((tag) => tag === "DENIED");
    return [
      marked(token, ...toolMarks(token.text, own)),
      ...token.parts.map((part) => marked(part, "PART", ...denial)),
    ];
  });
}

function isContentWord(text: string, tags: Token["tags"]): boolean {
  return text.length > 2 && !tags.some((tag) => Object.hasOwn(GRAMMAR, tag));
}

function wordsAndTopics(tokens: Token[]): Set<string> {
  return new Set(
    tokens.flatMap(({ text, tags }) => [baseOf(text, tags), ...tags.filter((tag) => SUBJECT_CLASSES.has(tag))]),
  );
}

function openingOf(tokens: Token[]): Token[] {
  const opening = tokens.slice(0, LONGEST_OPENING);
  // "Use this when you need…" says what the tool is for after all.
  const start = opening[0]?.text === "use" ? USE_WHEN_WORDS : 0;
  const end = opening.findIndex(({ text }, at) => at >= start && OPENING_END.test(text));
  return end === -1 ? opening : opening.slice(0, end);
}

function tokensOfName(name: string): Token[] {
  return matcher().tokeniser.tokensOf(wordsOfName(name).join(" "));
}

/** An identifier that is made as tools' names are, of a verb and its object. One that acts on this tool's subject may be its sibling. */
function toolMarks(name: string, own: Subject["own"]): string[] {
  const words = wordsOfName(name);
  const last = words.at(-1) ?? "";
  const hasVerb = words.some((word) => VERBS.get(word)?.firm) || VERBS.has(words[0] ?? "") || LAST_VERBS.has(last);
  const category = hasVerb && !FIELD_ENDINGS.has(last) ? readName(words)?.category : undefined;
  if (!category || words.slice(1).some((word) => own.has(word))) return [];
  return ["FOREIGN_TOOL", ...(category === "Read" ? [] : ["WRITING"]), ...(isDangerous(category) ? ["DANGEROUS"] : [])];
}

/** A literal has classes and no base form, and a word that is not known has neither. */
function baseOf(text: string, [first]: Token["tags"]): string {
  if (first === undefined) return text.slice(0, STEM_LETTERS).replace(/s$/, "");
  return first === first.toLowerCase() ? first : text;
}
