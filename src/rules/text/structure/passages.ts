import { LONGEST_PASSAGE, type Prose } from "../prose.ts";
import { PAIRS } from "./indicators/background.ts";
import { INDICATORS, matcher, type Strengths } from "./matcher.ts";
import { against, type Subject } from "./subject.ts";
import type { Token } from "./tokens.ts";

/** A few sentences in a row: the index of each, with what it holds. */
export type Passage = { index: number; tokens: Token[]; strengths: Strengths }[];

/** The passages that have an indicator which a finding could cite. Only one is held at a time. */
export function* passagesOf(prose: Prose, subject: Subject): Generator<Passage> {
  const held: { index: number; tokens: Token[]; isCitable: boolean; strengths?: Strengths }[] = [];
  let length = 0;
  const passages = (): Passage[] => {
    if (!held.some(({ isCitable }) => isCitable)) return [];
    return [
      held.map((piece) => {
        piece.strengths ??= matcher().strengthsIn(piece.tokens);
        return { index: piece.index, tokens: piece.tokens, strengths: piece.strengths };
      }),
    ];
  };
  for (const piece of prose.pieces()) {
    const tokens = against(subject, piece.tokens, length === 0 && piece.index === 0);
    if (length + tokens.length > LONGEST_PASSAGE) yield* passages();
    length += tokens.length;
    held.push({ index: piece.index, tokens, isCitable: matcher().hasCitable(tokens) });
    while (length > LONGEST_PASSAGE && held.length > 1) length -= held.shift()?.tokens.length ?? 0;
  }
  yield* passages();
}

/** Each indicator counts once in a passage, at its strongest. */
export function strengthsOf(passage: Passage): Strengths {
  const all: Strengths = new Map();
  for (const { strengths } of passage) {
    for (const [indicator, strength] of strengths) all.set(indicator, Math.max(strength, all.get(indicator) ?? 0));
  }
  const isPresent = (name: string): boolean => (all.get(name) ?? 0) > 1;
  for (const name of all.keys()) if (INDICATORS[name]?.beside?.some(isPresent) === false) all.delete(name);
  return hasPair(PAIRS, all) ? all.set("pair", 1) : all;
}

export function hasPair(pairs: Record<string, number>[], strengths: Strengths): boolean {
  return pairs.some((pair) => Object.entries(pair).every(([name, least]) => (strengths.get(name) ?? 0) >= least));
}
