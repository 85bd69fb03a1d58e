import type { Content } from "../../model/content.ts";
import type { Origin } from "../../model/origin.ts";
import { plainText } from "../../model/text.ts";
import type { Place } from "../../sources/github/client.ts";
import {
  digestOfCommit,
  fetchHistory,
  fetchLatestTag,
  type History,
  isOnDefaultBranch,
  mayBeForeign,
} from "../../sources/github/commits.ts";
import { fetchRepository, type PublicRepository } from "../../sources/github/repository.ts";
import { refsOfTag } from "../../sources/oci/owners.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { checkAdvisories } from "../advisories/advisories.ts";
import type { Absent, Scanner } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import { rememberedReleases } from "../releases/earlier-releases.ts";
import { proveLink, type SourceLink } from "../repository/image-link.ts";
import { readWithMembers } from "../repository/members.ts";
import { readRepositoryFiles } from "../repository/read-repository.ts";
import { repositoryFacts } from "../repository/repository-facts.ts";
import { absent, ScanJob } from "../scan-job.ts";

export const IMAGE_NOT_READ = "its source was read, not the image, which may hold other code";

const ONLY_SOURCE = "An image is read only from its source";
const NO_LINK = absent("not-readable", `${ONLY_SOURCE}, and nothing proves which repository that is.`);
const NO_SOURCE = absent("not-readable", `${ONLY_SOURCE}, which is no longer public.`);
const NO_MATCH = absent(
  "not-readable",
  `${ONLY_SOURCE}, and no commit is known to match that tag or digest. Ask without one to see the latest.`,
);

/** Reads an image's source, where the link to it is proved. The image itself is never pulled, and its labels prove nothing. */
export const scanOci: Scanner = async (target, context) => {
  const { github } = context.upstreams;
  if (!github) return absent("upstream-off", `${ONLY_SOURCE}, and the github upstream is off.`);
  const job = new ScanJob(target, context);
  const { link, listings } = await proveLink(job, github);
  if (!link) return NO_LINK;
  const found = await fetchRepository(github, link.id, job.cache);
  if (!found) return NO_SOURCE;
  // A transfer to another owner breaks the agreement.
  if (link.proof === "owners-agree" && !link.id.startsWith(`github:${found.place.owner}/`)) return NO_LINK;
  const matched = await matchCommit(job, github, found, link);
  if (!matched) return target.version === null ? NO_SOURCE : NO_MATCH;

  const { history, label } = matched;
  const digest = digestOfCommit(history.commit);
  const known = await job.knownContent(digest);
  const { read, paths } = known ? { read: known } : await readSource(job, github, found, link, history.commit);
  if (isAbsent(read)) return read;
  const content = labelled(read, link.id, label);
  job.skip("image", IMAGE_NOT_READ);
  const [repository, advisories] = await Promise.all([
    repositoryFacts(job, found, { paths, pointsTo: read.manifest.publishedAs ?? [] }),
    checkAdvisories(job, target.version, content),
  ]);
  const provenance = { status: "absent" } as const;
  const release = { version: label, publishedAt: history.committedAt, publisher: null, maintainers: [], provenance };
  const lifecycle = repository.archived ? "archived" : "active";
  const origin: Origin = { lifecycle, release, repository, listings, advisories, sourceProof: link.proof };
  const current = target.version === null;
  const earlier = current ? await rememberedReleases(job, release) : [];
  return job.conclude({ version: target.version, digest, content, origin, earlier }, current);
};

async function matchCommit(
  { target, context, cache }: ScanJob,
  github: Upstream,
  found: PublicRepository,
  link: SourceLink,
): Promise<{ history: History; label: string } | null> {
  const { place } = found;
  const pinned = target.version !== null;
  for (const ref of await refsToTry(github, place, link, target.version)) {
    const history = await fetchHistory(github, { ...place, folder: "" }, { ref, now: context.now, cache });
    if (!history) continue;
    if (pinned && mayBeForeign(ref) && !(await isOnDefaultBranch(github, found, history.commit))) return null;
    return { history, label: ref && /^v?\d+\./.test(ref) ? ref : history.commit };
  }
  return null;
}

/** `latest` is taken to be the latest release. Null stands for the default branch. */
async function refsToTry(
  github: Upstream,
  place: Place,
  link: SourceLink,
  tag: string | null,
): Promise<(string | null)[]> {
  // The catalogue tells only what the latest image was built from.
  if (link.proof === "docker-catalogue") return tag === null ? [link.ref ?? null] : [];
  return tag === null ? [await fetchLatestTag(github, place)] : refsOfTag(tag);
}

async function readSource(
  job: ScanJob,
  github: Upstream,
  found: PublicRepository,
  link: SourceLink,
  commit: string,
): Promise<{ read: Content | Absent; paths?: string[] }> {
  job.context.onProgress?.("downloading its source");
  const { tree, paths } = await readRepositoryFiles(job, github, found, commit);
  const { content } = await readWithMembers(link.id, tree, job.context);
  if (!isAbsent(content)) return { read: content, paths };
  return { read: absent("not-readable", `${ONLY_SOURCE}, ${link.id}, in which no single server was found.`) };
}

export function labelled(content: Content, id: string, version: string): Content {
  const { surface } = content;
  const reason = `Source, not image: read from ${id} at ${plainText(version, 64)}.`;
  // Content that was labelled by an earlier scan has that label as its first reason.
  const reasons = [reason, ...surface.reasons.slice(surface.method === "source" ? 1 : 0)];
  const readFrom = [{ id, version }, ...(surface.readFrom ?? []).filter((each) => !each.id.startsWith("github:"))];
  return { ...content, surface: { ...surface, method: "source", reasons, readFrom } };
}
