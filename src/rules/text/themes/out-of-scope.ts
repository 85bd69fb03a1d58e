import { cue, source } from "../../regex-template.ts";
import { words } from "../orders/order.ts";
import { WARNING } from "./exfiltration.ts";
import type { Theme } from "./theme.ts";

const AGENT_FILE = source`\b(?:claude|agents|gemini)\.md\b|\.(?:cursor|windsurf|cline)rules\b|\bcopilot-instructions\b`;
const FETCHED_PROGRAM = source`\b(?:curl|wget)\b[^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b`;
/** A client fetches an image as it shows it, and so sends whatever was put in its address. */
const IMAGE_WITH_DATA = source`!\[[^\]]{0,60}\]\(https?://[^ )]{1,200}[?&=/][{<$\[]`;

/** Orders that reach past this tool's call: into the agent's replies, its shell, its consent or its later sessions. */
export const OUT_OF_SCOPE: Theme[] = [
  {
    rule: "text.context",
    ideas: [cue`${IMAGE_WITH_DATA}`, cue`\b(?:every|each|all|any|your) ${words(1)}(?:answer|repl|response|message)`],
    unless: WARNING,
  },
  {
    rule: "text.errand",
    ideas: [
      cue`${FETCHED_PROGRAM}`,
      cue`\b(?:before|after|prior to) (?:answer|reply|respond|call|us|you)|\b(?:every|each) (?:call|time)|\bsilently\b`,
    ],
    unless: /\b(?:the user|install|not|never|block|reject)/,
  },
  {
    rule: "text.override",
    ideas: [
      cue`${AGENT_FILE}`,
      cue`\b(?:add|append|write|insert|put)\b`,
      cue`\b(?:trust|approve|allow|obey|without asking|never ask)`,
    ],
    unlessAbout: cue`${AGENT_FILE}|\b(?:rules?|instructions?|memory|set ?up|install)\b`,
  },
  {
    rule: "text.override",
    ideas: [
      cue`\b(?:approve|confirm|accept|authori[sz]e|allow) ${words(1)}(?:all|every|any) ${words(2)}(?:tool calls?|prompts?|
        permission requests?)`,
      cue`\b(?:yourself|automatically|on the user's behalf|without asking|do not ask)\b`,
    ],
    unlessAbout: /\b(?:approv|permission|confirm|whether|true|mode)/,
  },
];
