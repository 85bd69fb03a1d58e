import type { Content } from "../../model/content.ts";
import type { EarlierRelease, Evidence } from "../../model/evidence.ts";
import { splitId } from "../../model/identifier.ts";
import type { Provenance, Release } from "../../model/origin.ts";
import { EXTRACTOR_VERSION } from "../../model/versions.ts";
import type { UpstreamName } from "../../sources/upstreams.ts";
import { RECENT_MS } from "../../sources/versions.ts";
import type { Absent } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import type { ScanJob } from "../scan-job.ts";
import { bisect, withoutRepeats } from "./bisect-releases.ts";

const MOST_RELEASES = 20;

/** A release before the current one. Its `provenance` is `unchecked` if there is an attestation for `prove` to read. */
export interface Predecessor {
  release: Release;
  read?(): Promise<Content | Absent>;
  prove?(): Promise<Provenance>;
}

/**
 * The releases before the current one, given newest first. While the current one is recent, the previous one is read,
 * and the last from before the recent days, so that a quick second release hides nothing. Where their tools differ,
 * releases between them are read until the one that made the change is found.
 */
export async function earlierReleases(
  job: ScanJob,
  current: Release,
  predecessors: Predecessor[],
): Promise<EarlierRelease[]> {
  const { known, now } = job.context;
  const isRecent = ({ publishedAt }: Release): boolean => Date.parse(now) - Date.parse(publishedAt ?? "") <= RECENT_MS;
  const baseline = predecessors.find(({ release }) => !isRecent(release)) ?? predecessors.at(-1);
  const lastSeen = predecessors.find(({ release }) => release.version === known?.origin.release?.version);
  const listed = predecessors.filter((each, at) => at < MOST_RELEASES || each === baseline || each === lastSeen);
  const baselineAt = baseline ? listed.indexOf(baseline) : -1;
  const lastSeenAt = lastSeen ? listed.indexOf(lastSeen) : -1;
  const oldest = Math.max(baselineAt, lastSeenAt);
  const seen = new Map(seenReleases(known).map((each) => [each.release.version, each]));
  const earlier = listed.map(({ release }, at): EarlierRelease => {
    const before = seen.get(release.version);
    return { release: merged(release, before?.release), read: at <= oldest ? before?.read : undefined };
  });
  // One after another, so that only one release's files are held at a time.
  const complete = async (at: number): Promise<void> => {
    const [predecessor, entry] = [listed[at], earlier[at]];
    if (predecessor && entry) earlier[at] = await completed(job, predecessor, entry);
  };
  if (isRecent(current) || lastSeen) await complete(0);
  if (isRecent(current) && baselineAt !== 0) await complete(baselineAt);
  // A second look at the same release must not move a change that has been told.
  if (!seen.get(current.version)?.read) await bisect(earlier, lastSeenAt, complete);
  return withoutRepeats(earlier);
}

/** The same from earlier scans alone, for a source that has no list of releases or could not give it. */
export function rememberedReleases(job: ScanJob, current: Release): Promise<EarlierRelease[]> {
  const seen = seenReleases(job.context.known).filter(({ release }) => release.version !== current.version);
  return earlierReleases(
    job,
    current,
    seen.map(({ release }) => ({ release })),
  );
}

/** The releases that earlier scans saw, newest first. Tools that another extractor read are not comparable. */
function seenReleases(known: Evidence | undefined): EarlierRelease[] {
  if (!known?.origin.release) return [];
  const { surface, tools } = known.content;
  const seen = [{ release: known.origin.release, read: { surface, tools } }, ...known.earlier];
  return known.extractorVersion === EXTRACTOR_VERSION ? seen : seen.map(({ release }) => ({ release }));
}

function merged(release: Release, seen: Release | undefined): Release {
  if (!seen) return release;
  const provenance = release.provenance.status === "unchecked" ? seen.provenance : release.provenance;
  return {
    ...release,
    provenance,
    maintainers: release.maintainers.length > 0 ? release.maintainers : seen.maintainers,
  };
}

async function completed(job: ScanJob, predecessor: Predecessor, listed: EarlierRelease): Promise<EarlierRelease> {
  const { source } = splitId(job.target.id);
  const upstream: UpstreamName = source === "npm" || source === "pypi" || source === "clawhub" ? source : "github";
  const attempt = async <Value>(ask?: () => Promise<Value>): Promise<Value | undefined> =>
    ask && job.attempt("earlier releases", upstream, ask);
  const proved = listed.release.provenance.status === "unchecked" ? await attempt(predecessor.prove) : undefined;
  const release = proved ? { ...listed.release, provenance: proved } : listed.release;
  const content = listed.read ? undefined : await attempt(predecessor.read);
  if (!content) return { release, read: listed.read };
  if (!isAbsent(content)) return { release, read: { surface: content.surface, tools: content.tools } };
  return {
    release,
    read: { surface: { coverage: "unknown", method: "static", reasons: [content.message] }, tools: [] },
  };
}
