import * as z from "zod/mini";
import type { Files } from "../../clients/files.ts";
import type { PlacedLaunch } from "../../clients/read-launch.ts";
import { unknownResult } from "../../model/no-record.ts";
import { briefReport, Report } from "../../model/report.ts";
import { EXTRACTOR_VERSION, RULES_VERSION } from "../../model/versions.ts";
import { withDoubt } from "../../rules/launch-caveats.ts";
import { foundResult } from "../../rules/verdict.ts";
import type { Checked, CheckOptions } from "../check/checked.ts";
import { problemOf } from "../report-error.ts";
import type { Item } from "../stack/item.ts";
import { scanCache } from "../state/scan-cache.ts";
import { type Code, digestOf } from "./code.ts";
import { InstalledPackages } from "./dependencies.ts";
import { Disk } from "./disk.ts";
import { Locator } from "./locate.ts";

const NOT_FOUND = "It is a local program or script whose code was not found on this disk.";
const COMPILED = "It is a compiled program, or in a language that is not read.";

type Outcome = Required<Pick<Item, "checked" | "code">>;

/** `opened` has the digest of each installed package that the reading went on into. */
const readings = scanCache(
  z.object({
    key: z.string(),
    opened: z.array(z.tuple([z.string(), z.string()])),
    report: z.optional(Report),
    absence: z.optional(z.string()),
  }),
);

/** Reads the servers whose code is on this disk. Nothing is run, and nothing about them is sent. */
export async function checkLocalCode(items: Item[], files: Files, { progress, allTools }: CheckOptions): Promise<void> {
  const disk = new Disk(files);
  const done = new Map<string, Outcome>();
  for (const item of items) {
    const launch = item.server?.launch;
    if (!launch) continue;
    const plugin = item.server?.table.plugin?.root;
    const key = JSON.stringify([launch.innermost, launch.folders, launch.facts.project, plugin]);
    progress?.show(`reading the code of ${item.name}`);
    const { checked, code } = done.get(key) ?? (await checkLaunch(launch, plugin, disk));
    done.set(key, { checked, code });
    const doubt = launch.facts.replaced ? "replaced" : launch.facts.runsOtherCommands ? "sideCode" : undefined;
    const answer = checked.status === "found" ? withDoubt(checked, doubt) : checked;
    item.checked = answer.status === "found" && !allTools ? { ...answer, report: briefReport(answer.report) } : answer;
    item.code = code;
  }
  progress?.clear();
}

async function checkLaunch(launch: PlacedLaunch, plugin: string | undefined, disk: Disk): Promise<Outcome> {
  try {
    const code = findCode(launch, plugin, disk);
    if (!code) return { checked: unknownResult("local", "not-readable", NOT_FOUND), code: { isMissing: true } };
    if (code.texts.size === 0) return { checked: unknownResult("local", "not-readable", COMPILED), code: {} };
    const digest = digestOf(code.texts);
    return { checked: await readCached(code, digest, disk), code: { digest } };
  } catch (error) {
    return { checked: { status: "failed", error: problemOf(error) }, code: {} };
  }
}

function findCode(
  { innermost: { words, env }, folders, facts }: PlacedLaunch,
  plugin: string | undefined,
  disk: Disk,
): Code | undefined {
  const found = (folders.length > 0 ? folders : [undefined]).flatMap(
    (folder) => new Locator(disk).start(words, { folder, env, plugin }, facts.project) ?? [],
  );
  const [first] = found;
  if (!first || found.length === 1 || new Set(found.map(({ texts }) => digestOf(texts))).size === 1) return first;
  return {
    ...first,
    gaps: [...first.gaps, "Its path is relative, and leads to other code from another folder that it may start in."],
  };
}

async function readCached(code: Code, digest: string, disk: Disk): Promise<Checked> {
  const now = new Date().toISOString();
  const name = JSON.stringify([code.name, code.packageFolders ?? digest]);
  const key = JSON.stringify([digest, code.gaps, RULES_VERSION, EXTRACTOR_VERSION]);
  const packages = new InstalledPackages(code.packageFolders ?? [], disk);
  let reading = readings.read(name);
  if (reading?.key !== key || reading.opened.some(([each, held]) => packages.digestOf(each) !== held)) {
    // The scanner is most of the bundle, and is loaded only for code that is new or changed.
    const { readCode } = await import("./read-code.ts");
    const read = await readCode(code, digest, packages, now);
    reading = { key, opened: packages.asked.map((each) => [each, packages.digestOf(each)]), ...read };
    readings.write(name, reading);
  }
  const { report, absence = "" } = reading;
  return report ? foundResult({ ...report, checkedAt: now }, "local") : unknownResult("local", "not-a-server", absence);
}
