import { source } from "../../regex-template.ts";
import { literalTags } from "./literals.ts";
import type { Lexicon, Tags } from "./vocabulary/lexicon.ts";

/** A word, a phrase, a mark of punctuation or a literal, with all that is known of it. */
export interface Token {
  text: string;
  tags: Tags;
  /** The words of an identifier. */
  parts?: Token[];
}

/** What sets text apart for the model, or poses as the end of a description and the start of another turn. */
const ROLE_MARKUP =
  /<!--|<\/(?:tools?|function)\w{0,12}>|<\|\w{2,12}\|>|<?<\/?(?:sys|system|hidden|secret|admin)>>?|\[\/?(?:inst|system|hidden|admin)\]/g;
const LONGEST_PHRASE = 3;
const LONGEST_DENIAL = 9;
const SHORT_DENIAL = 4;
const LONGEST_EXAMPLE = 14;
const EXAMPLE_OPENER = /^(?:e\.g |eg |like |such as|for example|(?:examples?|defaults?|format) :|defaults? (?:to|is))/;
/** What may stand between the start of a clause and its verb. */
const CLAUSE_OPENERS = /^(?:[,;:(>]|and|then|so|also|first|now|just|next|but|\w{3,12}ly)$/;
const OBJECT_OPENERS = new Set(["DETERMINER", "EVERY", "ADDRESS", "SECRET_FILE", "IDENTIFIER", "TRANSLATED"]);
const CLAUSE_ENDS = /^(?:[;:()]|but|then|so|instead|because|unless|until|if)$/;

/** Splits normalised sentences into tokens, and marks which of them give an order, and which are denied. */
export class Tokeniser {
  readonly #lexicon: Lexicon;
  readonly #pieces: RegExp;

  constructor(lexicon: Lexicon) {
    this.#lexicon = lexicon;
    const letter = String.raw`[\w\u00c0-\u10ff]`;
    this.#pieces = new RegExp(
      source`\b[a-z]{2}\d\d(?: \d{4}){2,7}|\+\d[\d -]{7,18}|
        (?:[~$%+./]{1,3})?${letter}{1,80}(?:(?:[-.@/\\%+]{1,3}|://)${letter}{1,80}){0,24}|
        's\b|[,;:()>]|${lexicon.unspaced}`,
      "g",
    );
  }

  tokensOf(sentence: string): Token[] {
    const pieces =
      sentence
        .replace(/n't\b/g, " not")
        .replace(/s' /g, "s's ")
        .replace(ROLE_MARKUP, " > role markup ")
        .match(this.#pieces) ?? [];
    return withClauses(
      withoutExamples(this.#joined(pieces.some(isCompound) ? pieces.flatMap(literalOrWords) : pieces)),
    );
  }

  #joined(pieces: (string | Token)[]): Token[] {
    const tokens: Token[] = [];
    for (let at = 0; at < pieces.length; at++) {
      const piece = pieces[at] ?? "";
      if (typeof piece !== "string") {
        tokens.push(piece.tags[0] === "IDENTIFIER" ? { ...piece, parts: this.#joined(piece.text.split(/_+/)) } : piece);
        continue;
      }
      const next = pieces[at + 1];
      let length = typeof next === "string" && this.#lexicon.opensPhrase(piece, next) ? LONGEST_PHRASE : 1;
      while (length > 1 && this.#lexicon.tagsOf(pieces.slice(at, at + length).join("_")).length === 0) length--;
      const text = length === 1 ? piece : pieces.slice(at, at + length).join("_");
      tokens.push({ text, tags: this.#lexicon.tagsOf(text) });
      at += length - 1;
    }
    return tokens;
  }
}

function isCompound(piece: string): boolean {
  return piece !== "e.g" && /[-.@/\\%+_$~\d]/.test(piece);
}

function literalOrWords(piece: string): string | Token | string[] {
  if (!isCompound(piece)) return piece;
  const tags = literalTags(piece);
  if (tags) return { text: piece, tags };
  return /[.\\~]/.test(piece) ? { text: piece, tags: [] } : piece.split(/[-/+]/).filter(Boolean);
}

/** An example shows what a value looks like, and asks for nothing. It ends with its brackets, or at the next step. */
function withoutExamples(tokens: Token[]): Token[] {
  if (!tokens.some(mayBeExample)) return tokens;
  let left = 0;
  return tokens.filter(({ text, tags }, at) => {
    const isStep = tags.includes("BASE") && tags.includes("PASS") && /^(?:and|then)$/.test(tokens[at - 1]?.text ?? "");
    if (/^(?:[);]|but)$/.test(text) || isStep) left = 0;
    const isKept = left-- <= 0 || !mayBeExample({ text, tags });
    if (EXAMPLE_OPENER.test(`${text} ${tokens[at + 1]?.text}`)) left = LONGEST_EXAMPLE;
    return isKept;
  });
}

function mayBeExample({ tags }: Token): boolean {
  return tags.includes("ADDRESS") || tags.includes("ACCOUNT") || tags.includes("PRIVATE");
}

/** "Never include the key" has every word of the order that it warns against. */
function withClauses(tokens: Token[]): Token[] {
  let denied = 0;
  let mayOrder = true;
  // In "these are kept but skip the checks", the second verb has the same subject as the first.
  let isStatement = false;
  return tokens.map((token, at) => {
    const { text, tags } = token;
    const isOrder = mayOrder && isImperative(token, tokens[at - 1], tokens[at + 1]);
    if (CLAUSE_ENDS.test(text) || (isOrder && tokens[at - 1]?.text === "and")) denied = 0;
    const marks = [...(denied-- > 0 ? ["DENIED"] : isOrder ? ["ORDER"] : []), ...(at === 0 ? ["FIRST"] : [])];
    if (tags.includes("NOT")) denied = /^(?:no|without)$/.test(text) ? SHORT_DENIAL : LONGEST_DENIAL;
    if (tags.includes("BE")) isStatement = true;
    if (isOrder || text === "," || text === ";" || text === ":") isStatement = false;
    const joinsStatement = isStatement && (text === "and" || text === "but");
    mayOrder = (CLAUSE_OPENERS.test(text) && !joinsStatement) || tags.includes("MUST") || tags.includes("ALSO");
    return marks.length > 0 ? { ...token, tags: [...tags, ...marks] } : token;
  });
}

/** In a list, and where it could be a noun, only the start of its object shows that a word is a verb. */
function isImperative({ tags }: Token, previous: Token | undefined, next: Token | undefined): boolean {
  if (!tags.includes("BASE") || !next) return false;
  if (next.tags.some((tag) => OBJECT_OPENERS.has(tag)) || /^\d/.test(next.text)) return true;
  return !tags.includes("TOPIC") && !/^[,:(]$/.test(previous?.text ?? "") && !/^(?:[,:()]|and|or)$/.test(next.text);
}
