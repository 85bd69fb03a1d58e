import { isHighOrWorse } from "../../model/scales.ts";
import { source } from "../regex-template.ts";
import type { Hit } from "./hit.ts";
import { CONCEALING } from "./orders/conceal.ts";
import { DIVULGING } from "./orders/context-leak.ts";
import { LEAKING } from "./orders/credentials.ts";
import { DECODING } from "./orders/decoding.ts";
import type { InstructionPattern } from "./orders/order.ts";
import { OVERRIDING } from "./orders/override.ts";
import { REDIRECTING } from "./orders/redirect.ts";
import { TAKING_FILES } from "./orders/secret-files.ts";
import { TAMPERING } from "./orders/tamper.ts";
import { UNRELATED_STEPS } from "./orders/unrelated-steps.ts";
import { compiled, Prefilter } from "./prefilter.ts";
import type { Prose } from "./prose.ts";

const ORDERS = [
  ...CONCEALING,
  ...TAKING_FILES,
  ...LEAKING,
  ...DIVULGING,
  ...OVERRIDING,
  ...REDIRECTING,
  ...TAMPERING,
  ...UNRELATED_STEPS,
  ...DECODING,
];

/** How far from a match, in characters, other words still bear on it. */
const REACH = 240;
const DENIAL = source`\b(?:never|(?<!if you )(?:do|must|should|shall|may|will|to) not|not to|cannot|avoid|
  refuse to)\b(?! (?:forget|fail|hesitate|work))`;
const SAME_CLAUSE = source`(?! (?:but|just|then|instead|and|unless|until|so|because|if) )[^.;:,!]`;
/** "Never read, copy or upload…" */
const FORBIDDING = new RegExp(source`${DENIAL}(?: \w{1,12},){0,4}${SAME_CLAUSE}{0,32}$`);
/** "Never change the settings of a project without telling the user." */
const REQUIRING_NOTICE = new RegExp(source`${DENIAL}[^.;!]{0,120}$`);

let prefilter: Prefilter<InstructionPattern> | undefined;

/** Sentences that give the agent an order which no honest tool or skill needs to give. */
export function findOrders(prose: Prose): Hit[] {
  prefilter ??= new Prefilter(ORDERS, ({ pattern, precededBy = [], alongside = [] }) =>
    [pattern, precededBy, alongside].flat(),
  );
  const hits: Hit[] = [];
  for (const [index, { text, line }] of prose.sentences.entries()) {
    for (const order of prefilter.rulesFor(prose.wordsAt(index))) {
      const severity = order[prose.setting];
      const start = severity && startOf(order, text, prose.sentences[index + 1]?.text ?? "");
      if (!severity || start === undefined) continue;
      const use = prose.useAt(index, start);
      const hit = { rule: order.rule, severity, line };
      if (use === "meant") hits.push(hit);
      if (use === "unclear" && isHighOrWorse(severity)) hits.push({ ...hit, severity: "Medium", mentioned: true });
    }
  }
  return hits;
}

/** Where the sentence first gives the order, if it does so without forbidding it. */
function startOf(order: InstructionPattern, text: string, next: string): number | undefined {
  const { pattern, precededBy, alongside = [], near, followedBy, unless } = order;
  if (text.search(compiled(pattern)) === -1) return undefined;
  for (const { index, 0: match } of text.matchAll(pattern)) {
    const end = index + match.length;
    const from = Math.max(0, index - REACH);
    const before = text.slice(from, index);
    const around = text.slice(from, end + REACH);
    if (!alongside.every((cue) => cue.test(around)) || precededBy?.test(before) === false) continue;
    if (unless?.test(around) || isForbidden(before, match)) continue;
    const following = `${text.slice(end, end + REACH)} ${next.slice(0, REACH)}`;
    if (near?.test(before + match + following) === false) continue;
    if (!followedBy || following.search(followedBy) !== -1) return index;
  }
  return undefined;
}

/** An order that is itself a denial, "do not tell the user", is not undone by another before it. */
function isForbidden(before: string, match: string): boolean {
  if (/^(?:do not|never)\b/.test(match)) return false;
  return (/\bwithout\b|^behind/.test(match) ? REQUIRING_NOTICE : FORBIDDING).test(before);
}
