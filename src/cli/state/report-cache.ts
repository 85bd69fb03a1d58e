import { createHash } from "node:crypto";
import * as z from "zod/mini";
import { Report } from "../../model/report.ts";
import { EXTRACTOR_VERSION, RULES_VERSION } from "../../model/versions.ts";
import { scanCache } from "./scan-cache.ts";

const reports = scanCache(z.object({ key: z.string(), report: Report }));

/** The report that was kept under this name, if it was made from these very inputs by today's readers and rules. */
export function cachedReport(name: string, inputs: unknown, checkedAt: string): Report | undefined {
  const known = reports.read(name);
  return known?.key === keyOf(inputs) ? { ...known.report, checkedAt } : undefined;
}

export function cacheReport(name: string, inputs: unknown, report: Report): void {
  reports.write(name, { key: keyOf(inputs), report });
}

function keyOf(inputs: unknown): string {
  return createHash("sha256")
    .update(JSON.stringify([inputs, RULES_VERSION, EXTRACTOR_VERSION]))
    .digest("hex");
}
