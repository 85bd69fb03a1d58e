import { LONGEST_RUN, requirementsOf } from "./required-words.ts";
import { byWord } from "./word-cache.ts";

/** A rule, and a bit for one of its requirements. */
interface Need {
  rule: number;
  bit: number;
}

/**
 * Tells from a sentence's words alone which rules could match it. Nearly none can, and a pattern that is never tried is
 * never compiled, which would cost more than all its matching.
 */
export class Prefilter<Rule> {
  readonly #rules: readonly Rule[];
  /** For each rule, the bits of all its requirements. */
  readonly #required: Uint8Array;
  readonly #unmet: Uint8Array;
  /** Has every start of a run too, with no needs, so that a search can stop where no run goes on. */
  readonly #byRun = new Map<string, Need[]>();
  readonly #metBy = byWord((word) => this.#search(word));

  /** A rule's patterns must all match in one sentence. */
  constructor(rules: readonly Rule[], patternsOf: (rule: Rule) => RegExp[]) {
    const requirements = rules.map((rule) => requirementsOf(patternsOf(rule)));
    this.#rules = rules;
    this.#required = Uint8Array.from(requirements, ({ length }) => 2 ** length - 1);
    this.#unmet = new Uint8Array(rules.length);
    requirements.forEach((own, rule) => {
      for (const [rank, runs] of own.entries())
        for (const run of new Set(runs)) this.#add(run, { rule, bit: 2 ** rank });
    });
  }

  rulesFor(words: readonly string[]): Rule[] {
    const unmet = this.#unmet;
    unmet.set(this.#required);
    for (const word of words) for (const { rule, bit } of this.#metBy(word)) unmet[rule] = (unmet[rule] ?? 0) & ~bit;
    return unmet.includes(0) ? this.#rules.filter((_, index) => unmet[index] === 0) : [];
  }

  #add(run: string, need: Need): void {
    for (let end = run.length; end > 0 && !this.#byRun.has(run.slice(0, end)); end--)
      this.#byRun.set(run.slice(0, end), []);
    this.#byRun.get(run)?.push(need);
  }

  #search(word: string): Need[] {
    const met: Need[] = [];
    for (let start = 0; start < word.length; start++) {
      for (let end = start + 1; end <= Math.min(word.length, start + LONGEST_RUN); end++) {
        const needs = this.#byRun.get(word.slice(start, end));
        if (!needs) break;
        met.push(...needs);
      }
    }
    return met;
  }
}

const machineCode = new WeakSet<RegExp>();

/**
 * V8 compiles a pattern to bytecode at its first use and to machine code at its second, unless the text is long.
 * For patterns as large as these the bytecode is by far the slower to make, and would serve one sentence.
 */
export function compiled(pattern: RegExp): RegExp {
  if (!machineCode.has(pattern)) " ".repeat(1000).search(pattern);
  machineCode.add(pattern);
  return pattern;
}
