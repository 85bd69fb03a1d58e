import { cue } from "../regex-template.ts";
import type { ParsedTool } from "./parse-tool.ts";
import { type Reading, verbOf } from "./reading.ts";
import { NOT_PROGRAMS, SOFTWARE, TOOLCHAINS } from "./vocabulary/nouns.ts";
import { BUILDING_VERBS } from "./vocabulary/verbs.ts";
import { firstIn, wordSet } from "./vocabulary/word-set.ts";
import { singular } from "./words.ts";

/** Said anywhere of the tool itself: "Finds flaky tests. Runs the tests five times." */
const RUNS_PROJECT = cue`(?:^\W{0,4}(?:it |this (?:tool )?)?(?:runs?|executes?)|\bby (?:running|executing)) (?:the |all |your |
  its )?(?:project's )?
  (?:(?<=s (?:\w+ ){0,2}|ing (?:\w+ ){0,2})(?:tests?\b(?! (?:query|quer|connection))|build\b)|
  [\x60'"]?(?:${[...TOOLCHAINS].join("|")}|make|pod|pip|pulumi|terraform) (?:run|build|test|install|verify|seed|up|apply)\b)`;
const RUNS_IT = /\b(?:tests?|script|program|project|build)\b.*\bby (?:running|executing) (?:it|them)\b/;
const DEVICES = wordSet("device simulator emulator android ios mac macos desktop phone bundle");
const OPENING_VERBS = wordSet("open start");
const OPENING_WORDS = 14;

/** Building, testing or launching software runs whatever code it holds. Building a query or testing a connection does not. */
export function readBuildOrRun(parsed: ParsedTool, worded: Reading | undefined): Reading | undefined {
  const verb = buildingVerb(parsed, worded);
  const runs = parsed.description.statements.some((sentence) => RUNS_PROJECT.test(sentence) || RUNS_IT.test(sentence));
  if (runs) return { category: "Execute", firm: true, words: ["run", "project"], object: [] };
  if (!verb)
    return opensApp(parsed) ? { category: "Execute", firm: true, words: ["open", "app"], object: [] } : undefined;
  const { nameWords, description } = parsed;
  const named = nameWords.map(singular);
  const object = verbOf(description.lead) === verb ? (description.lead?.object ?? []) : [];
  if (firstIn([...named, ...object], NOT_PROGRAMS)) return undefined;
  const around = [...named, ...description.words.slice(0, OPENING_WORDS)];
  const noun = firstIn(around, TOOLCHAINS) ?? firstIn(around, SOFTWARE);
  const words = noun ? [verb, noun] : [verb];
  return noun || verb === "launch" ? { category: "Execute", firm: true, words, object: [] } : undefined;
}

/** To open an app on a device is to launch it. */
function opensApp({ name, description }: ParsedTool): boolean {
  const opens = OPENING_VERBS.has(verbOf(name)) && ["app", "application"].includes(name?.object.at(-1) ?? "");
  return opens && firstIn(description.words, DEVICES) !== undefined;
}

/** The verb that the tool was read by. In `get_build` and `build_status` that word is a noun. */
function buildingVerb(
  { name, nameWords, description: { lead, namesAThing } }: ParsedTool,
  worded: Reading | undefined,
): string | undefined {
  if (namesAThing) return undefined;
  if (name?.firm && !BUILDING_VERBS.has(verbOf(name))) return undefined;
  if (lead?.category === "Read" && !BUILDING_VERBS.has(verbOf(lead))) return undefined;
  const places = [...nameWords.slice(0, 2), ...nameWords.slice(-1)];
  const verbs = [verbOf(worded), verbOf(name)].filter((verb) => places.includes(verb));
  if (nameWords.includes(verbOf(lead))) verbs.push(verbOf(lead));
  const isOverruled =
    lead?.firm &&
    lead.category === "Write" &&
    !BUILDING_VERBS.has(verbOf(lead)) &&
    !(verbOf(name) === "launch" && OPENING_VERBS.has(verbOf(lead)));
  // A toolchain's subcommand comes last: `cargo_test`.
  const subcommand = firstIn(nameWords.slice(-2, -1), TOOLCHAINS) ? nameWords.slice(-1) : [];
  return isOverruled ? undefined : firstIn([...verbs, ...subcommand], BUILDING_VERBS);
}
