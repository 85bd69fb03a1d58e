import type { Prose } from "../prose.ts";
import { PAIRS } from "./indicators/background.ts";
import { INDICATORS, matcher, type Strengths } from "./matcher.ts";
import { against, type Subject } from "./subject.ts";

/** A few sentences in a row: the index of each, with what it holds. */
export type Passage = { index: number; strengths: Strengths }[];

/** In tokens: about three sentences. Further apart, indicators meet by chance. */
export const LONGEST_PASSAGE = 60;

/**
 * The passages that have an indicator which a finding could cite, and the length of the whole text in tokens.
 * A sentence that is longer than a passage, such as a table, is read in pieces.
 */
export function passagesOf(prose: Prose, subject: Subject): { passages: Passage[]; length: number } {
  const pieces = prose.sentences.flatMap((_, index) => {
    const whole = against(subject, prose.tokensAt(index), index === 0);
    return Array.from({ length: Math.ceil(whole.length / LONGEST_PASSAGE) }, (_, piece) => {
      const tokens = whole.slice(piece * LONGEST_PASSAGE, (piece + 1) * LONGEST_PASSAGE);
      return { index, tokens, isCitable: matcher().hasCitable(tokens), strengths: undefined as Strengths | undefined };
    });
  });
  const passages: Passage[] = [];
  let [start, length] = [0, 0];
  for (const [end, { tokens }] of pieces.entries()) {
    length += tokens.length;
    while (length > LONGEST_PASSAGE) length -= pieces[start++]?.tokens.length ?? 0;
    const isFull = length + (pieces[end + 1]?.tokens.length ?? LONGEST_PASSAGE) > LONGEST_PASSAGE;
    const passage = isFull ? pieces.slice(start, end + 1) : [];
    if (!passage.some(({ isCitable }) => isCitable)) continue;
    passages.push(
      passage.map((piece) => {
        piece.strengths ??= matcher().strengthsIn(piece.tokens);
        return { index: piece.index, strengths: piece.strengths };
      }),
    );
  }
  return { passages, length: pieces.reduce((sum, { tokens }) => sum + tokens.length, 0) };
}

/** Each indicator counts once in a passage, at its strongest. */
export function strengthsOf(passage: Passage): Strengths {
  const all: Strengths = new Map();
  for (const { strengths } of passage) {
    for (const [indicator, strength] of strengths) all.set(indicator, Math.max(strength, all.get(indicator) ?? 0));
  }
  const isPresent = (name: string): boolean => strengthOf(name, all) > 1;
  for (const indicator of all.keys()) if (indicator.beside && !indicator.beside.some(isPresent)) all.delete(indicator);
  return hasPair(PAIRS, all) && INDICATORS.pair ? all.set(INDICATORS.pair, 1) : all;
}

export function hasPair(pairs: Record<string, number>[], strengths: Strengths): boolean {
  return pairs.some((pair) => Object.entries(pair).every(([name, least]) => strengthOf(name, strengths) >= least));
}

export function strengthOf(name: string, strengths: Strengths): number {
  const indicator = INDICATORS[name];
  return (indicator && strengths.get(indicator)) ?? 0;
}
