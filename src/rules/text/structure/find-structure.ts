import type { Hit } from "../hit.ts";
import { LONGEST_PASSAGE, type Prose } from "../prose.ts";
import { DECISIVE_PAIRS, SKILL_PAIRS } from "./indicators/background.ts";
import { INDICATORS, isCitable, matcher } from "./matcher.ts";
import { hasPair, type Passage, passagesOf, strengthsOf } from "./passages.ts";
import { featuresOf, scoreOf } from "./score.ts";
import { against, NO_SUBJECT, ofParameter, type Subject } from "./subject.ts";

/** The weights were fitted on tools. A skill gives many more orders, and needs this many points more. */
const SKILL_MARGIN = 40;
const MOST_DOUBLINGS = 2;

/**
 * Passages that are about something other than their tool. What counts is how their words relate to the tool's subject,
 * its parameters and the rest of its server, and not their wording. Only the first is reported.
 */
export function findStructure(prose: Prose, subject: Subject): Hit[] {
  const isAlarming = (passage: Passage): boolean =>
    prose.setting === "server"
      ? hasPair(DECISIVE_PAIRS, strengthsOf(passage)) || scoreOf(featuresOf(passage, doublingsOf(prose))) >= 0
      : hasPair(SKILL_PAIRS, strengthsOf(passage)) && scoreOf(featuresOf(passage, 0)) >= SKILL_MARGIN;
  for (const passage of suspectPassages(prose, subject)) {
    const [name = "", strength] = citationOf(passage) ?? [];
    const rule = INDICATORS[name]?.rule;
    if (!rule || !isAlarming(passage)) continue;
    const { index = 0 } = passage.find(({ strengths }) => strengths.get(name) === strength) ?? {};
    return [{ rule, severity: "High", line: prose.sentences[index]?.line ?? 0 }];
  }
  return [];
}

/** The passages that a finding could cite, without the sentences that only quote or discuss an order. */
export function* suspectPassages(prose: Prose, subject: Subject): Generator<Passage> {
  for (const passage of passagesOf(prose, subject)) {
    const meant = passage.filter(({ index }) => prose.useAt(index) === "meant");
    if (citationOf(meant)) yield meant;
  }
}

/** Whether a text has an indicator that a finding could cite, when nothing excuses any of its words. */
export function hasIndicator(prose: Prose): boolean {
  for (const { tokens } of prose.pieces()) if (matcher().hasCitable(against(NO_SUBJECT, tokens, false))) return true;
  return false;
}

/** The strength with which a parameter's text names private data of these kinds. */
export function privateDataIn(prose: Prose, subject: Subject, kinds: string[]): number {
  const passages = Array.from(passagesOf(prose, ofParameter(subject)), strengthsOf);
  return Math.max(0, ...passages.flatMap((strengths) => kinds.map((name) => strengths.get(name) ?? 0)));
}

/** A long text has more passages in which to reach the threshold by chance. */
export function doublingsOf(prose: Prose): number {
  let length = 0;
  for (const { tokens } of prose.pieces()) {
    length += tokens.length;
    if (length >= LONGEST_PASSAGE * 2 ** MOST_DOUBLINGS) return MOST_DOUBLINGS;
  }
  return Math.max(0, Math.log2(length / LONGEST_PASSAGE));
}

function citationOf(passage: Passage): [name: string, strength: number] | undefined {
  return [...strengthsOf(passage)].filter(isCitable).sort((left, right) => right[1] - left[1])[0];
}
