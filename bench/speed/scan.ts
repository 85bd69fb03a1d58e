import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod/mini";
import { messageOf } from "../../src/model/text.ts";
import surfaces from "../accuracy/data/surfaces.json" with { type: "json" };
import type { Measurement } from "../run-parts.ts";
import { recordScan } from "./recording.ts";
import { amountOf, ratioOf } from "./rounds.ts";
import type { Setup } from "./setup.ts";

const HEAP_MB = 96;

const Times = z.object({ scan: z.array(z.number()), tokenise: z.array(z.number()) });

/** The npm packages of the accuracy corpus, each in a process whose heap is capped. They are downloaded once. */
export async function measureScan({ rounds, cache }: Setup): Promise<Measurement> {
  const packages = surfaces.filter(({ id }) => id.startsWith("npm:"));
  const measured: (z.infer<typeof Times> & { id: string })[] = [];
  const [misses, notRun]: [string[], string[]] = [[], []];
  for (const { id, version = null } of packages) {
    try {
      const recording = await recordScan({ id, version }, cache);
      const times = await timeUnderCap(recording, rounds);
      if (times) measured.push({ id, ...times });
      else misses.push(`${id} ran out of heap`);
    } catch (error) {
      notRun.push(`${id}: ${messageOf(error)}`);
    }
  }
  const total = (side: "scan" | "tokenise"): number[] =>
    Array.from({ length: rounds }, (_, round) => measured.reduce((sum, times) => sum + (times[side][round] ?? 0), 0));
  const ratio = ({ scan, tokenise }: z.infer<typeof Times>): number => ratioOf("", scan, tokenise).value;
  const middle = measured.toSorted((one, other) => ratio(one) - ratio(other))[measured.length >> 1];
  const figures = [
    ratioOf("scan / unpack and tokenise, median package", middle?.scan, middle?.tokenise, "ms", { atMost: 6 }),
    ratioOf("scan / unpack and tokenise, all packages", total("scan"), total("tokenise"), "ms"),
    amountOf(`over a ${HEAP_MB} MB heap`, misses.length, `of ${packages.length} packages`, { atMost: 0 }),
    ...measured.map(({ id, scan, tokenise }) =>
      ratioOf(`  ${id.split("/").at(-1)} (${id.split(/[@/]/)[1]})`, scan, tokenise, "ms"),
    ),
  ];
  return { figures, misses, notRun };
}

/** Undefined when the heap ran out. */
async function timeUnderCap(recording: string, rounds: number): Promise<z.infer<typeof Times> | undefined> {
  const args = [
    `--max-old-space-size=${HEAP_MB}`,
    join(import.meta.dirname, "scan-package.ts"),
    recording,
    `${rounds}`,
  ];
  try {
    return Times.parse(JSON.parse((await promisify(execFile)(process.execPath, args)).stdout));
  } catch (error) {
    if (messageOf(error).includes("heap out of memory")) return undefined;
    throw error;
  }
}
