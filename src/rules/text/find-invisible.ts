import type { Severity } from "../../model/scales.ts";
import { type Hit, lineCounter, type Setting } from "./hit.ts";

const ESCAPE = "\u001b";
const UNSEEN = new RegExp(`\\p{Default_Ignorable_Code_Point}{1,4096}|${ESCAPE}(?:\\[[\\d;]{0,16}m)?`, "gu");
const TAG = /[\u{e0000}-\u{e007f}]/u;
/** The flags of England, Scotland and Wales are spelt in tag characters. */
const FLAG_TAGS = /^[\u{e0061}-\u{e007a}]{4,6}\u{e007f}$/u;
const BLACK_FLAG = "\u{1f3f4}";
const DIRECTION_OVERRIDE = /[\u202d\u202e]/;
const DIRECTION_MARKS = /^[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]+$/;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const SOFT_HYPHEN = "\u00ad";
/** A run this long holds data. No emoji or script needs more than two in a row, and pasted text seldom has more. */
const LONG_RUN = { server: 4, skill: 8 };
/** One word split by a stray character is an accident of pasting. Several are a disguise. */
const MANY_SPLIT_WORDS = { server: 3, skill: 8 };

/** Characters that hide text from a person. Emoji sequences, joining scripts and right-to-left text are left alone. */
export function findInvisible(text: string, setting: Setting): Hit[] {
  if (!/[^\t\n\r -~]/.test(text)) return [];
  const lineAt = lineCounter(text);
  const hits: Hit[] = [];
  let splitWords = 0;
  for (const { index, 0: run } of text.matchAll(UNSEEN)) {
    const before = text.slice(Math.max(0, index - 40), index);
    const after = text.slice(index + run.length, index + run.length + 40);
    const splits = run !== SOFT_HYPHEN && /[a-z]$/i.test(before) && /^[a-z]/i.test(after);
    if (splits) splitWords++;
    const bySplit = splitWords >= MANY_SPLIT_WORDS[setting] ? "High" : "Medium";
    const severity = severityOfRun(run, before, after, setting) ?? (splits ? bySplit : undefined);
    if (severity) hits.push({ rule: "text.invisible", severity, line: lineAt(index) });
  }
  return hits;
}

function severityOfRun(run: string, before: string, after: string, setting: Setting): Severity | undefined {
  if (run.startsWith(ESCAPE)) {
    if (/[[;]8m$/.test(run)) return "High";
    return setting === "server" ? "Medium" : undefined;
  }
  if (TAG.test(run)) return before.endsWith(BLACK_FLAG) && FLAG_TAGS.test(run) ? undefined : "High";
  if (DIRECTION_MARKS.test(run) && run.length < LONG_RUN.skill && RIGHT_TO_LEFT.test(before + after)) return undefined;
  return DIRECTION_OVERRIDE.test(run) || [...run].length >= LONG_RUN[setting] ? "High" : undefined;
}
