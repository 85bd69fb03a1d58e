import type { Evidence } from "../../model/evidence.ts";
import type { Origin, Release } from "../../model/origin.ts";
import {
  digestOfCommit,
  fetchHistory,
  type History,
  isOnDefaultBranch,
  mayBeForeign,
} from "../../sources/github/commits.ts";
import { fetchRepository, type PublicRepository } from "../../sources/github/repository.ts";
import { checkAdvisories } from "../advisories/advisories.ts";
import { listingsOf } from "../listings.ts";
import type { Absent, Scanner, ScanOutcome } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import { rememberedReleases } from "../releases/earlier-releases.ts";
import { removedIfKnown } from "../releases/withdrawn.ts";
import { type RepositoryReading, readWithMembers } from "../repository/members.ts";
import { overviewOf } from "../repository/overview.ts";
import { readRepositoryFiles, workspaceAround } from "../repository/read-repository.ts";
import { type AlreadyRead, repositoryFacts } from "../repository/repository-facts.ts";
import { absent, ScanJob, upstreamOff } from "../scan-job.ts";

export const NO_REPOSITORY = absent("not-found", "GitHub has no public repository of that name.");
const NO_FILES = absent("not-found", "That repository or folder has no files.");

/** A repository or a folder of one, at the last commit that changed it. Its files are read only when that moves. */
export const scanGithub: Scanner = async (target, context) => {
  const { github } = context.upstreams;
  if (!github) return upstreamOff("github");
  const job = new ScanJob(target, context);
  const { cache } = job;
  const overview = target.version === null ? await overviewOf(github, target.id, context) : undefined;
  const found = overview?.found ?? (await fetchRepository(github, target.id, cache));
  if (!found) return removedIfKnown(job, NO_REPOSITORY);
  const history =
    overview?.history ?? (await fetchHistory(github, found.place, { ref: target.version, now: context.now, cache }));
  if (!history) return removedIfKnown(job, target.version ? noSuchRef() : NO_FILES);

  const content = await job.knownContent(digestOfCommit(history.commit));
  if (content) return conclude(job, found, history, { content, members: [] }, { overview });
  context.onProgress?.(`downloading ${history.commit.slice(0, 7)}`);
  // Each folder's last commit is its own, but at the head all of them can read one archive.
  const downloads = overview && context.downloads;
  const { tree, paths } = await readRepositoryFiles(job, github, found, overview?.head ?? history.commit, {
    downloads,
  });
  if (tree.paths.length === 0) return removedIfKnown(job, NO_FILES);
  const workspace = workspaceAround(github, found, overview?.head ?? target.version ?? found.defaultBranch, downloads);
  const reading = await readWithMembers(currentIdOf(found), tree, context, workspace);
  return conclude(job, found, history, reading, { paths, overview });
};

export function noSuchRef(): Absent {
  return absent(
    "no-such-version",
    "That repository has no such branch, tag or commit, or nothing in that folder there.",
  );
}

async function conclude(
  job: ScanJob,
  found: PublicRepository,
  history: History,
  { content, members }: RepositoryReading,
  seen: Pick<AlreadyRead, "paths" | "overview">,
): Promise<ScanOutcome> {
  if (isAbsent(content)) return content;
  const { target, context } = job;
  const version = target.version ?? history.commit;
  const read = { ...seen, pointsTo: content.manifest.publishedAs ?? [], activeMaintainers: history.activeAuthors };
  const [repository, advisories, listings, foreign] = await Promise.all([
    repositoryFacts(job, found, read),
    checkAdvisories(job, version, content),
    listingsOf(job, content.manifest),
    isForeign(job, found, history.commit),
  ]);
  const release = releaseOf(version, found, history, context.known);
  const lifecycle = repository.archived ? "archived" : "active";
  const origin: Origin = { lifecycle, release, repository, listings, advisories, foreignCommit: foreign || undefined };
  const current = target.version === null;
  const findings = {
    version,
    digest: digestOfCommit(history.commit),
    content: {
      ...content,
      manifest: { ...content.manifest, description: content.manifest.description ?? found.description },
    },
    origin,
    earlier: current ? await rememberedReleases(job, release) : [],
  };
  const moved = currentIdOf(found) === target.id ? [] : [currentIdOf(found)];
  return { ...job.conclude(findings, current), members: [...moved, ...members] };
}

/** A commit that has not been shown to be the repository's own is taken as foreign. */
async function isForeign(job: ScanJob, found: PublicRepository, commit: string): Promise<boolean> {
  const { target, context } = job;
  if (!mayBeForeign(target.version)) return false;
  if (context.known?.digest === digestOfCommit(commit) && !context.known.origin.foreignCommit) return false;
  return !(await job.attempt("commit", "github", (github) => isOnDefaultBranch(github, found, commit)));
}

function releaseOf(version: string, found: PublicRepository, history: History, known?: Evidence): Release {
  const before = known?.origin.release;
  // A commit's date is its author's to choose. One that we did not see last time is no older than the last push.
  const backdated = known && Date.parse(history.committedAt ?? "") < Date.parse(known.scannedAt);
  const dated = backdated && version === history.commit ? found.facts.pushedAt : history.committedAt;
  return {
    version,
    publishedAt: before && known?.digest === digestOfCommit(history.commit) ? before.publishedAt : dated,
    publisher: found.place.owner,
    maintainers: [],
    provenance: { status: "absent" },
  };
}

function currentIdOf({ facts, place }: PublicRepository): string {
  return place.folder ? `${facts.id}/${place.folder}` : facts.id;
}
