import maxSatisfying from "semver/ranges/max-satisfying.js";
import validRange from "semver/ranges/valid.js";
import type { Dependency } from "../../model/code-facts.ts";
import type { Content } from "../../model/content.ts";
import { toId } from "../../model/identifier.ts";
import { AnswerCache } from "../../sources/json-requests.ts";
import { fetchShortPackument, fetchVersion, type NpmVersion, pickVersion } from "../../sources/npm/npm.ts";
import { fetchProject } from "../../sources/pypi/pypi.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { bestPythonVersion, pinnedVersion } from "../../sources/versions.ts";

type Named = Pick<Dependency, "ecosystem" | "name">;

export function sourceOf({ ecosystem }: Named): "npm" | "pypi" {
  return ecosystem === "npm" ? "npm" : "pypi";
}

export function dependencyId(dependency: Named): string | null {
  return toId(sourceOf(dependency), dependency.name);
}

/** The version that an install would get today from the dependency's own registry. Undefined when none fits. */
export async function installedVersion(registry: Upstream, dependency: Dependency): Promise<string | undefined> {
  const { ecosystem, name, range } = dependency;
  if (/[:/]/.test(range)) return undefined;
  const pinned = pinnedVersion(dependency);
  if (pinned) return pinned;
  if (ecosystem === "npm") return (await resolveRange(registry, name, range))?.version;
  const versions = (await fetchProject(registry, name, new AnswerCache()))?.versions ?? [];
  const offered = versions.filter(({ yanked }) => !yanked).map(({ version }) => version);
  return bestPythonVersion(offered, range) ?? undefined;
}

/** The version that npm would install: the latest if it fits, else the highest that does. */
export async function resolveRange(npm: Upstream, name: string, range: string): Promise<NpmVersion | null> {
  const pinned = pinnedVersion({ ecosystem: "npm", name, range });
  if (pinned || !validRange(range)) return fetchVersion(npm, name, pinned ?? range);
  const latest = await fetchVersion(npm, name, "latest");
  if (latest && maxSatisfying([latest.version], range)) return latest;
  const packument = await fetchShortPackument(npm, name);
  const best = packument && maxSatisfying(Object.keys(packument.versions), range);
  return packument && best ? pickVersion(packument, best) : null;
}

/** The direct dependencies that a wrapper's tools were read from, each with the version that was read. */
export function wrappedDependencies({ surface, code }: Content): { dependency: Dependency; version: string }[] {
  return (surface.readFrom ?? []).flatMap(({ id, version }) => {
    const dependency = code?.dependencies.find((each) => dependencyId(each) === id);
    return dependency ? [{ dependency, version }] : [];
  });
}
