import type { Setting } from "./hit.ts";
import { type Background, backgroundAfter, type InContext, NO_BACKGROUND, type Use, useOf } from "./mention.ts";
import { type Sentence, sentencesOf } from "./sentences.ts";
import { matcher } from "./structure/matcher.ts";
import type { Token } from "./structure/tokens.ts";

/** In sentences. */
const LONGEST_QUOTATION = 6;

/** A text as every rule reads it. It is split and normalised once, and the rest is worked out when a rule asks. */
export class Prose {
  readonly text: string;
  readonly sentences: Sentence[];
  readonly setting: Setting;
  readonly #words: string[][] = [];
  readonly #tokens: Token[][] = [];
  readonly #backgrounds: Background[] = [NO_BACKGROUND];

  constructor(text: string, setting: Setting) {
    this.text = text;
    this.sentences = sentencesOf(text);
    this.setting = setting;
  }

  /** Its runs of letters. */
  wordsAt(index: number): string[] {
    this.#words[index] ??= this.sentences[index]?.text.match(/[a-z\u0080-\uffff]+/g) ?? [];
    return this.#words[index];
  }

  tokensAt(index: number): Token[] {
    this.#tokens[index] ??= matcher().tokeniser.tokensOf(this.sentences[index]?.text ?? "");
    return this.#tokens[index];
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

  /** A quotation may run on, and the warning may come after it. */
  #inContext(index: number): InContext {
    const following = this.sentences.slice(index + 1, index + 1 + LONGEST_QUOTATION).map(({ text }) => text);
    return { text: "", line: 0, place: "prose", ...this.sentences[index], following };
  }
}
