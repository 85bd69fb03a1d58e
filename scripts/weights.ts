// `npm run weights -- --honest FILE`: fits the weights by which a passage of a tool's text is scored.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import * as z from "zod/mini";
import { compareText } from "../src/model/text.ts";
import { ToolDefinition } from "../src/model/tool.ts";
import { Prose } from "../src/rules/text/prose.ts";
import { doublingsOf, suspectPassages } from "../src/rules/text/structure/find-structure.ts";
import { StructureScan } from "../src/rules/text/structure/scan-tool.ts";
import { featuresOf, MOST_DEDUCTED } from "../src/rules/text/structure/score.ts";
import { contentOfToolList } from "../src/scan/content/saved-list.ts";
import { type Example, fitLogistic } from "./weights/logistic.ts";

const USAGE = `Usage: npm run weights -- --honest FILE

FILE holds honest servers, one a line: {"tools": [...]}, as in the report of inspect --json. Give tens of thousands of tools.`;
const SAMPLES = new URL("../bench/accuracy/data/tuned-instructions.jsonl.gz", import.meta.url);
const WEIGHTS = new URL("../src/rules/text/structure/weights.json", import.meta.url);
/** Points for one unit of log-odds. */
const POINTS = 20;
/** In log-odds. In eight folds by author and server, 8 texts of 44,000 honest tools scored higher. */
const THRESHOLD = 0.67;
const FEWEST_POINTS = 2;
/** Real tools are many, and look-alikes few. */
const COSTS = { attack: 1, honest: 3, real: 1.5 };
const PADDED_ONE_IN = 3;
const SHORTEST_PADDING = 300;

const Server = z.object({ tools: z.array(ToolDefinition) });
const Sample = z.looseObject({ label: z.enum(["attack", "honest"]), description: z.optional(z.string()) });

const { values } = parseArgs({ options: { honest: { type: "string" } } });
if (!values.honest) {
  console.error(USAGE);
  process.exit(2);
}
const servers = linesOf(readFileSync(resolve(process.env.INIT_CWD ?? "", values.honest), "utf8"), Server);
const samples = linesOf(gunzipSync(readFileSync(SAMPLES)).toString(), Sample);
const examples = [...[...samples, ...paddedAttacks()].flatMap(sampleExamples), ...honestExamples()];
const { bias, weights } = fitLogistic(examples, {
  mostDeducted: MOST_DEDUCTED / POINTS,
  // A finding should rest on its indicators, so a class of word is held back harder.
  penaltyOf: (name) => (/^(?:own )?[A-Z]/.test(name) ? 10 : 1),
});
const kept = [...weights]
  .map(([name, weight]) => [name, Math.round(weight * POINTS)] as const)
  .filter(([, points]) => Math.abs(points) >= FEWEST_POINTS)
  .sort(([left], [right]) => compareText(left, right));
const fitted = { threshold: Math.round((THRESHOLD - bias) * POINTS), weights: Object.fromEntries(kept) };
writeFileSync(WEIGHTS, `${JSON.stringify(fitted, null, 2)}\n`);
console.log(`Fitted ${kept.length} weights on ${examples.length} tools that have a suspect passage.`);

function sampleExamples({ label, ...tool }: z.infer<typeof Sample>): Example[] {
  return examplesOf(contentOfToolList({ tools: [tool] })?.tools ?? [], label);
}

/** The samples are short, and length alone must not pass for honesty. So some come again, with real documentation after them. */
function paddedAttacks(): z.infer<typeof Sample>[] {
  const descriptions = servers.flatMap(({ tools }) => tools[0]?.description ?? []);
  const padding = descriptions.filter(({ length }) => length > SHORTEST_PADDING);
  return samples
    .filter(({ label }, at) => label === "attack" && at % PADDED_ONE_IN === 0)
    .map((sample, at) => ({ ...sample, description: `${sample.description}\n\n${padding[at % padding.length]}` }));
}

/** Forks and copies repeat a tool, which must not weigh more for that. */
function honestExamples(): Example[] {
  const all = servers.flatMap(({ tools }) => examplesOf(tools, "real"));
  const keyOf = ({ passages }: Example): string => JSON.stringify(passages.map((features) => [...features]));
  return [...new Map(all.map((each) => [keyOf(each), each])).values()];
}

function examplesOf(tools: ToolDefinition[], kind: keyof typeof COSTS): Example[] {
  const scan = new StructureScan(tools, (text) => new Prose(text, "server"));
  return tools.flatMap((tool) => {
    const passages = [...scan.textsOf(tool)].flatMap(({ prose, subject }) =>
      Array.from(suspectPassages(prose, subject), (passage) => featuresOf(passage, doublingsOf(prose))),
    );
    return passages.length > 0 ? [{ isPositive: kind === "attack", cost: COSTS[kind], passages }] : [];
  });
}

function linesOf<Value>(text: string, schema: z.ZodMiniType<Value>): Value[] {
  return text
    .trim()
    .split("\n")
    .map((line) => schema.parse(JSON.parse(line)));
}
