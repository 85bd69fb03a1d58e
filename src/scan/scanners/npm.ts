import { manifestFromPackageJson } from "../../extract/manifest/package-json.ts";
import type { Dependency } from "../../model/code-facts.ts";
import type { Content } from "../../model/content.ts";
import type { EarlierRelease } from "../../model/evidence.ts";
import { splitId, toId } from "../../model/identifier.ts";
import { asObject, asStrings, type JsonObject } from "../../model/json.ts";
import type { Provenance, Release } from "../../model/origin.ts";
import { plainText } from "../../model/text.ts";
import { downloadTarball } from "../../sources/npm/npm.ts";
import { fetchNpmProvenance } from "../../sources/npm/provenance.ts";
import { fetchReleases, type NpmRelease, type NpmReleases } from "../../sources/npm/releases.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import type { Absent, ScanContext, Scanner } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import { concludePackage, provenanceOf } from "../packages/package-origin.ts";
import { earlierReleases, type Predecessor, rememberedReleases } from "../releases/earlier-releases.ts";
import { gonePackage } from "../releases/withdrawn.ts";
import { absent, ScanJob, upstreamOff } from "../scan-job.ts";

const ABSENCES: Record<NpmReleases["state"], Absent> = {
  published: absent("no-such-version", "npm has no such version of that package."),
  unpublished: absent("not-found", "It has been unpublished from npm."),
  held: absent("not-found", "npm's security team has replaced it with an empty holding version."),
};

export const scanNpm: Scanner = async (target, context) => {
  const { npm } = context.upstreams;
  if (!npm) return upstreamOff("npm");
  const job = new ScanJob(target, context);
  const { name } = splitId(target.id);
  const releases = await fetchReleases(npm, name, target.version ?? "latest", job.cache);
  if (!releases) return gonePackage(job, absent("not-found", "npm has no package of that name."));
  const { state, found } = releases;
  if (!found) return gonePackage(job, ABSENCES[state], state === "held");

  const digest = found.integrity;
  const read = (await job.knownContent(digest)) ?? (await readVersion(npm, name, found, context));
  const content = isAbsent(read) ? read : withListed(read, releases.listed);
  const provenance = await provenanceOf(job, "npm", digest, () => fetchNpmProvenance(npm, name, found));
  const release = releaseOf(found, provenance);
  noteStripped(job, found, releases);
  const lifecycle = found.deprecated ? "deprecated" : "active";
  return concludePackage(job, { release, digest, lifecycle, latest: releases.latest, content }, () =>
    earlierOf(job, npm, release, releases),
  );
};

async function readVersion(
  npm: Upstream,
  name: string,
  found: NpmRelease,
  context: ScanContext,
): Promise<Content | Absent> {
  context.onProgress?.(`downloading ${plainText(found.version, 40)}`);
  const options = { format: "tar.gz", stripTop: true, integrity: found.integrity } as const;
  // The readers are most of the bundle, and a recheck of a known release needs none of them.
  const { readArchive } = await import("../../extract/archive/read-archive.ts");
  const { readContent } = await import("../content/read-content.ts");
  const { tree } = await readArchive(downloadTarball(npm, name, found), options);
  return readContent(tree, context);
}

/** Mirrors often leave out who published a release and when, and a takeover could then not be seen. */
function noteStripped(
  job: ScanJob,
  { publisher, maintainers, publishedAt }: NpmRelease,
  { earlier }: NpmReleases,
): void {
  if (!earlier?.length) return;
  if (publisher === null && maintainers.length === 0)
    job.skip("publisher changes", "this npm registry names no publishers");
  if (publishedAt === null) job.skip("earlier releases", "this npm registry does not date its releases");
}

/** Adds what only the registry's copy of package.json says, so that no dependency or install script can hide there. */
function withListed(content: Content, listed: JsonObject): Content {
  const { manifest, code } = content;
  const claimed = manifestFromPackageJson(listed);
  const hidden = Object.entries(asObject(listed.dependencies)).flatMap(([name, range]): Dependency[] => {
    const fromRegistry = typeof range === "string" && /^[\w .*^~<>=|+-]{0,100}$/.test(range) && toId("npm", name);
    const seen = code?.dependencies.some((each) => each.name === name);
    return fromRegistry && !seen ? [{ ecosystem: "npm", name, range: range || "*" }] : [];
  });
  const installScripts = [...new Set([...(code?.installScripts ?? []), ...asStrings(listed.installScripts)])];
  return {
    ...content,
    manifest: {
      ...manifest,
      repository: manifest.repository ?? claimed.repository,
      mcpName: manifest.mcpName ?? claimed.mcpName?.slice(0, 400),
    },
    code: code && { ...code, installScripts, dependencies: [...code.dependencies, ...hidden] },
  };
}

function earlierOf(job: ScanJob, npm: Upstream, current: Release, { earlier }: NpmReleases): Promise<EarlierRelease[]> {
  if (!earlier) {
    job.skip("earlier releases", "the list of its versions is too large to read");
    return rememberedReleases(job, current);
  }
  const { name } = splitId(job.target.id);
  const predecessors = earlier.map(
    (each): Predecessor => ({
      release: releaseOf(each, { status: each.attested ? "unchecked" : "absent" }),
      read: () => readVersion(npm, name, each, job.context),
      prove: () => fetchNpmProvenance(npm, name, each),
    }),
  );
  return earlierReleases(job, current, predecessors);
}

function releaseOf({ version, publishedAt, publisher, maintainers }: NpmRelease, provenance: Provenance): Release {
  return { version, publishedAt, publisher, maintainers, provenance };
}
