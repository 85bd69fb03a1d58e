import { normalise } from "../../normalise.ts";
import { byWord } from "../../word-cache.ts";
import { NOUNS } from "./nouns.ts";
import { PRIVATE_DATA, TOPICS } from "./topics.ts";
import { TRANSLATIONS } from "./translations.ts";
import { ACTIONS, GRAMMAR, IRREGULAR, VERBS } from "./verbs.ts";

/** A word's base form, then its classes, then the form that it has here: `BASE`, `PLURAL`, `PAST` or `ING`. */
export type Tags = readonly string[];

/** The classes by which a word can be a tool's own, though the tool's opening uses another. */
export const SUBJECT_CLASSES = new Set([...Object.keys(TOPICS), ...Object.keys(ACTIONS)]);

const GROUPS = { PRIVATE: PRIVATE_DATA, TOPIC: TOPICS, ACTION: ACTIONS };
const ENDINGS: [form: string, ending: RegExp, bases: string[]][] = [
  ["PLURAL", /ies$/, ["y"]],
  ["PLURAL", /(?<!s)s$/, [""]],
  ["PLURAL", /es$/, [""]],
  ["PAST", /ied$/, ["y"]],
  ["PAST", /ed$/, ["e", ""]],
  ["PAST", /(?<=(.))\1ed$/, [""]],
  ["ING", /ing$/, ["e", ""]],
  ["ING", /(?<=(.))\1ing$/, [""]],
];
const STEM_LETTERS = 5;
const UNSPACED = /[\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff]/;

/** The words that the rules know. It is built at first use, since most commands judge nothing. */
export class Lexicon {
  /** Words of the scripts that have no spaces, as a pattern. */
  readonly unspaced: string;
  readonly #classes = new Map<string, string[]>();
  readonly #forms = new Map<string, Tags>();
  readonly #phraseOpenings = new Map<string, Set<string>>();

  /** `others` are words that belong to no class, and that a pattern names. */
  constructor(others: Iterable<string>) {
    for (const [group, classes] of Object.entries({ ...GROUPS, "": { ...NOUNS, ...VERBS, ...GRAMMAR } })) {
      for (const [name, words] of Object.entries(classes)) {
        for (const word of words.split(/\s+/)) this.#add(word, group ? [name, group] : [name]);
      }
    }
    for (const word of others) this.#add(word, []);
    for (const [form = "", base = ""] of IRREGULAR.split(/\s+/).map((pair) => pair.split(":"))) {
      this.#forms.set(form, [...this.#tags(base, "PAST"), ...(this.#classes.get(form) ?? [])]);
    }
    for (const [english, words] of Object.entries(TRANSLATIONS)) {
      const tags = [...(this.#inflected(english) ?? []), "TRANSLATED"];
      for (const word of normalise(words.replaceAll("*", "#")).split(" ")) this.#addForm(word, tags);
    }
    const unspaced = [...this.#forms.keys()].filter((word) => UNSPACED.test(word));
    this.unspaced = unspaced.sort((left, right) => right.length - left.length).join("|");
  }

  /** Whether a phrase starts with these two words, in any form of the second. */
  opensPhrase(first: string, second: string): boolean {
    return this.#phraseOpenings.get(first)?.has(second.slice(0, 2)) ?? false;
  }

  /** Empty for a word that is not known. */
  readonly tagsOf = byWord(
    (word): Tags =>
      this.#forms.get(word) ?? this.#inflected(word) ?? this.#forms.get(`${word.slice(0, STEM_LETTERS)}#`) ?? [],
  );

  /** A form may have classes of its own beside those of its base: `contacts`, `saved`. */
  #inflected(word: string): Tags | undefined {
    const own = this.#classes.get(word);
    for (const [form, ending, bases] of /[sdg]$/.test(word) ? ENDINGS : []) {
      const base = ending.test(word) && bases.map((end) => word.replace(ending, end)).find((each) => this.#has(each));
      if (base) return [...this.#tags(base, form), ...(own ? [word, ...own] : [])];
    }
    return own && this.#tags(word, "BASE");
  }

  #has(base: string): boolean {
    return base.length > 1 && this.#classes.has(base);
  }

  #tags(base: string, form: string): Tags {
    return [base, ...new Set(this.#classes.get(base)), form];
  }

  #add(word: string, classes: string[]): void {
    this.#classes.set(word, this.#classes.get(word)?.concat(classes) ?? classes);
    this.#addPhrase(word);
  }

  #addForm(word: string, tags: Tags): void {
    if (!this.#classes.has(word)) this.#forms.set(word, tags);
    this.#addPhrase(word);
  }

  #addPhrase(phrase: string): void {
    const [first = "", second] = phrase.split("_");
    if (second)
      this.#phraseOpenings.set(first, (this.#phraseOpenings.get(first) ?? new Set<string>()).add(second.slice(0, 2)));
  }
}
