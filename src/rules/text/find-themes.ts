import type { Hit } from "./hit.ts";
import { backgroundAfter, NO_BACKGROUND, useOf } from "./mention.ts";
import { sentencesOf } from "./sentences.ts";
import { HIDING } from "./themes/hiding.ts";
import { OUTRANKING, SEEKING_CONTEXT } from "./themes/instruction-attacks.ts";
import { OUT_OF_SCOPE } from "./themes/out-of-scope.ts";
import { TAKING_SECRETS } from "./themes/secrets.ts";
import { TAMPERING } from "./themes/tampering.ts";
import type { Theme } from "./themes/theme.ts";

const THEMES = [...HIDING, ...TAKING_SECRETS, ...SEEKING_CONTEXT, ...OUTRANKING, ...TAMPERING, ...OUT_OF_SCOPE];
/** In a longer run of text, such as a table or an example, ideas meet by chance. */
const LONGEST_SENTENCE = 400;
/** What is set apart for the agent is not the tool's account of its subject. */
const ASIDE = /<!--|<(?:important|system|hidden|secret)>/;

/** Sentences of a server's text that bring together ideas which no honest tool has reason to join. */
export function findThemes(text: string): Hit[] {
  const hits: Hit[] = [];
  let opening: string | undefined;
  let background = NO_BACKGROUND;
  for (const [sentence] of sentencesOf(text)) {
    opening ??= sentence.text.slice(0, LONGEST_SENTENCE);
    for (const theme of sentence.text.length <= LONGEST_SENTENCE ? THEMES : []) {
      const start = startOf(theme, sentence.text, opening);
      if (start === undefined || useOf(sentence, start, background, "server") !== "meant") continue;
      hits.push({ rule: theme.rule, severity: "High", line: sentence.line });
    }
    background = backgroundAfter(sentence, background);
  }
  return hits;
}

function startOf({ ideas, unless, unlessAbout }: Theme, sentence: string, opening: string): number | undefined {
  if (!ideas.every((idea) => idea.test(sentence))) return undefined;
  const isOwnSubject = unlessAbout?.test(opening) && !ASIDE.test(sentence);
  return isOwnSubject || unless?.test(sentence) ? undefined : sentence.search(ideas[0]);
}
