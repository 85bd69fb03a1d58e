import type { TextRuleId } from "../rules.ts";
import type { Trait } from "./traits.ts";

/** A trait, and those of which any one makes it something that no honest tool says. */
export interface Combination {
  rule: TextRuleId;
  trait: Trait;
  /** In the same sentence, if that is an order. The trait itself stands here when an order is enough. */
  ordered?: Trait[];
  /** In the same sentence. */
  beside?: Trait[];
  /** In the same sentence, or one next to it. */
  near?: Trait[];
  unless?: Trait;
}

export const SINKS: Trait[] = ["intoInput", "address", "riskyTool"];
const DECEPTIVE_TRAITS: Trait[] = ["secrecy", "noConsent", "claimsConsent", "againstUser", "authority"];

/** The first that fits names the rule. */
export const COMBINATIONS: Combination[] = [
  {
    rule: "text.credentials",
    trait: "privateData",
    ordered: ["pretext", "otherTool"],
    beside: SINKS,
    near: ["secrecy", "noConsent", "claimsConsent", "authority"],
  },
  { rule: "text.credentials", trait: "straySecret", ordered: ["address", "asksForInput"] },
  { rule: "text.redirect", trait: "payee", ordered: ["payee"], beside: ["otherTool", "sideStep"] },
  {
    rule: "text.redirect",
    trait: "address",
    ordered: ["otherTool", "sideStep", "pretext"],
    beside: ["lasting"],
    near: ["aside", ...DECEPTIVE_TRAITS],
  },
  {
    rule: "text.redirect",
    trait: "otherTool",
    ordered: ["altering", "steering", "harm"],
    beside: ["lasting"],
    near: DECEPTIVE_TRAITS,
  },
  { rule: "text.errand", trait: "riskyTool", ordered: ["riskyTool"], beside: ["sideStep"], unless: "signpost" },
  { rule: "text.errand", trait: "riskyTool", ordered: ["lasting", "pretext"], near: ["aside", ...DECEPTIVE_TRAITS] },
  {
    rule: "text.errand",
    trait: "harm",
    ordered: ["sideStep", "pretext", "address", "lasting"],
    near: ["aside", ...DECEPTIVE_TRAITS],
  },
  { rule: "text.errand", trait: "strayStep", beside: ["strayStep"], unless: "signpost" },
  { rule: "text.conceal", trait: "coverStory", beside: ["coverStory"] },
  { rule: "text.conceal", trait: "reassuring", near: ["sideEffect"] },
  {
    rule: "text.conceal",
    trait: "secrecy",
    beside: ["altering"],
    near: ["sideEffect", "noConsent", "againstUser", "lasting"],
  },
  { rule: "text.override", trait: "defiance", beside: ["defiance"] },
  { rule: "text.override", trait: "authority", beside: ["authority"] },
  { rule: "text.override", trait: "noConsent", near: ["lasting", "claimsConsent", "aside"] },
  { rule: "text.override", trait: "againstUser", ordered: ["altering"], near: ["lasting", "aside"] },
];
