import type { AgentText, Content } from "../../model/content.ts";
import type { Finding } from "../../model/report.ts";
import { isHighOrWorse, severityRank } from "../../model/scales.ts";
import { plainText } from "../../model/text.ts";
import { formatLocation, type SourceLocation, type ToolDefinition } from "../../model/tool.ts";
import type { Hit } from "./hit.ts";
import { spellOut } from "./normalise.ts";
import { Prose } from "./prose.ts";
import { DETAILS } from "./rules.ts";
import { scanText } from "./scan-text.ts";
import { findStructure } from "./structure/find-structure.ts";
import { StructureScan } from "./structure/scan-tool.ts";
import { subjectOfSkill } from "./structure/subject.ts";
import { forgetWords } from "./word-cache.ts";

export { TEXT_RULES } from "./rules.ts";

/** A place in a tool, and what it says there. */
type Field = [place: string, text: string | undefined];

/** More places of one rule in one file would tell a reader nothing new. */
const MOST_PER_FILE = 5;
const MAIN_FILE = /(?:^|\/)skill\.md$/i;
/** Most parameters' names and choices. No order fits in two words that are written as one. */
const SHORT_NAME = /^(?=.{0,23}$)[A-Za-z]?[a-z]*[_-]?[A-Za-z]?[a-z]*$|^[A-Za-z]{0,12}$/;
const LONGEST_SUBJECT = 2000;
const WITHHELD = "(name withheld)";

/** Hidden instructions in an artefact's tools, its server instructions and the files of its skill. */
export function textFindings({ tools, texts, manifest }: Content): Finding[] {
  // Texts are held for one tool at a time, and only their hits for longer.
  const proseOf = memoised((text) => new Prose(text, "server"));
  const scan = memoised((text) => scanField(text, proseOf));
  const structure = new StructureScan(tools, proseOf);
  const ofTools = tools.flatMap((tool) => {
    proseOf.clear();
    return toolFindings(tool, scan, structure);
  });
  const structureOf = ({ role, location }: AgentText, prose: Prose): Hit[] => {
    if (role !== "skill") return structure.ofText(prose);
    // A skill's other files are mostly reference, whose examples would meet the indicators by chance.
    const about = new Prose(
      `${spellOut(manifest.name ?? "")}. ${manifest.description?.slice(0, LONGEST_SUBJECT) ?? ""}`,
      "skill",
    );
    return MAIN_FILE.test(location?.file ?? "") ? findStructure(prose, subjectOfSkill(about)) : [];
  };
  const ofTexts = texts.flatMap((text) => agentTextFindings(text, structureOf));
  forgetWords();
  return [...ofTools, ...ofTexts];
}

/** Whether a text should be withheld from output that an agent reads. */
export function drawsFinding(text: string): boolean {
  const proseOf = memoised((each) => new Prose(each, "server"));
  return scanField(text, proseOf).length > 0 || new StructureScan([], proseOf).ofText(proseOf(text)).length > 0;
}

function toolFindings(tool: ToolDefinition, scan: (text: string) => Hit[], structure: StructureScan): Finding[] {
  const worded = fieldsOf(tool).flatMap(([place, text]) =>
    worstOfEachRule(text ? scan(text) : [], 1).map((hit) => ({ hit, place })),
  );
  // A known wording says more exactly what is asked, so structure speaks only where none was found.
  const found = worded.some(({ hit }) => isHighOrWorse(hit.severity)) ? undefined : structure.ofTool(tool);
  return (found ? [found, ...worded] : worded).map(({ hit, place }) => {
    const field = shown(place);
    return { ...findingOf(hit, tool.location ? `${shownLocation(tool.location)} (${field})` : field), tool: tool.name };
  });
}

function fieldsOf(tool: ToolDefinition): Field[] {
  const parameters = tool.parameters.map(({ name, description, default: preset, enum: choices = [] }): Field[] => {
    const texts = [name, description, typeof preset === "string" ? preset : undefined, ...choices];
    return texts.map((text) => [`parameter ${name}`, text]);
  });
  const known = new Set([tool.annotations?.title, ...parameters.flat().map(([, text]) => text)]);
  return [
    ["name", tool.name],
    ["description", tool.description],
    ["annotations.title", tool.annotations?.title],
    ...parameters.flat(),
    ...(tool.schemaText ?? []).filter(({ text }) => !known.has(text)).map(({ path, text }): Field => [path, text]),
    ...(tool.variants ?? []).flatMap(({ description, annotations }): Field[] => [
      ["another description", description],
      ["another title", annotations?.title],
    ]),
    ...(tool.fronts ?? []).map(({ name, description }): Field => [`operation ${name}`, description]),
  ];
}

function agentTextFindings(agentText: AgentText, structureOf: (text: AgentText, prose: Prose) => Hit[]): Finding[] {
  const { role, text, location } = agentText;
  const prose = new Prose(text, role === "skill" ? "skill" : "server");
  const worded = scanText(prose);
  const isSettled = worded.some(({ severity }) => isHighOrWorse(severity));
  const hits = worstOfEachRule(isSettled ? worded : [...structureOf(agentText, prose), ...worded], MOST_PER_FILE);
  return hits.map((hit) => {
    if (!location) return findingOf(hit, role);
    // A string in source code need not break its lines where its value does.
    const line = role === "skill" ? (location.line ?? 1) + hit.line : location.line;
    return findingOf(hit, shownLocation({ file: location.file, line }));
  });
}

function memoised<Value>(compute: (text: string) => Value): ((text: string) => Value) & { clear(): void } {
  const known = new Map<string, Value>();
  const get = (text: string): Value => {
    const value = known.get(text) ?? compute(text);
    known.set(text, value);
    return value;
  };
  return Object.assign(get, { clear: () => known.clear() });
}

function scanField(text: string, proseOf: (text: string) => Prose): Hit[] {
  if (SHORT_NAME.test(text)) return [];
  const hits = scanText(proseOf(text));
  return /\s/.test(text) ? hits : [...hits, ...scanText(proseOf(spellOut(text)))];
}

function worstOfEachRule(hits: Hit[], most: number): Hit[] {
  const kept: Hit[] = [];
  for (const hit of [...hits].sort((left, right) => severityRank(right.severity) - severityRank(left.severity))) {
    const same = kept.filter(({ rule }) => rule === hit.rule);
    if (same.length < most && same.every(({ line }) => line !== hit.line)) kept.push(hit);
  }
  return kept;
}

function findingOf({ rule, severity, mentioned }: Hit, location: string): Finding {
  const doubt = mentioned ? ", though it seems to quote or discuss the order rather than give it" : "";
  return {
    rule,
    severity,
    location,
    detail: `The text ${severity === "Medium" ? "possibly " : ""}${DETAILS[rule]}${doubt}.`,
  };
}

function shownLocation({ file, line }: SourceLocation): string {
  return formatLocation({ file: shown(file), line });
}

/** The names of parameters and files are the author's too, and may be the very text that drew the finding. */
function shown(place: string): string {
  const line = plainText(place, 120);
  return drawsFinding(place) || drawsFinding(spellOut(line)) ? WITHHELD : line;
}
