import type { Gap } from "../../../../model/gap.ts";
import type { ToolDefinition } from "../../../../model/tool.ts";
import { isDispatcher } from "../../../tools/dispatchers.ts";
import { proseOf } from "../schema/text.ts";
import { attempt, beginLastStage } from "./budget.ts";
import { finish, finishListed } from "./build-candidates.ts";
import { followConventions } from "./conventions.ts";
import { documentedButUnlisted } from "./documented.ts";
import { searchForDefinitions } from "./explore.ts";
import { gapAboutAll, gapAt, unresolvedName } from "./gaps.ts";
import { listedTools } from "./listing.ts";
import { type Names, sortByName } from "./names.ts";
import type { ToolRecorder } from "./tool-recorder.ts";
import { unreachedDefinitions, unreachedRegistrations } from "./unreached.ts";
import { type Definition, isUnused, namedDefinitions, unregisteredAmong } from "./unregistered.ts";

type Definitions = Map<string, Definition>;

interface Outcome {
  tools: ToolDefinition[];
  unlisted?: ToolDefinition[];
  gaps: Gap[];
}

export interface GatheredTools extends Outcome {
  /** The packages that unresolved names come from. */
  blamed: string[];
  /** Whether any tool was seen to be served, as opposed to merely defined. */
  isAnyNamed: boolean;
}

/** Turns what was seen into tools, with a gap for everything that could hide more. */
export function gather(recorder: ToolRecorder, isServer: boolean): GatheredTools {
  const { evaluation, handOvers } = recorder;
  const first = sortByName(listedTools(recorder));
  const { named, unresolved } = followConventions(recorder, first.named) ? sortByName(listedTools(recorder)) : first;
  const gaps = [
    ...unresolved.map(unresolvedName),
    ...handOvers.map(({ value, site }) => gapAt("outside-code", site, value.origin)),
    ...unreachedRegistrations(recorder).map((site) => gapAt("unfollowed-registration", site)),
  ];
  const blamed = [...unresolved, ...handOvers].flatMap(({ value }) => value?.origin ?? []);
  const isAnyNamed = named.size > 0;
  if (!isServer && !isAnyNamed) return { tools: [], gaps, blamed, isAnyNamed };
  const isLost = !isAnyNamed || gaps.length + evaluation.problems.length > 0;
  if (isLost) searchForDefinitions(recorder);
  const checked = checkAgainstDefinitions(recorder, named, isLost);
  return {
    ...checked,
    gaps: [...gaps, ...checked.gaps],
    blamed: [...blamed, ...recorder.blamed],
    isAnyNamed,
  };
}

/**
 * A definition that is not served is an operation behind a dispatcher, or a sign that evaluation missed something.
 * It is taken for a tool if the way to the list is known to be lost, or if the README presents it as one.
 */
function checkAgainstDefinitions(recorder: ToolRecorder, named: Names["named"], isLost: boolean): Outcome {
  beginLastStage(recorder.evaluation);
  const definitions: Definitions =
    attempt(recorder.evaluation, undefined, () => namedDefinitions(recorder)) ?? new Map();
  const tools = [...named].flatMap(([name, namesakes]) =>
    namesakes.flatMap((occurrence) => finishListed(recorder, name, occurrence, definitions.get(name))),
  );
  const strays = unregisteredAmong(definitions, named);
  if (tools.some(isDispatcher)) return { tools, unlisted: strays.map(asOperation), gaps: [] };
  const own = strays.filter(({ site }) => site?.source.owner.name === undefined);
  const unused = new Set(own.filter((stray) => isUnused(recorder, stray)).map(({ name }) => name));
  const documented = documentedButUnlisted(recorder, tools).filter(({ value }) => !unused.has(value));
  const isDocumented = ({ name }: Definition): boolean => documented.some(({ value }) => value === name);
  const isLeftOut = (stray: Definition): boolean => named.size > 0 && (stray.isFilteredOut || unused.has(stray.name));
  const likely = own.filter((stray) => isDocumented(stray) || (isLost && !isLeftOut(stray)));
  const doubtful = isLost ? [] : own.filter((stray) => !isDocumented(stray) && !isLeftOut(stray));
  const unreached = isLost ? [] : unreachedDefinitions(recorder, (name) => named.has(name) || definitions.has(name));
  return {
    tools: [...tools, ...likely.flatMap((stray) => finish(recorder, stray))],
    gaps: [
      ...gapAboutAll("listed-unregistered", likely),
      ...gapAboutAll("omitted-unregistered", doubtful),
      ...unreached.map((site) => gapAt("unfollowed-definition", site)),
      ...gapAboutAll(
        "only-documented",
        documented.flatMap(({ value: name, site }) => (definitions.has(name) ? [] : [{ name, site }])),
      ),
    ],
  };
}

function asOperation({ name, parts }: Definition): ToolDefinition {
  return { name, description: proseOf(parts.description), parameters: [] };
}
