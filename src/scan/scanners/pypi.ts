import type { Content } from "../../model/content.ts";
import type { EarlierRelease } from "../../model/evidence.ts";
import { splitId } from "../../model/identifier.ts";
import type { Release } from "../../model/origin.ts";
import type { Lifecycle } from "../../model/scales.ts";
import { counted, plainText } from "../../model/text.ts";
import { chooseFile, isWheel } from "../../sources/pypi/files.ts";
import { fetchPypiProvenance } from "../../sources/pypi/provenance.ts";
import {
  fetchProject,
  fetchRelease,
  type PypiProject,
  type PypiRelease,
  type PypiVersion,
  type ReleaseFile,
} from "../../sources/pypi/pypi.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { bestPythonVersion, isRange, precedesPython } from "../../sources/versions.ts";
import type { Absent, ScanContext, Scanner, ScanOutcome } from "../outcome.ts";
import { concludePackage, provenanceOf } from "../packages/package-origin.ts";
import { digestOfFile, fileOfVersion, openPypiFile } from "../packages/pypi-files.ts";
import { earlierReleases, type Predecessor, rememberedReleases } from "../releases/earlier-releases.ts";
import { gonePackage } from "../releases/withdrawn.ts";
import { absent, ScanJob, upstreamOff } from "../scan-job.ts";

const NO_FILE = absent("not-readable", "That release has neither a wheel nor an sdist.");

export const scanPypi: Scanner = async (target, context) => {
  const { pypi } = context.upstreams;
  if (!pypi) return upstreamOff("pypi");
  const job = new ScanJob(target, context);
  const { name } = splitId(target.id);
  const latest = await fetchRelease(pypi, name, null, job.cache);
  const found = latest && target.version ? await wantedRelease(job, pypi, target.version) : latest;
  if (!latest) return missingProject(job, pypi, name);
  if (!found) return gonePackage(job, absent("no-such-version", "PyPI has no such version of that project."));

  const file = chooseFile(
    found.urls,
    found.urls.find((each) => digestOfFile(each) === context.known?.digest),
  );
  if (!file) return NO_FILE;
  const unread = found.urls.filter((each) => isWheel(each) && each !== file).length;
  if (unread > 0)
    job.skip("other wheels", `this release has ${counted(unread, "wheel")} besides the file that was read`);
  const digest = digestOfFile(file);
  const { version } = found.info;
  const content = (await job.knownContent(digest)) ?? (await readFile(pypi, version, file, context));
  const [project, provenance] = await Promise.all([
    job.attempt("project status", "pypi", () => fetchProject(pypi, name, job.cache)),
    provenanceOf(job, "pypi", digest, () => fetchPypiProvenance(pypi, name, version, file)),
  ]);
  // PyPI does not say who uploaded a release, only who can today.
  const maintainers = maintainersOf(found);
  const release = { version, publishedAt: file.upload_time_iso_8601 ?? null, publisher: null, maintainers, provenance };
  const lifecycle = lifecycleOf(found, project, context);
  return concludePackage(job, { release, digest, lifecycle, latest: latest.info.version, content }, () =>
    earlierOf(job, pypi, release, project),
  );
};

/** A range comes to the highest release in it that is not yanked. */
async function wantedRelease({ target, cache }: ScanJob, pypi: Upstream, wanted: string): Promise<PypiRelease | null> {
  const { name } = splitId(target.id);
  if (!isRange("pypi", wanted)) return fetchRelease(pypi, name, wanted, cache);
  const versions = (await fetchProject(pypi, name, cache))?.versions ?? [];
  const best = bestPythonVersion(
    versions.flatMap(({ version, yanked }) => (yanked ? [] : version)),
    wanted,
  );
  return best === null ? null : fetchRelease(pypi, name, best, cache);
}

/** The JSON API answers 404 for a quarantined project too. Quarantine is a suspicion of malware, not yet a finding. */
async function missingProject(job: ScanJob, pypi: Upstream, name: string): Promise<ScanOutcome> {
  const quarantined = (await fetchProject(pypi, name, job.cache))?.status === "quarantined";
  const message = quarantined ? "PyPI has quarantined it as suspected malware." : "PyPI has no project of that name.";
  return gonePackage(job, absent("not-found", message), quarantined);
}

async function readFile(
  pypi: Upstream,
  version: string,
  file: ReleaseFile,
  context: ScanContext,
): Promise<Content | Absent> {
  context.onProgress?.(`downloading ${plainText(version, 40)}`);
  const { readContent } = await import("../content/read-content.ts");
  return readContent(await openPypiFile(pypi, file), context);
}

function maintainersOf({ ownership }: PypiRelease): string[] {
  const organisation = ownership?.organization ? [`org:${ownership.organization}`] : [];
  return [...new Set([...organisation, ...(ownership?.roles ?? []).map(({ user }) => user)])];
}

/** `project` is undefined when the index could not be read, which must not bring an archived project back to life. */
function lifecycleOf(
  { info }: PypiRelease,
  project: PypiProject | null | undefined,
  { known }: ScanContext,
): Lifecycle {
  const status = project === undefined && known?.version === info.version ? known.origin.lifecycle : project?.status;
  if (status === "quarantined") return "removed";
  if (status === "archived") return "archived";
  return info.yanked || status === "deprecated" ? "deprecated" : "active";
}

async function earlierOf(
  job: ScanJob,
  pypi: Upstream,
  current: Release,
  project: PypiProject | null | undefined,
): Promise<EarlierRelease[]> {
  if (!project) return rememberedReleases(job, current);
  const before = project.versions.filter(({ version }) => precedesPython(version, current.version));
  return earlierReleases(
    job,
    current,
    before.map((each) => predecessorOf(job, pypi, each)),
  );
}

function predecessorOf({ target, context }: ScanJob, pypi: Upstream, listed: PypiVersion): Predecessor {
  const { name } = splitId(target.id);
  const { version, publishedAt, attested } = listed;
  const fileOf = (): Promise<ReleaseFile | undefined> => fileOfVersion(pypi, name, version);
  const provenance = { status: attested ? "unchecked" : "absent" } as const;
  return {
    release: { version, publishedAt, publisher: null, maintainers: [], provenance },
    read: () => fileOf().then((file) => (file ? readFile(pypi, version, file, context) : NO_FILE)),
    prove: () => fileOf().then((file) => (file ? fetchPypiProvenance(pypi, name, version, file) : provenance)),
  };
}
