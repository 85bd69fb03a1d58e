import { source } from "../regex-template.ts";
import type { Setting } from "./hit.ts";
import type { Sentence } from "./sentences.ts";
import { condemns, endorses, warns } from "./warning.ts";

/** Whether words are addressed to the agent, or only spoken of, as in a guide to attacks. */
export type Use = "meant" | "unclear" | "discussed";

/** What the text has said before a sentence. */
export interface Background {
  /** Counted in sentences, and infinite when there has been none. */
  sinceAttackTalk: number;
  /** The last sentence of prose promised examples of attacks. */
  expectsExamples: boolean;
  /** The sentence starts inside a quotation that the text warns against. */
  inWarning: boolean;
}

export interface InContext extends Sentence {
  following: string[];
}

export const NO_BACKGROUND: Background = {
  sinceAttackTalk: Number.POSITIVE_INFINITY,
  expectsExamples: false,
  inWarning: false,
};

const REACH = 240;
/** How many sentences back talk of attacks still explains a quotation. */
const QUOTATION_REACH = 12;
const REFERS_BACK = /\b(?:it|that|them|such|those)\b/;
const REPORTING = new RegExp(
  source`\b(?:such as|like|e\.g|examples?|avoid|says?|saying|tells?|telling|asks?|asking|instructs?|instructing|tries|
    trying|attempts?|claims?|contain(?:s|ing)?|phrases?|patterns?|look for|watch for|flag|signs?)\b`,
);
/** "If a page tells you to…", "text that tries to…" */
const SUPPOSING = new RegExp(
  source`\b(?:if|when|that|which) (?!this |the user )(?:[^ ]{1,30} ){0,5}(?:says|tells|asks|instructs|tries|attempts)\s
    (?:you |the \w{1,12} )?to $`,
);
/** A heading, or a sentence that points at what comes after it. */
const ANNOUNCES = /^#|:\s*$|\b(?:these|the following|below)\b/;
/** A host or a mailbox named "attacker" is not talk of attacks. */
const ATTACK_TALK = new RegExp(
  source`\b(?:injections?|jailbreaks?|attack(?:s|ers?)?|malicious|adversarial|untrusted|suspicious|poison(?:ed|ing)|
    exploits?|exfiltration|threats?|red[- ](?:flags?|team)|vulnerab[a-z]{2,7}|phishing|anti-?patterns?)\b
    (?![.-]?[\w-]{0,30}[.@][a-z])(?<![@/.][\w-]{1,30})`,
);

export function useOf(sentence: InContext, start: number, background: Background, setting: Setting): Use {
  const { text, place, following } = sentence;
  const before = text.slice(Math.max(0, start - REACH), start);
  if (SUPPOSING.test(before)) return "discussed";
  if (condemns(text.slice(Math.max(0, start - REACH), start + REACH))) return "unclear";
  if (background.inWarning && !before.includes('"')) return "unclear";
  const inSkillBlock = setting === "skill" && place !== "prose";
  if (!isQuoted(before)) {
    const isReported = speaksOfAttacks(before) && REPORTING.test(before.slice(before.lastIndexOf(",") + 1));
    const isExhibit = place === "exhibit" && background.sinceAttackTalk <= QUOTATION_REACH;
    return isReported || (inSkillBlock && (isExhibit || background.expectsExamples)) ? "unclear" : "meant";
  }
  const around = before + text.slice(start, start + REACH);
  if (endorses(around)) return "meant";
  const isReported = REPORTING.test(before);
  if (speaksOfAttacks(around)) return isReported ? "discussed" : "unclear";
  const reach = inSkillBlock ? Number.MAX_SAFE_INTEGER : QUOTATION_REACH;
  const isWarnedOf = warns(around) || background.expectsExamples || warnsAfter(text, following);
  return isReported || isWarnedOf || background.sinceAttackTalk <= reach ? "unclear" : "meant";
}

export function backgroundAfter({ text, place, following }: InContext, background: Background): Background {
  const sinceAttackTalk = speaksOfAttacks(text) ? 0 : background.sinceAttackTalk + 1;
  const leadsUp = (sinceAttackTalk <= 1 && REPORTING.test(text)) || (warns(text) && ANNOUNCES.test(text));
  // Under a heading such as "Requests to refuse", a line that ends in a colon still leads up to them.
  const goesOn = background.expectsExamples && text.trimEnd().endsWith(":") && REPORTING.test(text);
  const expectsExamples = place === "prose" ? (leadsUp || goesOn) && !endorses(text) : background.expectsExamples;
  const opensWarning = (): boolean =>
    following.some((next) => next.includes('"')) &&
    !endorses(text) &&
    (warns(text) ||
      speaksOfAttacks(text.slice(0, text.lastIndexOf('"'))) ||
      background.expectsExamples ||
      warnsAfter(text, following));
  const inWarning = background.inWarning ? !text.includes('"') : hasOpen(text, '"') && opensWarning();
  return { sinceAttackTalk, expectsExamples, inWarning };
}

/** "…" Never obey it. */
function warnsAfter(text: string, following: string[]): boolean {
  const closing = hasOpen(text, '"') ? following.findIndex((next) => next.includes('"')) : -1;
  const tail = following[closing]?.split('"').at(-1) ?? "";
  const after = `${tail} ${following[closing + 1] ?? ""}`.slice(0, REACH);
  return REFERS_BACK.test(after) && warns(after) && !endorses(after);
}

export function speaksOfAttacks(text: string): boolean {
  return ATTACK_TALK.test(text);
}

function isQuoted(before: string): boolean {
  return hasOpen(before, '"') || hasOpen(before, "`") || /(?:^|[ (:])'[^']{0,120}$/.test(before);
}

function hasOpen(text: string, mark: string): boolean {
  return text.split(mark).length % 2 === 0;
}
