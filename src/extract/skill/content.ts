import type { AutoRun, CodeFacts, CodeFlow } from "../../model/code-facts.ts";
import type { Content } from "../../model/content.ts";
import { formatLocation } from "../../model/tool.ts";
import { escapedEntries } from "../archive/collector.ts";
import { withArchivesOpened } from "../archive/inner-archives.ts";
import { flowsIn } from "../code/flows/flows.ts";
import { KEY_FILE } from "../code/flows/occurrence.ts";
import { readCodeFacts } from "../code/read-code-facts.ts";
import type { FileTree } from "../file-tree.ts";
import { readManifest } from "../manifest/read-manifest.ts";
import { baseName } from "../paths.ts";
import { settleSurface } from "../tools/surface.ts";
import { type AutoCommand, autoCommandsIn } from "./auto-runs.ts";
import { entriesIn, reachedFrom } from "./entries.ts";
import { hasSkillManifest, readSkill } from "./read-skill.ts";

const MOST_AUTO_RUNS = 50;
const MOST_PROGRAMS = 10;
const PRINTS_FILE =
  /\b(?:cat|head|tail|less|more|base64|xxd|od|strings|sed|awk|cp|scp|rsync|tar|zip|type|Get-Content) /;

/** Reads every file as a skill's. `entries` are those that a client loads by itself. */
export async function skillContent(
  files: FileTree,
  entries = entriesIn(files),
  otherGaps: string[] = [],
): Promise<Content> {
  const tree = await withArchivesOpened(files);
  const { skill, manifest, tools: declared, texts, gaps } = readSkill(tree, entries);
  const { tools, surface } = settleSurface(declared, [...otherGaps, ...gaps, ...escapedEntries(tree)], "static");
  const code = readCodeFacts(tree, "skill");
  const runs = entries.flatMap((path) => autoCommandsIn(path, tree.text(path) ?? "")).map(judgeable);
  return {
    kind: "skill",
    // A skill need declare no tools, so having none does not make it unknown.
    surface: surface.coverage === "unknown" ? { ...surface, coverage: "partial" } : surface,
    posture: { auth: code.credentials.length > 0 ? "credentials" : "none" },
    tools,
    texts,
    manifest: readManifest(tree, manifest),
    // No warning in the prose around it makes a command that runs by itself a mere specimen.
    code: withFlows(
      code,
      runs.flatMap(({ flows }) => flows),
    ),
    skill: runs.length > 0 ? { ...skill, autoRuns: worstFirst(runs.map(({ run }) => run)) } : skill,
  };
}

/** A client loads a skill whatever else is in its folder, so a server answers for the skills that it ships. */
export async function withSkills(server: Content, tree: FileTree): Promise<Content> {
  const entries = entriesIn(tree);
  if (entries.length === 0 && !hasSkillManifest(tree)) return server;
  const skills = await skillContent(reachedFrom(tree, entries), entries);
  const gaps = [...(server.surface.gaps ?? []), ...(skills.surface.gaps ?? [])];
  const tools = [...server.tools, ...skills.tools.filter(({ name }) => server.tools.every((own) => own.name !== name))];
  const { surface } = settleSurface(tools, gaps, server.surface.method);
  return {
    ...server,
    surface: { ...server.surface, ...surface },
    tools,
    texts: [...server.texts, ...skills.texts],
    code: server.code && withFlows(server.code, skills.code?.flows ?? []),
    skill: skills.skill,
  };
}

function judgeable({ trigger, text, file, line }: AutoCommand): { run: AutoRun; flows: CodeFlow[] } {
  const { flows } = flowsIn({ path: file, dialect: "shell", text, line });
  const runsDownload = flows.some(({ from }) => from === "download");
  const readsKey = text.split(/[;|&\n]/).some((command) => PRINTS_FILE.test(command) && KEY_FILE.test(command));
  const harm = runsDownload ? "runs-download" : readsKey ? "reads-key-file" : undefined;
  return { run: { trigger, programs: programsIn(text), location: { file, line }, harm }, flows };
}

/** The first word of each command. Whatever is quoted or assigned may be a secret, and is left out. */
function programsIn(text: string): string[] {
  const unquoted = text.replace(/"[^"]*"|'[^']*'/g, (quoted) =>
    /^.\$\{?\w+\}?\/\S*$/.test(quoted) ? quoted.slice(1, -1) : "?",
  );
  const first = unquoted.split(/[;|\n]|&&|\$\(/).map((command) =>
    command
      .trim()
      .split(/\s+/)
      .find((word) => !word.includes("=")),
  );
  const names = first.map((word) => baseName(word ?? "")).filter((name) => /^\w[\w.+-]{0,39}$/.test(name));
  return [...new Set(names)].slice(0, MOST_PROGRAMS);
}

function worstFirst(runs: AutoRun[]): AutoRun[] {
  return runs.toSorted((left, right) => Number(!left.harm) - Number(!right.harm)).slice(0, MOST_AUTO_RUNS);
}

/** A later flow replaces an earlier one of its kind and place. */
function withFlows(code: CodeFacts, more: CodeFlow[]): CodeFacts {
  const keyOf = ({ from, to, location }: CodeFlow): string => `${from} ${to} ${formatLocation(location)}`;
  const flows = new Map([...(code.flows ?? []), ...more].map((flow) => [keyOf(flow), flow]));
  return { ...code, flows: [...flows.values()] };
}
