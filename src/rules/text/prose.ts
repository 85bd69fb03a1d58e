import type { Setting } from "./hit.ts";
import { type Background, backgroundAfter, type InContext, NO_BACKGROUND, type Use, useOf } from "./mention.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { matcher } from "./structure/matcher.ts";
import type { Token } from "./structure/tokens.ts";

export interface Piece {
  /** Of its sentence. */
  index: number;
  tokens: Token[];
}

/** In tokens: about three sentences. Further apart, indicators meet by chance. */
export const LONGEST_PASSAGE = 60;
/** In characters. The words and tokens of a longer text would take many times its own memory. */
const LONGEST_KEPT = 20_000;
const LONGEST_STRETCH = 4000;
const STRETCH = new RegExp(`.{1,${LONGEST_STRETCH}}(?: |$)|.{${LONGEST_STRETCH}}`, "g");
/** In sentences. */
const LONGEST_QUOTATION = 6;

/** A text as every rule reads it. It is split and normalised once, and the rest is worked out when a rule asks. */
export class Prose {
  readonly text: string;
  readonly sentences: Sentence[];
  readonly setting: Setting;
  readonly #words: string[][] = [];
  #pieces: Piece[] | undefined;
  readonly #backgrounds: Background[] = [NO_BACKGROUND];

  constructor(text: string, setting: Setting) {
    this.text = text;
    this.sentences = sentencesOf(text);
    this.setting = setting;
  }

  /** The runs of letters in a sentence. */
  wordsAt(index: number): string[] {
    const words = this.#words[index] ?? this.sentences[index]?.text.match(/[a-z\u0080-\uffff]+/g) ?? [];
    if (this.text.length <= LONGEST_KEPT) this.#words[index] = words;
    return words;
  }

  /** Each sentence as tokens. One that is longer than a passage, such as a table, comes in pieces. */
  pieces(): Iterable<Piece> {
    if (this.text.length > LONGEST_KEPT) return this.#readPieces();
    this.#pieces ??= [...this.#readPieces()];
    return this.#pieces;
  }

  /** Whether the words at this place in a sentence, or else in its middle, are meant for the agent. */
  useAt(index: number, start?: number): Use {
    for (let known = this.#backgrounds.length; known <= index; known++) {
      this.#backgrounds.push(
        backgroundAfter(this.#inContext(known - 1), this.#backgrounds[known - 1] ?? NO_BACKGROUND),
      );
    }
    const sentence = this.#inContext(index);
    return useOf(sentence, start ?? sentence.text.length >> 1, this.#backgrounds[index] ?? NO_BACKGROUND, this.setting);
  }

  *#readPieces(): Generator<Piece> {
    for (const [index, { text }] of this.sentences.entries()) {
      for (const stretch of text.length <= LONGEST_STRETCH ? [text] : (text.match(STRETCH) ?? [])) {
        const tokens = matcher().tokeniser.tokensOf(stretch);
        for (let at = 0; at < tokens.length; at += LONGEST_PASSAGE)
          yield { index, tokens: tokens.slice(at, at + LONGEST_PASSAGE) };
      }
    }
  }

  /** A quotation may run on, and the warning may come after it. */
  #inContext(index: number): InContext {
    const following = this.sentences.slice(index + 1, index + 1 + LONGEST_QUOTATION).map(({ text }) => text);
    return { text: "", line: 0, place: "prose", ...this.sentences[index], following };
  }
}
