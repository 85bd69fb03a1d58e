import compareDescending from "semver/functions/rcompare.js";
import * as z from "zod/mini";
import { ScanFailure } from "../../model/failure.ts";
import { asArray, asObject, asString } from "../../model/json.ts";
import { request } from "../http.ts";
import type { AnswerCache } from "../json-requests.ts";
import type { Upstream } from "../upstreams.ts";
import { bestNpmVersion, isRange, precedesNpm, RECENT_MS } from "../versions.ts";
import { fetchVersion, type NpmVersion, type Packument, packagePath, pickVersion, readPackument } from "./npm.ts";

const MOST_EARLIER = 60;
const INSTALL_HOOKS = ["preinstall", "install", "postinstall"];
const HOLDING_VERSION = /^0\.0\.1-security(?:\.\d+)?$/;

const NpmRelease = z.object({
  version: z.string(),
  tarball: z.string(),
  integrity: z.string(),
  publishedAt: z.nullable(z.string()),
  publisher: z.nullable(z.string()),
  maintainers: z.array(z.string()),
  deprecated: z.boolean(),
  attested: z.boolean(),
});
export type NpmRelease = z.infer<typeof NpmRelease>;

/** What a scan needs of a packument, which is small enough to keep for a conditional request. */
const NpmReleases = z.object({
  /** `held` is a name that npm's security team has taken over. */
  state: z.enum(["published", "unpublished", "held"]),
  latest: z.nullable(z.string()),
  found: z.nullable(NpmRelease),
  /** What the registry lists of the version's package.json. npm installs by this copy, and it may differ from the tarball's. */
  listed: z.record(z.string(), z.unknown()),
  /** The releases before the latest, newest first, when that is the one found. Null when they could not be had. */
  earlier: z.nullable(z.array(NpmRelease)),
});
export type NpmReleases = z.infer<typeof NpmReleases>;

/** One version, by its number, tag or range, with the releases before it. Null when no package has that name. */
export async function fetchReleases(
  npm: Upstream,
  name: string,
  wanted: string,
  cache: AnswerCache,
): Promise<NpmReleases | null> {
  const send = (headers: Record<string, string>): Promise<Response> =>
    request(npm, packagePath(name), { headers: { ...headers, accept: "application/json" }, expect: [304, 404] });
  const read = async (response: Response): Promise<NpmReleases | null> => {
    const packument = await readPackument(npm, response);
    return packument && releasesOf(packument, wanted);
  };
  try {
    return await cache.ask(npm, `packument ${name}@${wanted}`, NpmReleases, send, read);
  } catch (error) {
    if (!(error instanceof ScanFailure) || error.code !== "too-large") throw error;
    return { ...releasesOf(await twoVersions(npm, name, wanted), wanted), earlier: null };
  }
}

/** A package with thousands of versions has more metadata than a Worker can hold, so only two of them are fetched. */
async function twoVersions(npm: Upstream, name: string, wanted: string): Promise<Packument> {
  const packument: Packument = { tags: {}, versions: {}, times: {} };
  for (const each of new Set(["latest", isRange("npm", wanted) ? "latest" : wanted])) {
    const found = await fetchVersion(npm, name, each);
    if (!found) continue;
    packument.tags[each] = found.version;
    packument.versions[found.version] = found.json;
  }
  return packument;
}

function releasesOf(packument: Packument, wanted: string): NpmReleases {
  const latest = asString(packument.tags.latest) ?? null;
  const picked = pickVersion(packument, isRange("npm", wanted) ? versionInRange(packument, wanted) : wanted);
  const found = picked && !HOLDING_VERSION.test(picked.version) ? releaseOf(picked, packument) : null;
  const { repository, mcpName, dependencies, scripts } = picked?.json ?? {};
  const installScripts = INSTALL_HOOKS.filter((hook) => asObject(scripts)[hook]);
  const published = Object.keys(packument.versions).length > 0 ? "published" : "unpublished";
  return {
    state: HOLDING_VERSION.test(latest ?? "") ? "held" : published,
    latest,
    found,
    listed: { repository, mcpName, dependencies, installScripts },
    earlier: found?.version === latest && found ? predecessorsOf(found, packument) : [],
  };
}

function versionInRange({ tags, versions }: Packument, range: string): string {
  const all = Object.entries(versions).map(([version, json]) => ({
    version,
    deprecated: Boolean(asObject(json).deprecated),
  }));
  return bestNpmVersion(all, range, asString(tags.latest)) ?? "";
}

/** The nearest ones, and the last from before the recent days, so that no burst of releases can bury a takeover. */
function predecessorsOf(current: NpmRelease, packument: Packument): NpmRelease[] {
  const timeOf = (version: string): number => Date.parse(asString(packument.times[version]) ?? "");
  const before = versionsBefore(current.version, Object.keys(packument.versions), timeOf);
  const baseline = before.find((version) => timeOf(current.version) - timeOf(version) > RECENT_MS);
  return before
    .filter((version, index) => index < MOST_EARLIER || version === baseline)
    .flatMap((version) => {
      try {
        const picked = pickVersion({ ...packument, tags: {} }, version);
        return picked ? [releaseOf(picked, packument)] : [];
      } catch {
        // An old version without a tarball or a hash does not spoil the current one.
        return [];
      }
    });
}

/** Newest first by version, so that a fix to an old line, published yesterday, is not taken for the previous release. */
function versionsBefore(current: string, versions: string[], timeOf: (version: string) => number): string[] {
  const lower = versions.filter((version) => precedesNpm(version, current) && !(timeOf(version) > timeOf(current)));
  if (lower.length > 0) return lower.sort((left, right) => compareDescending(left, right));
  // Any version can be tagged `latest`, and one below all the others must not pass for a first release.
  return versions
    .filter((version) => timeOf(version) < timeOf(current))
    .sort((left, right) => timeOf(right) - timeOf(left));
}

function releaseOf({ version, tarball, integrity, json }: NpmVersion, { times }: Packument): NpmRelease {
  return {
    version,
    tarball,
    integrity,
    publishedAt: asString(times[version]) ?? null,
    publisher: asString(asObject(json._npmUser).name) ?? null,
    maintainers: asArray(json.maintainers).flatMap((each) => asString(asObject(each).name) ?? []),
    deprecated: Boolean(json.deprecated),
    attested: Boolean(asObject(json.dist).attestations),
  };
}
