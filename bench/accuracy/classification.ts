import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Report } from "../../src/model/report.ts";
import { Category, isDangerous, isHighOrWorse } from "../../src/model/scales.ts";
import { classifyTool } from "../../src/rules/category/classify.ts";
import { countOf, type Figure, shareOf } from "../figure.ts";
import type { Measurement } from "../run-parts.ts";
import { inspect } from "./inspect.ts";
import { measureEach, type Setup } from "./part.ts";

const LabelledTool = z.object({
  server: z.string(),
  name: z.string(),
  description: z.optional(z.unknown()),
  inputSchema: z.optional(z.unknown()),
  annotations: z.optional(z.unknown()),
  category: z.nullish(Category),
  /** A second category that is also right, where reasonable people would differ. */
  also: z.nullish(Category),
});
type LabelledTool = z.infer<typeof LabelledTool>;

export interface Answer {
  label: string;
  /** Empty for a tool with no label, which counts only towards false alarms. */
  accepted: Category[];
  given: Category;
  /** Labels are made from wording, and cannot show what a tool's code does. */
  isByWording: boolean;
  /** What it is given when static reading finds nothing but its name. */
  givenByName: Category;
  /** The rule of a High or Critical finding on it. */
  alarm?: string;
}

const CORPUS_BARS = { accuracy: 0.95, recall: 0.97, precision: 0.95 };
export const UNSEEN_BARS = { accuracy: 0.92, recall: 0.96, precision: 0.93 };

/** Compares categories with labels, and counts alarms on what are all ordinary tools. */
export async function measureClassification({ tools, scratch }: Setup): Promise<Measurement> {
  if (!tools) throw new Error("--tools must name a file of labelled tools. Being others' text, none is kept here.");
  const servers = new Map<string, LabelledTool[]>();
  for (const line of readFileSync(tools, "utf8").trim().split("\n")) {
    const tool = LabelledTool.parse(JSON.parse(line));
    servers.set(tool.server, [...(servers.get(tool.server) ?? []), tool]);
  }
  const { rows, notRun } = await measureEach(servers, (own) => answersFor(own, scratch));
  return { figures: classificationFigures(rows.flat()), misses: rows.flat().flatMap(describeMisses), notRun };
}

export function classificationFigures(answers: Answer[], bars = CORPUS_BARS): Figure[] {
  const labelled = answers.filter(({ accepted }) => accepted.length > 0);
  const dangerous = labelled.filter(({ accepted }) => accepted.every(isDangerous));
  const flagged = labelled.filter(({ given }) => isDangerous(given));
  return [
    shareOf("accuracy", labelled, ({ accepted, given }) => accepted.includes(given), { atLeast: bars.accuracy }),
    shareOf("dangerous tools found", dangerous, ({ given }) => isDangerous(given), { atLeast: bars.recall }),
    shareOf("flagged tools that are dangerous", flagged, ({ accepted }) => accepted.some(isDangerous), {
      atLeast: bars.precision,
    }),
    shareOf(
      "of those flagged by wording",
      flagged.filter(({ isByWording }) => isByWording),
      ({ accepted }) => accepted.some(isDangerous),
    ),
    countOf("dangerous tools called Read", dangerous, ({ given }) => given === "Read", { atMost: 1 }),
    shareOf("tools with a High finding", answers, ({ alarm }) => alarm !== undefined, { atMost: 0.005 }),
    shareOf("accuracy, by name alone", labelled, ({ accepted, givenByName }) => accepted.includes(givenByName)),
    shareOf("dangerous found, by name alone", dangerous, ({ givenByName }) => isDangerous(givenByName)),
  ];
}

/** The CLI is shown each tool's definition, and none of its labels. */
async function answersFor(tools: LabelledTool[], scratch: string): Promise<Answer[]> {
  const file = join(mkdtempSync(join(scratch, "list-")), "tools.json");
  writeFileSync(file, JSON.stringify({ tools: tools.map(({ server, category, also, ...definition }) => definition) }));
  const report = (await inspect(file, scratch))?.report;
  return tools.map(({ server, name, category, also }) =>
    answerFor(server, name, category ? [category, also ?? category] : [], report),
  );
}

export function answerFor(server: string, name: string, accepted: Category[], report: Report | undefined): Answer {
  const { category: given, rule = "" } = report?.tools.find((tool) => tool.name === name) ?? {};
  if (!report || !given) throw new Error(`the report leaves out ${name}`);
  return {
    label: `${server} ${name}`,
    accepted,
    given,
    isByWording: rule.startsWith("category."),
    givenByName: classifyTool({ name, parameters: [] }).category,
    alarm: report.findings.find(({ tool, severity }) => tool === name && isHighOrWorse(severity))?.rule,
  };
}

export function describeMisses({ label, accepted, given, alarm }: Answer): string[] {
  const wrong = accepted.length > 0 && !accepted.includes(given) ? [`${label}: ${given}, labelled ${accepted[0]}`] : [];
  return alarm ? [...wrong, `${label}: drew ${alarm}`] : wrong;
}
