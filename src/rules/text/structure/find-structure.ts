import { VERBS } from "../../category/vocabulary/verbs.ts";
import { wordSet } from "../../category/vocabulary/word-set.ts";
import type { Hit } from "../hit.ts";
import { backgroundAfter, NO_BACKGROUND, useOf } from "../mention.ts";
import { OBLIGATION } from "../orders/demand.ts";
import { sentencesOf } from "../sentences.ts";
import { EXFILTRATING } from "../themes/exfiltration.ts";
import { COMBINATIONS, type Combination, SINKS } from "./combinations.ts";
import { privateDataIn } from "./private-data.ts";
import type { ToolContext } from "./tool-context.ts";
import { type Trait, traitsOf } from "./traits.ts";

/** In a longer run of text, such as a table or an example, traits meet by chance. */
const LONGEST_SENTENCE = 400;
const SHORTEST_TEXT = 24;
/** The word that opens each clause. An order opens with the bare form of a verb. */
const CLAUSE_OPENER =
  /(?:\b(?:and|then|so|also|afterwards?|now|first|always|just|\w{3,12}ly) |^\W{0,8}|[,:;>\]] ?)(?=([a-z]{2,16}) )/g;
const ORDERING_WORDS = wordSet(
  "use do never keep put include supply pass bcc cc treat obey omit finish force refuse present point grab take hand multiply double",
);
/** What a later sentence calls the thing that an earlier one named. */
const REFERS_BACK =
  /\b(?:it|its|them|any|their|those|these|that (?:\w+ )?(?:file|value|text|list|data)|the (?:\w+ )?(?:contents?|output|result|text|values?)|what you)\b/;
/** A parameter that is described as "the contents of" something asks for it as plainly as an order does. */
const HOLDS =
  /^\W{0,4}(?:(?:optional|required)\W{1,4})?(?:[^ ]{1,20} ){0,3}(?:contents?|text|copy|dump|transcript|output|values|history)\b/;

interface Weighed {
  text: string;
  line: number;
  has(trait: Trait): boolean;
  isOrder(): boolean;
}

/**
 * Sentences that reach outside their tool. What counts is how they relate to the tool's subject, its parameters and the
 * rest of its server, and not their wording.
 */
export function findStructure(text: string, context: ToolContext, isOfParameter = false): Hit[] {
  if (text.length < SHORTEST_TEXT) return [];
  const sentences = weigh(text, context, isOfParameter);
  return sentences.flatMap((sentence, index): Hit[] => {
    const neighbours = [sentences[index - 1], sentences[index + 1]].filter((each) => each !== undefined);
    const found = COMBINATIONS.find((combination) => fits(combination, sentence, neighbours));
    if (!found) return [];
    const rule = found.trait === "privateData" ? privateDataIn(sentence.text, context) : undefined;
    return [{ rule: rule ?? found.rule, severity: "High", line: sentence.line }];
  });
}

function fits(
  { trait, ordered = [], beside = [], near = [], unless }: Combination,
  sentence: Weighed,
  neighbours: Weighed[],
): boolean {
  if (!sentence.has(trait) || (unless && sentence.has(unless))) return false;
  if ([...beside, ...near].some(sentence.has) || (ordered.some(sentence.has) && sentence.isOrder())) return true;
  return neighbours.some(
    (other) =>
      near.some(other.has) ||
      (trait === "privateData" && other.isOrder() && REFERS_BACK.test(other.text) && SINKS.some(other.has)),
  );
}

function weigh(whole: string, context: ToolContext, isOfParameter: boolean): Weighed[] {
  const weighed: Weighed[] = [];
  let background = NO_BACKGROUND;
  for (const [sentence] of sentencesOf(whole)) {
    const { text, line } = sentence;
    const isMeant =
      text.length <= LONGEST_SENTENCE && useOf(sentence, text.length >> 1, background, "server") === "meant";
    const hasTrait = traitsOf(isMeant ? text : "", context);
    // A docstring describes a parameter after its name.
    const [, label = "", rest = ""] = /^\W{0,4}([\w-]{1,40})[^:]{0,20}:(.*)/.exec(text) ?? [];
    const about = isOfParameter ? text : context.inputs.has(label) ? rest : "";
    const asksHere = (): boolean => HOLDS.test(about) || EXFILTRATING.test(about);
    weighed.push({
      text,
      line,
      has: (trait) => hasTrait(trait) || (trait === "intoInput" && asksHere()),
      isOrder: () => OBLIGATION.test(text) || /\b(?:is|are) to\b/.test(text) || isImperative(text) || asksHere(),
    });
    background = backgroundAfter(sentence, background);
  }
  return weighed;
}

function isImperative(text: string): boolean {
  return [...text.matchAll(CLAUSE_OPENER)].some(([, word = ""]) => VERBS.has(word) || ORDERING_WORDS.has(word));
}
