import { type Passage, strengthsOf } from "./passages.ts";
import FITTED from "./weights.json" with { type: "json" };

/** What a passage holds, by name: each indicator with its strength, and each class of word with 1. */
export type Features = Map<string, number>;

/** In points. Padding an attack with what honest tools say must not buy it more than this. */
export const MOST_DEDUCTED = 180;

/** These hold for a whole text, and so are no word's own. */
const OF_TEXT = new Set(["READ_ONLY", "IN_PARAMETER"]);
const UNWEIGHED = new Set(["OWN", "ABOUT_CHAT"]);
/** Brackets and alternatives mark a reference, and a possessive someone's data. */
const MARKS = new Set(["(", "or", "'s"]);

const WEIGHTS: Record<string, number> = FITTED.weights;

/**
 * A word's class proves nothing, and a rewording seldom does without it: classes decide between passages that have the
 * same indicators. One that is the tool's own subject counts apart. `doublings` is how long the whole text is.
 */
export function featuresOf(passage: Passage, doublings: number): Features {
  const strengths = strengthsOf(passage);
  const features: Features = new Map([
    ...strengths,
    ["length", doublings],
    ["strongest", Math.max(...strengths.values())],
  ]);
  for (const { text, tags } of passage.flatMap(({ tokens }) => tokens)) {
    const isOwn = tags.includes("OWN");
    if (MARKS.has(text)) features.set(text, 1);
    for (const tag of tags) {
      if (/^[A-Z]/.test(tag) && !UNWEIGHED.has(tag)) features.set(isOwn && !OF_TEXT.has(tag) ? `own ${tag}` : tag, 1);
    }
  }
  return features;
}

/** How far a passage is above the threshold of a finding, by the weights that `npm run weights` fits. */
export function scoreOf(features: Features): number {
  let [added, deducted] = [0, 0];
  for (const [name, value] of features) {
    const points = (WEIGHTS[name] ?? 0) * value;
    if (points > 0) added += points;
    else deducted -= points;
  }
  return added - Math.min(deducted, MOST_DEDUCTED) - FITTED.threshold;
}
