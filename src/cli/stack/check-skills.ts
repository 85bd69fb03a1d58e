import { basename } from "node:path";
import type { Archive } from "../../extract/archive/read-archive.ts";
import { asObject } from "../../model/json.ts";
import { briefReport } from "../../model/report.ts";
import type { Result } from "../../model/result.ts";
import { plainText } from "../../model/text.ts";
import { foundResult } from "../../rules/verdict.ts";
import { isAbsent } from "../../scan/outcome.ts";
import type { Checked, CheckOptions } from "../check/checked.ts";
import { readSkillOnDisk } from "../check/disk/read-skill.ts";
import { skillPath } from "../check/disk/skill-path.ts";
import { problemOf } from "../report-error.ts";
import { cachedReport, cacheReport } from "../state/report-cache.ts";
import type { Item } from "./item.ts";

/** Skills are read from disk with every upstream off, so that nothing about them leaves the machine. */
export async function checkSkills(skills: Item[], { progress, allTools }: CheckOptions): Promise<void> {
  for (const [index, skill] of skills.entries()) {
    progress?.show(`[${index + 1}/${skills.length}] reading the skill ${skill.name}`);
    const checked = await checkSkill(skill).catch(failure);
    skill.checked =
      checked.status === "found" && !allTools ? { ...checked, report: briefReport(checked.report) } : checked;
  }
  progress?.clear();
}

async function checkSkill({ name, file }: Item): Promise<Result> {
  const now = new Date().toISOString();
  const folder = await readSkillOnDisk(skillPath(file));
  // Links and other skipped files may not be in the digest, so they are part of the key.
  const inputs = [folder.digest, folder.tree.skipped];
  const known = cachedReport(file, inputs, now);
  if (known) return foundResult(known, "local");
  const result = await scanSkill(`local:${plainText(name, 100)}`, file, folder, now);
  if (result.status === "found") cacheReport(file, inputs, result.report);
  return result;
}

/** The scanner is most of the bundle, and is loaded only for a skill that is new or changed. */
async function scanSkill(id: string, file: string, { tree, digest }: Archive, now: string): Promise<Result> {
  const { readContent } = await import("../../scan/content/read-content.ts");
  const { skillContent } = await import("../../extract/skill/content.ts");
  const { localEvidence } = await import("../../scan/scanners/local.ts");
  const { resultOfOutcome } = await import("../check/lookups/scan-result.ts");
  const isSingleFile = skillPath(file) === file;
  const content = isSingleFile
    ? await skillContent(tree, [basename(file)])
    : await readContent(tree, { upstreams: {}, now });
  if (isAbsent(content)) return resultOfOutcome(content, now);
  return resultOfOutcome({ status: "scanned", current: true, evidence: localEvidence(id, digest, content, now) }, now);
}

function failure(error: unknown): Checked {
  const { code, syscall } = asObject(error);
  const unreadable = { code: "unreadable", message: `Its folder could not be read (${code}).` };
  return { status: "failed", error: syscall ? unreadable : problemOf(error) };
}
