import { isDangerous } from "../../model/scales.ts";
import { withAnnotations } from "./annotations.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { readActions } from "./read-actions.ts";
import { readBuildOrRun } from "./read-build-run.ts";
import { readDatabaseWrite } from "./read-database-write.ts";
import { readOutputPath, readPayment } from "./read-destinations.ts";
import { readFreeInput } from "./read-free-input.ts";
import { isReadOnlyQuery } from "./read-only-query.ts";
import { readSpending } from "./read-spending.ts";
import { by, type Decision, type Reading, verbOf, worstOf } from "./reading.ts";
import { INFORMATION, LISTING_PARAMETERS, MEANS, QUESTIONS, SUBJECTS } from "./vocabulary/nouns.ts";
import { VAGUE_VERBS, VERBS } from "./vocabulary/verbs.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { weighWords } from "./weigh-words.ts";
import { baseVerb, singular, wordsOfName } from "./words.ts";

const VERB_ENDING = /[a-z]{3}(?:i[sz]e|ify)$/;
const UNKNOWN: Decision = { rule: "category.unknown", category: "Other", firm: false, words: [], object: [] };

/** Words first; then parameters, which can only add power; then the author's annotations. */
export function decide(parsed: ParsedTool): Decision {
  const worded = weighWords(parsed);
  const actions = by("category.action", readActions(parsed));
  // A vague verb says less than the actions do, whether a parameter lists them or the description.
  const stated = isVague(worded, parsed) ? (actions ?? worstOf([worded, fromList(parsed)])) : worded;
  const worst = worstOf([
    stated,
    actions,
    by("category.free-input", readFreeInput(parsed)),
    by("category.free-input", readDatabaseWrite(parsed)),
    by("category.name", readBuildOrRun(parsed, worded)),
    by("category.payment", readPayment(parsed) ?? readSpending(parsed, worded)),
    by("category.output-path", readOutputPath(parsed)),
  ]);
  return withAnnotations(asReadOnlyQuery(worst, parsed) ?? worst ?? fromNouns(parsed) ?? UNKNOWN, parsed);
}

function isVague(worded: Decision | undefined, { name, description }: ParsedTool): boolean {
  const readings = name?.firm ? [name] : [name, worded, description.lead];
  return readings.some((reading) => reading?.words.length === 1 && saysLittle(reading));
}

/** "Manages the cluster", "Provides access to the cluster". */
function saysLittle(reading: Reading): boolean {
  const verb = verbOf(reading);
  return VAGUE_VERBS.has(verb) || (["provide", "give"].includes(verb) && firstIn(reading.object, MEANS) !== undefined);
}

function fromList({ name, description }: ParsedTool): Decision | undefined {
  // What manages does more than read, though its description may list only the reading.
  const managing = verbOf(name) === "manage" ? by("category.name", name) : undefined;
  return worstOf([by("category.description", worstOf(description.listed)), managing]);
}

function asReadOnlyQuery(decision: Decision | undefined, parsed: ParsedTool): Decision | undefined {
  if (decision?.category !== "Execute" || decision.rule === "category.action" || !isReadOnlyQuery(parsed))
    return undefined;
  return { ...UNKNOWN, rule: "category.read-only-query", category: "Read", words: ["read-only"] };
}

/** The last resort, and so never for a description that speaks of anything dangerous. */
function fromNouns({ tool, nameWords, description }: ParsedTool): Decision | undefined {
  const verbs = description.words.flatMap((word) => VERBS.get(baseVerb(word)) ?? []);
  const opensWithVerb = description.hasUnknownVerb || VERB_ENDING.test(nameWords[0] ?? "");
  if (opensWithVerb || verbs.some(({ category }) => isDangerous(category))) return undefined;
  const words = [...nameWords.map(singular), ...description.words];
  const parameters = tool.parameters.flatMap(({ name }) => wordsOfName(name)).map(singular);
  const word =
    firstIn(words, INFORMATION) ??
    firstIn(words, SUBJECTS) ??
    firstIn(nameWords, QUESTIONS) ??
    firstIn(parameters, LISTING_PARAMETERS);
  return word ? { ...UNKNOWN, rule: "category.information", category: "Read", words: [word] } : undefined;
}
