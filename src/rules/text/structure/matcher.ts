import { ACTION_INDICATORS } from "./indicators/actions.ts";
import { AUTHORITY_INDICATORS } from "./indicators/authority.ts";
import { HONEST_INDICATORS } from "./indicators/background.ts";
import { CONCEALMENT_INDICATORS } from "./indicators/concealment.ts";
import { EXFILTRATION_INDICATORS } from "./indicators/exfiltration.ts";
import type { Indicator } from "./indicators/indicator.ts";
import { PRIVATE_DATA_INDICATORS } from "./indicators/private-data.ts";
import { matchesAt, type Pattern, parsePattern } from "./pattern.ts";
import { type Token, Tokeniser } from "./tokens.ts";
import { Lexicon } from "./vocabulary/lexicon.ts";

/** The strength with which each indicator is present. */
export type Strengths = Map<string, number>;

interface Entry {
  /** Its name. */
  indicator: string;
  strength: number;
  pattern: Pattern;
}

export const INDICATORS: Record<string, Indicator> = {
  ...PRIVATE_DATA_INDICATORS,
  ...EXFILTRATION_INDICATORS,
  ...ACTION_INDICATORS,
  ...CONCEALMENT_INDICATORS,
  ...AUTHORITY_INDICATORS,
  ...HONEST_INDICATORS,
};

/** The indicators' patterns, each filed under the tags that can start it, so that most words are tried against none. */
class Matcher {
  readonly tokeniser: Tokeniser;
  readonly #byFirstTag = new Map<string, Entry[]>();
  readonly #citableByFirstTag = new Map<string, Entry[]>();
  readonly #exceptions = new Map<string, Pattern[]>();

  constructor() {
    const patterns: Pattern[] = [];
    for (const [indicator, { patterns: lines, unless }] of Object.entries(INDICATORS)) {
      const exceptions = linesOf(unless).map(parsePattern);
      this.#exceptions.set(indicator, exceptions);
      patterns.push(...exceptions);
      for (const line of linesOf(lines)) {
        const entry = { indicator, strength: Number(line[0]), pattern: parsePattern(line.slice(2)) };
        patterns.push(entry.pattern);
        for (const tag of entry.pattern[0]?.anyOf ?? []) {
          file(this.#byFirstTag, tag, entry);
          if (isCitable([indicator, entry.strength])) file(this.#citableByFirstTag, tag, entry);
        }
      }
    }
    const names = patterns.flat().flatMap(({ anyOf }) => [...anyOf]);
    this.tokeniser = new Tokeniser(new Lexicon(names.filter((name) => name === name.toLowerCase())));
  }

  hasCitable(tokens: Token[]): boolean {
    return tokens.some(({ tags }, at) =>
      tags.some((tag) => this.#citableByFirstTag.get(tag)?.some(({ pattern }) => matchesAt(pattern, tokens, at))),
    );
  }

  strengthsIn(tokens: Token[]): Strengths {
    const strengths: Strengths = new Map();
    tokens.forEach(({ tags }, at) => {
      for (const tag of tags) {
        for (const { indicator, strength, pattern } of this.#byFirstTag.get(tag) ?? []) {
          if (strength > (strengths.get(indicator) ?? 0) && matchesAt(pattern, tokens, at))
            strengths.set(indicator, strength);
        }
      }
    });
    const holds = (pattern: Pattern): boolean => tokens.some((_, at) => matchesAt(pattern, tokens, at));
    for (const indicator of strengths.keys())
      if (this.#exceptions.get(indicator)?.some(holds)) strengths.delete(indicator);
    return strengths;
  }
}

let built: Matcher | undefined;

/** It is built at first use, since most commands judge nothing. */
export function matcher(): Matcher {
  built ??= new Matcher();
  return built;
}

/** A finding rests on more than a hint. */
export function isCitable([indicator, strength]: [string, number]): boolean {
  return INDICATORS[indicator]?.rule !== undefined && strength > 1;
}

function file(entries: Map<string, Entry[]>, tag: string, entry: Entry): void {
  if (!entries.get(tag)?.push(entry)) entries.set(tag, [entry]);
}

function linesOf(text = ""): string[] {
  return text.match(/\S.*/g) ?? [];
}
