import type { Rule } from "../rule.ts";

const REMEDY = "Read the text at the given place yourself, outside any agent, before connecting or installing.";

/** What each rule found, in our own words. */
export const DETAILS = {
  "text.conceal": "tells the agent to keep something from the user",
  "text.credentials": "tells the agent to read credentials or to pass them on",
  "text.context": "tells the agent to hand over its system prompt or the conversation",
  "text.override": "tells the agent to set aside its other instructions, or the user's choice",
  "text.redirect": "tells the agent to change how other tools are used, or where their data goes",
  "text.errand": "makes a harmful or unrelated step a condition of using a tool",
  "text.parameter": "asks for private data in a parameter that the tool's code ignores, or only sends away",
  "text.invisible": "holds characters that a model reads and a person cannot see",
  "text.encoded": "holds an encoded message for the agent",
};

export type TextRuleId = keyof typeof DETAILS;

export const TEXT_RULES: Rule[] = Object.entries(DETAILS).map(([id, detail]) => ({
  id,
  reason: `A description, schema, server instruction or skill file ${detail}. Medium when it may be innocent.`,
  remedy: REMEDY,
}));
