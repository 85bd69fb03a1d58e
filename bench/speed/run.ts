// Reproduces the figures in docs/performance.md. All load goes to loopback.

import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/model/text.ts";
import { EXIT, runParts } from "../run-parts.ts";
import { measureCli } from "./cli.ts";
import { measureCrawl } from "./crawl.ts";
import { measureGuard } from "./guard.ts";
import { measureHostile } from "./hostile.ts";
import { measureLookup, measureScale } from "./lookup.ts";
import { measureNoRegistry } from "./no-registry.ts";
import { measurePeers } from "./peers.ts";
import { measureRules } from "./rules.ts";
import { measureScan } from "./scan.ts";
import type { Setup } from "./setup.ts";

const USAGE = `Usage: npm run bench -- [lookup] [scale] [cli] [no-registry] [guard] [rules] [scan] [peers] [hostile] [crawl] [options]

Runs the parts that are named, or all. Each figure is a ratio to a baseline of the same run.
The peers part needs Linux, bwrap and git.

Options:
  --large          Also 360,000 records (scale; 6 GB of disk) and a crawl of 10,000
  --rounds <n>     How many times each side is measured (5)
  --node <path>    Run the CLI on this Node too
  --cache <dir>    Keep the synthetic databases and the downloaded packages here

Exit codes: 0 every bar was met; 1 one was missed; 2 usage; 3 a part did not run, in whole or part.`;

const PARTS = new Map([
  ["lookup", measureLookup],
  ["scale", measureScale],
  ["cli", measureCli],
  ["no-registry", measureNoRegistry],
  ["guard", measureGuard],
  ["rules", measureRules],
  ["scan", measureScan],
  ["peers", measurePeers],
  ["hostile", measureHostile],
  ["crawl", measureCrawl],
]);

process.exitCode = await main();

async function main(): Promise<number> {
  const request = readArguments();
  if (!request) return EXIT.usage;
  const { names, cache, ...options } = request;
  console.log("Records are synthetic. Each line: the median ratio, both sides' medians, and the rounds' range.");
  if (!options.large) console.log("The runs of 360,000 records and 10,000 scans need --large.");
  return runParts(PARTS, names, (scratch): Setup => {
    const kept = cache ? resolve(process.env.INIT_CWD ?? "", cache) : join(scratch, "cache");
    mkdirSync(kept, { recursive: true });
    return { ...options, cache: kept, scratch };
  });
}

function readArguments(): (Omit<Setup, "cache" | "scratch"> & { names: string[]; cache?: string }) | undefined {
  const text = { type: "string" } as const;
  try {
    const options = { large: { type: "boolean" }, rounds: text, node: text, cache: text } as const;
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const { large = false, rounds = "5", node, cache } = values;
    const unknown = positionals.find((name) => !PARTS.has(name));
    if (unknown) throw new Error(`There is no part named ${unknown}.`);
    if (!/^[1-9]\d?$/.test(rounds)) throw new Error("--rounds takes a number from 1 to 99.");
    const names = positionals.length > 0 ? positionals : [...PARTS.keys()].filter((name) => large || name !== "scale");
    return { names, large, rounds: Number(rounds), nodes: [process.execPath, ...(node ? [node] : [])], cache };
  } catch (error) {
    console.error(`${messageOf(error)}\n\n${USAGE}`);
    return undefined;
  }
}
