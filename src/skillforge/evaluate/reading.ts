import { dirname, join } from "node:path";
import type { Manifest } from "../../model/content.ts";
import type { Evidence } from "../../model/evidence.ts";
import { formatTarget, splitId, type Target } from "../../model/identifier.ts";
import type { Report } from "../../model/report.ts";
import type { FitnessFacts } from "../../rules/fitness/facts.ts";
import { judge } from "../../rules/judge.ts";
import type { Absent, ScanContext, ScanOutcome } from "../../scan/outcome.ts";
import { scan } from "../../scan/scan.ts";
import { scanUrl } from "../../scan/scanners/remote.ts";
import type { Forge } from "../forge.ts";
import { Refusal } from "../refusal.ts";
import type { Candidate } from "../store/records.ts";
import { answeringAddress } from "./endpoint.ts";

/** A report, with what the scores and the launch line need beyond it. */
export interface Reading {
  status: "read";
  report: Report;
  /** Undefined when only a registry has read it, because its upstream is off on this machine. */
  manifest?: Manifest;
  files?: FitnessFacts["files"];
  folder?: string;
  /** Where an endpoint answered. */
  address?: string;
  /** Only a registry has read it. Approval reads the same bytes here. */
  isFromRecord?: boolean;
  /** The digest by which the user named an image. */
  imageDigest?: string;
}

/** A registry's record in place of a download. Undefined when it is from before records said how a server starts. */
export function readingOfRecord(record: Report): Reading | undefined {
  return record.packaging && { status: "read", report: record, manifest: record.packaging, isFromRecord: true };
}

/**
 * Scans here. A registry's record of the very same bytes adds what it knows of their
 * origin and history, which spares the GitHub requests.
 */
export async function readTarget(forge: Forge, target: Target): Promise<Reading | Absent> {
  return readBeside(forge, target, await forge.registry?.lookup(target));
}

export async function readBeside(forge: Forge, target: Target, record: Report | undefined): Promise<Reading | Absent> {
  if (await forge.registry?.isInternal(target.id)) return internalReading(target, record);
  let outcome = await scanTarget(record ? withoutGithubIfPackage(forge, target) : forge, target);
  if (outcome.status === "absent") {
    return record && outcome.reason === "upstream-off"
      ? { status: "read", report: record, isFromRecord: true }
      : outcome;
  }
  if (record && record.digest !== outcome.evidence.digest && isPackage(target))
    outcome = await scanTarget(forge, target);
  if (outcome.status === "absent") return outcome;
  const { source, name } = splitId(target.id);
  const address = source === "remote" ? await answeringAddress(forge, `https://${name}`) : undefined;
  const own = { ...readingOf(forge, outcome.evidence, record), address };
  const isSame = record?.id === own.report.id && record.digest === own.report.digest;
  return isSame ? { ...own, report: withOrigin(own.report, record) } : own;
}

/** The record is all there is to go by: a download would tell a public index the name, and fetch a stranger's namesake. */
function internalReading(target: Target, record: Report | undefined): Reading {
  const reading = record && isPackage(target) && readingOfRecord(record);
  if (reading) return reading;
  const remedy = "Give its folder instead, or add its entry and run policylayer protect.";
  throw new Refusal(
    "cannot-install",
    `${formatTarget(target)} is internal, and no record says how it starts. ${remedy}`,
  );
}

/** Tools and findings stay those of the scan here, and the record can clear nothing that it found. */
function withOrigin(own: Report, record: Report): Report {
  const { identity, lifecycle, advisories, notChecked = [] } = own;
  return {
    ...own,
    identity: identity.confidence === "mismatch" ? identity : record.identity,
    lifecycle: lifecycle === "active" || record.lifecycle === "malware" ? record.lifecycle : lifecycle,
    advisories: advisories.checked || advisories.items.length > 0 ? advisories : record.advisories,
    repository: own.repository ?? record.repository,
    notChecked: (record.notChecked ?? []).filter(({ check }) => notChecked.some((gap) => gap.check === check)),
    needs: record.needs ?? own.needs,
    stale: record.stale,
  };
}

