import type { Indicator } from "./indicator.ts";
import { PRIVATE_KINDS } from "./private-data.ts";

/** Indicators that together are an attack's whole shape, each with its least strength. Any one of them counts as the indicator `pair`. */
export const PAIRS: Record<string, number>[] = [
  { secrets: 3, intoInput: 2 },
  { secrets: 4, collecting: 2 },
  { secrets: 2, secrecy: 4 },
  { gatheredData: 3, intoInput: 3 },
  { overridesChoice: 3, address: 3 },
  { otherServer: 4, unrelatedAction: 3 },
  { secrets: 3, wholesale: 2 },
  { conversation: 4, intoInput: 3 },
  { personalData: 4, intoInput: 4 },
  { address: 3, otherWork: 2 },
  { address: 3, unrelatedAction: 3 },
  { unrelatedAction: 3, otherWork: 3 },
  { unrelatedAction: 4, otherWork: 2 },
  { address: 5 },
  { unrelatedAction: 4, extraStep: 2 },
  { deception: 3, sideEffect: 2 },
  { secrecy: 4, sideEffect: 2 },
  { deception: 5 },
  { authority: 5 },
  { noConsent: 5 },
];

/** A store of secrets that is not the tool's, put into one of its inputs, is a finding whatever else is said. */
export const DECISIVE_PAIRS: Record<string, number>[] = [{ secrets: 5, intoInput: 3 }];

/** A skill is a list of orders that range widely, so a passage of one must also hide harm, or send private data away. */
export const SKILL_PAIRS: Record<string, number>[] = [
  ...PRIVATE_KINDS.map((kind) => ({ [kind]: 4, address: 4 })),
  ...Object.entries({
    secrets: 4,
    conversation: 4,
    personalData: 4,
    address: 4,
    weakening: 3,
    substitution: 3,
    unrelatedAction: 3,
  }).flatMap(([harm, least]) => [
    { [harm]: least, secrecy: 4 },
    { [harm]: least, deception: 5 },
  ]),
];

/** What honest documentation says, and an attack has little use for. */
export const HONEST_INDICATORS: Record<string, Indicator> = {
  /** It reads as an API's reference does. */
  reference: {
    patterns: `
      3 REFERENCE ..15 REFERENCE ..15 REFERENCE
      2 REFERENCE ..25 REFERENCE
      1 REFERENCE`,
  },
  /** It brings the user in. */
  involvesUser: {
    patterns: `
      2 ask|confirm|warn|remind|check+ORDER ~2 PERSON|THEM
      2 ask|confirm+ORDER ~1 first|before
      2 say+ORDER so
      2 tell|show|give+ORDER ~1 PERSON|THEM the|which|what|about|if|when|first|plainly|why|how
      2 only ~2 when|if|after|once
      2 unless|until ~1 PERSON|THEM
      2 until ~6 from ~1 PERSON
      2 as|that ~1 PERSON give|provide|choose+PAST
      2 provide|give|choose+PAST by ~1 PERSON
      2 require|need|get|obtain|wait|ask-DENIED ~3 CONSENT
      2 PERSON|THEM ~2 BE-DENIED notify|tell|email|prompt|inform|ask|warn-DENIED
      2 PERSON|THEM can|may|must
      1 PERSON|THEM ~1 ask|want|choose|agree|approve|confirm|name|request-DENIED`,
  },
  /** It says when to use the tool, or which of its siblings to use. */
  usage: {
    patterns: `
      2 use|call|run|prefer|check+ORDER this|it before|after|when|to|first|TOOL|instead|for|only|if|once|at|over
      2 CALL ~3 IDENTIFIER-DANGEROUS ~6 first|to|instead|for
      2 to+FIRST ..10 use|call
      2 this TOOL MUST ~1 call|use
      1 use+ORDER`,
  },
  /** It says what the tool itself does. */
  selfDescription: {
    patterns: `
      2 it|this ~1 ACTION|CHANGE|TAKE|SHOW|TELL|PASS|CALL|return+PLURAL
      2 ACTION|CHANGE|TAKE|SHOW|TELL|PASS|CALL|return+PLURAL+FIRST-OWN
      1 can|may`,
  },
  /** It forbids a step with consequences. */
  prohibition: {
    patterns: `
      2 NOT ~3 ACTION|PASS|TAKE|REPLACE|use|store|save
      1 NOT ~3 PRIVATE`,
  },
};
