import type { Content } from "../../model/content.ts";
import type { EarlierRelease } from "../../model/evidence.ts";
import type { Origin, Provenance, Release, Repository } from "../../model/origin.ts";
import type { Lifecycle } from "../../model/scales.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { newerVersion } from "../../sources/versions.ts";
import { checkAdvisories, reportsMalware } from "../advisories/advisories.ts";
import { listingsOf } from "../listings.ts";
import type { Absent, ScanOutcome } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import { unreadContent } from "../releases/withdrawn.ts";
import type { ScanJob } from "../scan-job.ts";

/** One version of an npm or PyPI package, as its own registry describes it. */
export interface PackageVersion {
  release: Release;
  digest: string;
  lifecycle: Lifecycle;
  /** The release that an unpinned install gets. */
  latest: string | null;
  content: Content | Absent;
}

/** Asks the other upstreams about a package, and concludes its scan. `earlier` is asked only of the current version. */
export async function concludePackage(
  job: ScanJob,
  { release, digest, lifecycle, latest, content: read }: PackageVersion,
  earlier: () => Promise<EarlierRelease[]>,
): Promise<ScanOutcome> {
  const content = isAbsent(read) ? unreadContent("server", read.message) : read;
  job.context.onProgress?.("checking where it comes from");
  const [advisories, repository, listings] = await Promise.all([
    checkAdvisories(job, release.version, content),
    repositoryOf(job, content.manifest.repository ?? release.provenance.repository),
    listingsOf(job, content.manifest),
  ]);
  const malware = reportsMalware(advisories, job.target.id);
  // Malware that only poses as a server still gets a record.
  if (isAbsent(read) && !malware) return { ...read, interrupted: job.interrupted || undefined };
  const origin: Origin = { lifecycle: malware ? "malware" : lifecycle, release, repository, listings, advisories };
  const current = release.version === latest;
  const findings = { version: release.version, digest, content, origin, earlier: current ? await earlier() : [] };
  const outcome = await job.conclude(findings, current);
  return outcome.status === "scanned"
    ? { ...outcome, newerVersion: newerVersion(job.target.id, release.version, latest) }
    : outcome;
}

/** An attestation never changes once it is there, so a verified one is not fetched again. */
export async function provenanceOf(
  job: ScanJob,
  name: "npm" | "pypi",
  digest: string,
  fetch: (upstream: Upstream) => Promise<Provenance>,
): Promise<Provenance> {
  const { known } = job.context;
  const before = known?.digest === digest ? known.origin.release?.provenance : undefined;
  if (before?.verified) return before;
  const found = await job.attempt("provenance", name, fetch);
  if (found?.status === "unchecked" && found.reason) job.skip("provenance", found.reason);
  // Taking a forged attestation away does not clear the bytes that it came with.
  if (before?.status === "forged" && !found?.verified) return before;
  return found ?? before ?? { status: "unchecked" };
}

/** The repository that a package names. Null if it is missing or private; what was known if GitHub cannot be asked. */
async function repositoryOf(job: ScanJob, id: string | undefined): Promise<Repository | null> {
  if (!id) return null;
  const repository = await job.attempt("repository", "github", async (github) => {
    // Octokit is slow to load, and of no use while GitHub is off.
    const { namedRepository } = await import("../repository/repository-facts.ts");
    return namedRepository(job, github, id);
  });
  if (repository !== undefined) return repository;
  const { known } = job.context;
  const namedBefore = known?.content.manifest.repository ?? known?.origin.release?.provenance.repository;
  return namedBefore === id ? (known?.origin.repository ?? null) : null;
}
