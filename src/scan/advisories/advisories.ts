import type { Dependency } from "../../model/code-facts.ts";
import type { Content } from "../../model/content.ts";
import { splitId } from "../../model/identifier.ts";
import type { Advisories, Advisory } from "../../model/origin.ts";
import { queryAdvisoryIds } from "../../sources/osv/osv.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { lowestVersion, pinnedVersion } from "../../sources/versions.ts";
import { mapLimited } from "../map-limited.ts";
import { dependencyId, installedVersion, sourceOf } from "../packages/resolve-dependency.ts";
import type { ScanJob } from "../scan-job.ts";
import { askOnce } from "../shared-answers.ts";
import { readAdvisories, type Subject } from "./advisory-records.ts";

/** The names under which `checkAdvisories` notes what it could not do. */
export const ADVISORY_CHECKS = ["advisories", "dependency advisories", "dependency versions"];

const MOST_RESOLVED = 25;
const OTHER_ECOSYSTEMS = /\.(?:go|rs|cs|java|kt)$/;

/**
 * The advisories for the scanned package, at a version or for any, and for the direct dependencies in its content.
 * If OSV cannot be asked, those that were known stay.
 */
export async function checkAdvisories(job: ScanJob, version: string | null, content?: Content): Promise<Advisories> {
  const own = ownSubjects(job.target.id, version);
  const dependencies = content?.code?.dependencies ?? [];
  const partly = content?.tools.some(({ location }) => OTHER_ECOSYSTEMS.test(location?.file ?? ""));
  const items = await job.attempt("advisories", "osv", async (osv) => {
    const subjects = [...own, ...(await dependencySubjects(job, osv, dependencies))];
    const found = await readAdvisories(job, osv, subjects);
    return job.interrupted ? withUnresolved(found, subjects, knownAdvisories(job, version)) : found;
  });
  if (!items) return { checked: false, items: knownAdvisories(job, version) };
  if (partly) job.skip("dependency advisories", "only npm and PyPI dependencies are looked up");
  return { checked: !partly || own.length + dependencies.length > 0, items };
}

/** Whether the artefact itself, rather than a dependency, is reported as malware. */
export function reportsMalware({ items }: Advisories, id: string): boolean {
  return items.some((item) => item.malware && item.affectsVersion && item.package === id);
}

function ownSubjects(id: string, version: string | null): Subject[] {
  const { source, name } = splitId(id);
  if (source !== "npm" && source !== "pypi") return [];
  return [{ ecosystem: source === "npm" ? "npm" : "PyPI", name, version: version ?? undefined }];
}

/** Another version may have fixed them, so they stay on show but stop counting. Malware is not given that benefit. */
function knownAdvisories({ context: { known } }: ScanJob, version: string | null): Advisory[] {
  const items = known?.origin.advisories.items ?? [];
  if (version === null || known?.version === version) return items;
  return items.map((item) => (item.malware ? item : { ...item, affectsVersion: false }));
}

/** Most dependencies have never had an advisory, so only the others are resolved to the version an install would get. */
async function dependencySubjects(job: ScanJob, osv: Upstream, dependencies: Dependency[]): Promise<Subject[]> {
  // One invalid name would fail the whole batch.
  const named = dependencies.filter((dependency) => dependencyId(dependency) !== null);
  const history = await queryAdvisoryIds(
    osv,
    named.map(({ ecosystem, name }) => ({ ecosystem, name })),
  );
  const suspects = named.filter((_, index) => history[index]?.length);
  const subjects = await mapLimited(suspects, async (dependency): Promise<Subject[]> => {
    const { ecosystem, name } = dependency;
    const resolvable = suspects.indexOf(dependency) < MOST_RESOLVED;
    const version = pinnedVersion(dependency) ?? (resolvable && (await resolve(job, dependency)));
    if (version) return [{ ecosystem, name, version }];
    const lowest = lowestVersion(dependency);
    if (lowest) return [{ ecosystem, name, version: lowest, unresolved: dependency }];
    job.skip("dependency advisories", "a dependency that has advisories names no version from its registry");
    return [];
  });
  return subjects.flat();
}

/** Undefined when the registry is off or fails, which leaves the range to be judged by the advisory's fixes. */
async function resolve(job: ScanJob, dependency: Dependency): Promise<string | undefined> {
  const source = sourceOf(dependency);
  if (!job.context.upstreams[source]) return undefined;
  const key = `${dependencyId(dependency)} ${dependency.range}`;
  return job.attempt("dependency versions", source, (registry) =>
    askOnce(job.context.shared?.versions, key, () => installedVersion(registry, dependency)),
  );
}

/** The lowest version in a range may be free of what was found in the version that an install gets. */
function withUnresolved(found: Advisory[], subjects: Subject[], known: Advisory[]): Advisory[] {
  const unresolved = new Set(subjects.map((subject) => subject.unresolved && dependencyId(subject)));
  const kept = known.filter((item) => item.affectsVersion && unresolved.has(item.package));
  const isKept = (item: Advisory): boolean => kept.some((each) => each.id === item.id && each.package === item.package);
  return [...kept, ...found.filter((item) => !isKept(item))];
}
