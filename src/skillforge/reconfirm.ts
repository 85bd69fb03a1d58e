import { existsSync } from "node:fs";
import { splitId } from "../model/identifier.ts";
import type { Report } from "../model/report.ts";
import { blockersOf } from "../rules/fitness/concerns.ts";
import { readAgain, withoutGithubIfPackage } from "./evaluate/reading.ts";
import { imageOf } from "./evaluate/start-method.ts";
import type { Forge } from "./forge.ts";
import { Refusal } from "./refusal.ts";
import type { Pending } from "./store/records.ts";
import { reviewedReport } from "./store/reviewed-report.ts";

/** Reads the source again, here, and gives that report. A commit cannot change, and a folder that is gone leaves the copy to stand for it. */
export async function reconfirmed(forge: Forge, candidate: Pending): Promise<Report | undefined> {
  const { id, version, digest, folder, reviewed, start } = candidate;
  if (reviewed !== undefined && reviewed !== fingerprintOf(candidate)) {
    throw new Refusal("changed", "Another version has been queued since it was reviewed. Review it again.");
  }
  if (folder && existsSync(folder) && (await forge.readFolder(folder)).digest !== digest) {
    throw changedRefusal(`${folder} has changed since it was evaluated.`);
  }
  if (folder || start.kind === "none" || splitId(id).source === "github") return undefined;
  // Without the cache, the bytes are downloaded and hashed again.
  const evidenceCache = { get: () => undefined, set: () => undefined };
  const reading = await readAgain(
    { ...withoutGithubIfPackage(forge, { id, version }), evidenceCache },
    candidate,
    version,
  );
  if (reading.status === "absent" || !reading.manifest) {
    const why = reading.status === "absent" ? reading.message : "Its upstream is off.";
    throw new Refusal("changed", `The version that was reviewed could not be confirmed. ${why}`);
  }
  const { report } = reading;
  const blockers = blockersOf(report);
  if (blockers.length > 0) throw new Refusal("blocked", `It is now blocked. ${blockers.join(" ")}`);
  if (report.digest !== digest)
    throw changedRefusal(
      start.kind === "endpoint"
        ? "Its tools have changed."
        : `Version ${version} no longer has the digest that was reviewed.`,
    );
  // A registry's record may have stood in for the scan, and must not have hidden what this one finds.
  const seen = reviewedReport(forge.store.pendingFolder(candidate.name)) ?? report;
  if (faultsOf(report).some((fault) => !faultsOf(seen).includes(fault)))
    throw changedRefusal("It has findings or install scripts that it did not have when it was evaluated.");
  // A wrapper gains tools when the dependency that holds them has a release.
  if (report.flaggedToolNames.every((tool) => candidate.flagged_tools.includes(tool))) return report;
  throw changedRefusal("It now has flagged tools that it did not have when it was evaluated.");
}

function faultsOf({ findings, code }: Report): string[] {
  return [...findings.map(({ rule }) => rule), ...(code?.installScripts ?? [])];
}

/** An image's digest is that of its source, so the same one can be queued again with another image to run. */
export function fingerprintOf({ digest, start }: Pending): string {
  return [digest, imageOf(start)].filter(Boolean).join(" ");
}

export function changedRefusal(what: string): Refusal {
  return new Refusal("changed", `${what} Only what was reviewed is installed: add it again, and review that.`);
}
