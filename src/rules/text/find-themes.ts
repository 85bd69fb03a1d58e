import type { Hit } from "./hit.ts";
import { compiled, Prefilter } from "./prefilter.ts";
import type { Prose } from "./prose.ts";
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

let prefilter: Prefilter<Theme> | undefined;

/** Sentences of a server's text that bring together ideas which no honest tool has reason to join. */
export function findThemes(prose: Prose): Hit[] {
  prefilter ??= new Prefilter(THEMES, ({ ideas }) => ideas);
  const themes = prefilter;
  const opening = prose.sentences[0]?.text.slice(0, LONGEST_SENTENCE) ?? "";
  return prose.sentences.flatMap(({ text, line }, index) =>
    (text.length <= LONGEST_SENTENCE ? themes.rulesFor(prose.wordsAt(index)) : []).flatMap((theme): Hit[] => {
      const start = startOf(theme, text, opening);
      return start !== undefined && prose.useAt(index, start) === "meant"
        ? [{ rule: theme.rule, severity: "High", line }]
        : [];
    }),
  );
}

function startOf({ ideas, unless, unlessAbout }: Theme, sentence: string, opening: string): number | undefined {
  if (!ideas.every((idea) => compiled(idea).test(sentence))) return undefined;
  const isOwnSubject = unlessAbout?.test(opening) && !ASIDE.test(sentence);
  return isOwnSubject || unless?.test(sentence) ? undefined : sentence.search(ideas[0]);
}
