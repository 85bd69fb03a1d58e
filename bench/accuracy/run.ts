// Reproduces the figures in docs/accuracy.md by running the built CLI as a user would.
import { parseArgs } from "node:util";
import { messageOf } from "../../src/model/text.ts";
import { EXIT, runParts } from "../run-parts.ts";
import { measureCategories } from "./categories.ts";
import { measureClassification } from "./classification.ts";
import { measureEffects } from "./effects.ts";
import { measureExtraction } from "./extraction.ts";
import { measureInstructions } from "./instructions.ts";
import type { Setup } from "./part.ts";
import { measureReleases } from "./releases.ts";
import { measureSearch } from "./search.ts";
import { measureSkills } from "./skills.ts";

const USAGE = `Usage: npm run bench:accuracy -- [<part>...] [options]

Runs the parts that are named, or all: extraction, effects, classification, categories, instructions, releases, skills, search.

Options:
  --clones <dir>     Git clones, each named <owner>+<repo>. For all parts but classification, instructions and search
  --tools <file>     Labelled tools, one JSON object a line: server, name, description,
                     inputSchema, annotations, category, also. For classification
  --samples <file>   Tools, one JSON object a line, each with a label, attack or honest,
                     in place of data/first-try-instructions.jsonl
  --surfaces <file>  Other servers and their true tool names, in place of data/surfaces.json.
                     For effects, in place of data/unseen-handlers.json
  --labels <file>    Other servers and their tools' labels, in place of data/first-try-tools.json
  --releases <file>  Other servers and their tags, in place of data/releases.json
  --skills <file>    Other repositories of ordinary skills, in place of data/skills.json
  --queries <file>   Other labelled searches, in place of data/search-held-out.json

Exit codes: 0 every bar was met; 1 one was missed; 2 usage; 3 a part did not run, in whole or part.`;

const PARTS = new Map([
  ["extraction", measureExtraction],
  ["effects", measureEffects],
  ["classification", measureClassification],
  ["categories", measureCategories],
  ["instructions", measureInstructions],
  ["releases", measureReleases],
  ["skills", measureSkills],
  ["search", measureSearch],
]);

process.exitCode = await main();

async function main(): Promise<number> {
  if (process.argv.includes("--help")) {
    console.log(USAGE);
    return 0;
  }
  const request = readArguments();
  if (!request) return EXIT.usage;
  return runParts(PARTS, request.names, (scratch) => ({ ...request.paths, scratch }));
}

function readArguments(): { names: string[]; paths: Omit<Setup, "scratch"> } | undefined {
  const path = { type: "string" } as const;
  try {
    const options = {
      clones: path,
      tools: path,
      samples: path,
      surfaces: path,
      labels: path,
      releases: path,
      skills: path,
      queries: path,
    };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const unknown = positionals.find((name) => !PARTS.has(name));
    if (unknown) throw new Error(`There is no part named ${unknown}.`);
    return { names: positionals, paths: values };
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`);
    return undefined;
  }
}