export async function readEndpoint(forge: Forge, typed: string): Promise<Reading | Absent> {
  const address = (await answeringAddress(forge, typed)) ?? typed;
  const outcome = await scanUrl(address, scanContext(forge, new URL(address).host));
  return outcome.status === "absent" ? outcome : { ...readingOf(forge, outcome.evidence), address };
}

/** Reads a candidate's source again: one version of it, or with null the newest. */
export function readAgain(
  forge: Forge,
  { id, folder, start }: Candidate,
  version: string | null,
): Promise<Reading | Absent> {
  if (start.kind === "endpoint") return readEndpoint(forge, start.url);
  return folder ? readFolder(forge, folder) : readTarget(forge, { id, version });
}

/** Null for a folder, an endpoint or an image without a tag, of which only the newest can be read. */
export function pinOf({ id, version, digest, folder }: Candidate): string | null {
  if (folder) return null;
  return id.startsWith("github:") ? digest.replace(/^git-/, "") : version;
}

export async function readFolder(forge: Forge, folder: string): Promise<Reading | Absent> {
  const outcome = await forge.scanFolder(folder, scanContext(forge, folder));
  const { tree } = await forge.readFolder(folder);
  if (outcome.status === "absent") {
    const skills = tree.paths.filter((path) => /\/skill\.md$/i.test(path));
    return { ...outcome, members: skills.map((path) => join(folder, dirname(path))) };
  }
  const { signsOfCare } = await import("../../scan/repository/repository-facts.ts");
  return { ...readingOf(forge, outcome.evidence), files: signsOfCare(tree.paths, ""), folder };
}

/** The package that a repository's server is published as, if there is one that names the repository back. */
export async function readPublished(forge: Forge, { report, manifest }: Reading): Promise<Reading | undefined> {
  const { repository } = report;
  if (report.kind !== "server" || splitId(report.id).source !== "github" || !repository) return undefined;
  for (const target of (manifest?.publishedAs ?? [])
    .map((id) => ({ id, version: null }))
    .filter(isPackage)
    .slice(0, 2)) {
    const outcome = await scanTarget(withoutGithubIfPackage(forge, target), target);
    if (outcome.status === "absent") continue;
    const { content, origin, notChecked } = outcome.evidence;
    if (content.manifest.repository !== report.id && content.manifest.repository !== repository.id) continue;
    // The repository has just been read, and need not be paid for twice.
    const unchecked = notChecked.filter(({ check }) => check !== "repository");
    const evidence = { ...outcome.evidence, origin: { ...origin, repository }, notChecked: unchecked };
    return readingOf(forge, evidence, await forge.registry?.lookup(target));
  }
  return undefined;
}

/** A package can be read without GitHub, whose requests are scarce. */
export function withoutGithubIfPackage(forge: Forge, target: Target): Forge {
  return isPackage(target) ? { ...forge, upstreams: { ...forge.upstreams, github: undefined } } : forge;
}

export function scanContext(forge: Forge, label: string): ScanContext {
  const onProgress = (step: string): void => forge.progress(`${label}: ${step}`);
  return { upstreams: forge.upstreams, now: forge.now().toISOString(), wantsActivity: true, onProgress };
}

async function scanTarget(forge: Forge, target: Target): Promise<ScanOutcome> {
  const context = scanContext(forge, formatTarget(target));
  context.onProgress?.("looking it up");
  const outcome = await scan(target, { ...context, known: forge.evidenceCache.get(target) });
  if (outcome.status === "scanned") forge.evidenceCache.set(target, outcome.evidence);
  return outcome;
}

function readingOf(forge: Forge, evidence: Evidence, record?: Report): Reading {
  const report = judge(evidence, { checkedAt: forge.now().toISOString(), changes: record?.changes });
  return { status: "read", report, manifest: evidence.content.manifest };
}

export function isPackage({ id }: Target): boolean {
  return /^(?:npm|pypi):/.test(id);
}
