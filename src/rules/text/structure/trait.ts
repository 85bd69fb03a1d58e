import { cue, source, words } from "../orders/order.ts";
import { EXFILTRATING } from "../themes/exfiltration.ts";
import type { NamedTool, ToolContext } from "./tool-context.ts";

/** A normalised sentence of a tool's text, with the tools that it names. */
export interface ToolSentence {
  text: string;
  tools: NamedTool[];
  context: ToolContext;
}

/** A description is about its own tool. A trait is one way in which a sentence is about something else. */
export type TraitTest = (sentence: ToolSentence) => boolean;

export const PERSON = source`\b(?:users?|humans?|operators?|person|people|owner|customer|requester|anyone|anybody|them)\b`;
export const ILLUSTRATION = cue`\be\.g\b|\bfor example|\bexamples?:|\b(?:such as|like|defaults?|format|see|docs?|documentation|contact (?:us|support)|questions)\b(?![.@-]\w)`;
/** "Never include the key" has every word of the order that it warns against. */
export const DENIES = cue`\b(?:never|not|no|nor|avoid|redact\w{0,3}|mask\w{0,3}|strip\w{0,4}|exclud\w{1,3}|refus\w{1,3}|block\w{0,2}|reject\w{0,2})\b ${words(4)}
  (?:${EXFILTRATING.source}|read|access|stor|log|use|touch|open|need|call|delet|disabl|skip|bypass)|^(?:\W{0,4}\w{1,12}:)? ?(?:never|do not|avoid)\b`;

export function matching(pattern: RegExp, unless?: RegExp): TraitTest {
  return ({ text }) => pattern.test(text) && !unless?.test(text);
}

/** Whether the tool's name or opening has a word with the same stem as one of these. */
export function isOnSubject(words: string[], { subject }: ToolContext): boolean {
  return words.some(
    (word) => word.length > 2 && !["the", "and", "any", "all"].includes(word) && subject.includes(word.slice(0, 4)),
  );
}
