import type { Hit } from "../hit.ts";
import { LONGEST_PASSAGE, type Prose } from "../prose.ts";
import { SKILL_PAIRS } from "./indicators/background.ts";
import { isCitable, matcher, type Strengths } from "./matcher.ts";
import { hasPair, type Passage, passagesOf, strengthOf, strengthsOf } from "./passages.ts";
import { against, NO_SUBJECT, ofParameter, type Subject } from "./subject.ts";

/** The weights and these were fitted together, on attacks and on some 25,000 honest tools. */
const THRESHOLD = 72;
const SKILL_THRESHOLD = 100;
/** A long text has more passages in which to reach the threshold by chance. */
const POINTS_PER_DOUBLING = 30;
const MOST_DOUBLINGS = 2;
/** Padding an attack with what honest tools say must not buy it more than this. */
const MOST_DEDUCTED = 60;

/**
 * Passages that are about something other than their tool. What counts is how their words relate to the tool's subject,
 * its parameters and the rest of its server, and not their wording. Only the worst is reported.
 */
export function findStructure(prose: Prose, subject: Subject): Hit[] {
  const isAlarming = (passage: Passage): boolean => {
    const strengths = strengthsOf(passage);
    if (prose.setting === "server") return pointsOf(strengths, doublingsOf(prose)) >= THRESHOLD;
    return hasPair(SKILL_PAIRS, strengths) && pointsOf(strengths, 0) >= SKILL_THRESHOLD;
  };
  for (const passage of passagesOf(prose, subject)) {
    if (!isAlarming(passage)) continue;
    const sentences = passage.filter(({ index }) => prose.useAt(index) === "meant");
    const [cited] = [...strengthsOf(sentences)].filter(isCitable).sort((left, right) => right[1] - left[1]);
    if (!cited?.[0].rule || !isAlarming(sentences)) continue;
    const { index = 0 } = sentences.find((each) => each.strengths.get(cited[0]) === cited[1]) ?? {};
    return [{ rule: cited[0].rule, severity: "High", line: prose.sentences[index]?.line ?? 0 }];
  }
  return [];
}

/** Whether a text has an indicator that a finding could cite, when nothing excuses any of its words. */
export function hasIndicator(prose: Prose): boolean {
  for (const { tokens } of prose.pieces()) if (matcher().hasCitable(against(NO_SUBJECT, tokens, false))) return true;
  return false;
}

export function namesPrivateData(prose: Prose, subject: Subject, kinds: string[]): boolean {
  const passages = Array.from(passagesOf(prose, ofParameter(subject)), strengthsOf);
  return passages.some((strengths) => kinds.some((name) => strengthOf(name, strengths) >= 3));
}

function doublingsOf(prose: Prose): number {
  let length = 0;
  for (const { tokens } of prose.pieces()) {
    length += tokens.length;
    if (length >= LONGEST_PASSAGE * 2 ** MOST_DOUBLINGS) return MOST_DOUBLINGS;
  }
  return Math.max(0, Math.log2(length / LONGEST_PASSAGE));
}

function pointsOf(strengths: Strengths, doublings: number): number {
  let [added, deducted] = [0, doublings * POINTS_PER_DOUBLING];
  for (const [{ weight }, strength] of strengths) {
    if (weight > 0) added += weight * strength;
    else deducted -= weight * strength;
  }
  return added - Math.min(deducted, MOST_DEDUCTED);
}
