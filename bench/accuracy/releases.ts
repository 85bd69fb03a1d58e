import * as z from "zod/mini";
import type { Report } from "../../src/model/report.ts";
import { isHighOrWorse } from "../../src/model/scales.ts";
import { compareReports, type ReportChange } from "../../src/rules/changes/compare-reports.ts";
import { isFollowed } from "../../src/rules/changes/effect-changes.ts";
import { isNewDestination } from "../../src/rules/changes/rules.ts";
import { shareOf } from "../figure.ts";
import type { Measurement } from "../run-parts.ts";
import { treeAt } from "./clones.ts";
import { inspect } from "./inspect.ts";
import { measureEach, readData, type Setup } from "./part.ts";

/** Consecutive releases of an honest server, oldest first. */
const Server = z.object({ repo: z.string(), tags: z.array(z.string()) });
type Server = z.infer<typeof Server>;

interface Pair {
  label: string;
  changes: ReportChange[];
  /** Some tool's code was followed in both, so that an effect could be gained. */
  isComparable: boolean;
}

/** Counts the releases of honest servers that raise an alarm. */
export async function measureReleases(setup: Setup): Promise<Measurement> {
  const servers = z.array(Server).parse(readData(setup.releases, "releases.json"));
  const byRepo = new Map(servers.map((server) => [server.repo, server]));
  const { rows, notRun } = await measureEach(byRepo, (server) => pairsOf(server, setup));
  const pairs = rows.flat();
  const comparable = pairs.filter(({ isComparable }) => isComparable);
  const figures = [
    shareOf("pairs whose code was followed", pairs, ({ isComparable }) => isComparable),
    shareOf("of those, with a new destination", comparable, ({ changes }) => changes.some(isNewDestination), {
      atMost: 0.02,
    }),
    shareOf("pairs with any High change", pairs, ({ changes }) => changes.some(isHigh), { atMost: 0.02 }),
    shareOf("pairs that add a flagged tool", pairs, ({ changes }) => changes.some(({ flagged }) => flagged)),
  ];
  const misses = pairs.flatMap(({ label, changes }) =>
    changes
      .filter(isHigh)
      .slice(0, 1)
      .map(({ detail }) => `${label}: ${detail}`),
  );
  return { figures, misses, notRun };
}

function isHigh({ severity }: ReportChange): boolean {
  return isHighOrWorse(severity);
}

async function pairsOf({ repo, tags }: Server, setup: Setup): Promise<Pair[]> {
  const pairs: Pair[] = [];
  let before: Report | undefined;
  for (const tag of tags) {
    const after = (await inspect(treeAt(repo, tag, setup), setup.scratch))?.report;
    if (!after) throw new Error(`${tag} gave no report`);
    if (before) {
      const isComparable = [before, after].every(({ tools }) => tools.some(isFollowed));
      pairs.push({ label: `${repo} ${tag}`, changes: compareReports(before, after).changes, isComparable });
    }
    before = after;
  }
  return pairs;
}
