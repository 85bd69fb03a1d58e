import type { AgentText } from "../../../model/content.ts";
import type { Gap } from "../../../model/gap.ts";
import { dependenciesOf } from "../../engines/javascript/project/package.ts";
import type { Project } from "../../engines/javascript/project/resolve.ts";
import { emptyReading, type Reading } from "../language.ts";
import { followHandlers } from "./handlers/follow-handlers.ts";
import { proseOf } from "./schema/text.ts";
import { explore } from "./tools/explore.ts";
import { gapAt } from "./tools/gaps.ts";
import { gather } from "./tools/gather.ts";
import { otherServers } from "./tools/other-servers.ts";
import { promptResourceTexts } from "./tools/prompts-resources.ts";
import { claimsToServe, explainAbsence, remotesOf } from "./tools/relays.ts";
import { FRAMEWORK, MENTIONS_MCP } from "./tools/sdk.ts";
import { ToolRecorder } from "./tools/tool-recorder.ts";
import { type Dependency, wantedDependencies } from "./tools/wanted-dependencies.ts";

const LARGEST_WRAPPER = 5000;

export interface ProjectReading {
  reading: Reading;
  /** Dependencies that, once opened, may give a fuller reading. */
  wanted: Dependency[];
  /** The candidates with what their handlers do. It is costly, and so left until no more dependencies will be opened. */
  follow?: () => Reading["candidates"];
}

/** Reads the artefact together with the dependencies that are already open. */
export function readProject(project: Project): ProjectReading {
  const recorder = new ToolRecorder(project);
  const { runsServer, hasProgram } = explore(recorder);
  const isPresented = claimsToServe(project.root);
  const isMereClient = recorder.connections.length > 0 && !recorder.served;
  const startsServer = (runsServer && speaksMcp(recorder)) || (isPresented && hasProgram && !isMereClient);
  const { tools, unlisted, gaps, blamed, isAnyNamed } = gather(recorder, startsServer);
  const isServer = startsServer || (tools.length > 0 && speaksMcp(recorder));
  const wanted =
    isServer || isPresented || (hasProgram && isThin(recorder)) || usesMcpSibling(recorder)
      ? wantedDependencies(recorder, blamed, !isAnyNamed || (!isServer && usesMcpSibling(recorder)))
      : [];
  if (!isServer) return { reading: { ...emptyReading(), gaps: [...recorder.evaluation.problems] }, wanted };
  const absence = tools.length === 0 ? [explainAbsence(recorder)] : [];
  const found = [...absence, ...gaps, ...otherServers(recorder, new Set(tools.map(({ name }) => name)))];
  const instructions = [...instructionsOf(recorder), ...promptResourceTexts(recorder)];
  const allGaps = [...found, ...recorder.evaluation.problems, ...missingFiles(recorder, found.length > 0)];
  const remotes = allGaps.length > 0 ? remotesOf(recorder, tools.length > 0) : [];
  return {
    reading: { isServer, candidates: tools, unlisted, gaps: allGaps, instructions, remotes },
    wanted,
    follow: () => followHandlers(recorder, tools),
  };
}

/** A few lines that start another package say nothing of what they start. */
function isThin({ evaluation }: ToolRecorder): boolean {
  return (
    evaluation.loadedBytes < LARGEST_WRAPPER && [...evaluation.outside.keys()].some((name) => MENTIONS_MCP.test(name))
  );
}

/** A monorepo's servers may leave the SDK to one package that they share. */
function usesMcpSibling({ evaluation }: ToolRecorder): boolean {
  const ranges = dependenciesOf(evaluation.project.root.manifests.get("") ?? {});
  return [...evaluation.outside.keys()].some(
    (name) => MENTIONS_MCP.test(name) && String(ranges[name]).startsWith("workspace:"),
  );
}

/** Other plugin systems have a `registerTool` too. */
function speaksMcp({ served, listHandlers, lists, evaluation }: ToolRecorder): boolean {
  if (served || listHandlers.size + lists.length > 0) return true;
  const { root } = evaluation.project;
  const packages = [...evaluation.outside.keys(), ...Object.keys(dependenciesOf(root.manifests.get("") ?? {}))];
  return packages.some((name) => FRAMEWORK.test(name)) || claimsToServe(root);
}

/** A missing import explains a gap. By itself it is none, since whatever came from it would be unresolved. */
function missingFiles({ evaluation }: ToolRecorder, hasGaps: boolean): Gap[] {
  if (!hasGaps) return [];
  return [...evaluation.missing].slice(0, 3).map(([specifier, site]) => gapAt("missing-import", site, specifier));
}

function instructionsOf({ instructions }: ToolRecorder): AgentText[] {
  const texts = new Map<string, AgentText>();
  for (const { value, site } of instructions) {
    const text = proseOf(value);
    if (text && !texts.has(text))
      texts.set(text, { role: "instructions", text, location: site.source.locate(site.at) });
  }
  return [...texts.values()];
}
