import type { Content } from "../../model/content.ts";
import type { EarlierRelease } from "../../model/evidence.ts";
import { ScanFailure } from "../../model/failure.ts";
import { toId } from "../../model/identifier.ts";
import type { HubFacts, Origin, Release } from "../../model/origin.ts";
import { plainText } from "../../model/text.ts";
import { keyOf, timeOf } from "../../sources/clawhub/client.ts";
import { searchSkills } from "../../sources/clawhub/search.ts";
import {
  explainMissing,
  fetchSkill,
  fetchSkillVersions,
  type Refusal,
  type SkillDetail,
} from "../../sources/clawhub/skill.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { checkAdvisories } from "../advisories/advisories.ts";
import { readContent } from "../content/read-content.ts";
import { findBundle, hostedBundle, type SkillBundle } from "../content/skill-bundle.ts";
import type { Absent, ScanContext, Scanner, ScanOutcome } from "../outcome.ts";
import { isAbsent } from "../outcome.ts";
import { earlierReleases, type Predecessor, rememberedReleases } from "../releases/earlier-releases.ts";
import { removedIfKnown, withdrawn } from "../releases/withdrawn.ts";
import { absent, ScanJob, upstreamOff } from "../scan-job.ts";

const MAY_BE_MALWARE = "It also hides malware that way, so do not use a copy from elsewhere.";
export const NO_SKILL = absent("not-found", `ClawHub shows no skill of that owner and slug. ${MAY_BE_MALWARE}`);
export const NO_VERSION = absent(
  "no-such-version",
  `ClawHub gives out no such version of that skill. ${MAY_BE_MALWARE}`,
);
const PENDING = "ClawHub withholds it until its own scan has run.";
const PENDING_SECONDS = 600;

export const scanClawhub: Scanner = async (target, context) => {
  const { clawhub: hub } = context.upstreams;
  if (!hub) return upstreamOff("clawhub");
  const job = new ScanJob(target, context);
  const detail = await fetchSkill(hub, target.id);
  if (typeof detail === "string") {
    return refused(job, detail === "gone" ? await explainMissing(hub, target.id, target.version) : detail, NO_SKILL);
  }
  // A renamed or merged slug answers 200 as the skill it now is. Another owner's skill is not the one asked for.
  const { ownerHandle } = keyOf(target.id);
  const owner = detail.owner?.handle?.toLowerCase() ?? ownerHandle;
  const currentId = toId("clawhub", `${owner}/${detail.skill.slug}`) ?? target.id;
  const members = currentId === target.id ? undefined : [currentId];
  if (owner !== ownerHandle) return { ...removedIfKnown(job, NO_SKILL), members };

  const bundle = await findBundle(job, hub, detail);
  if (typeof bundle === "string") return refused(job, bundle, target.version ? NO_VERSION : NO_SKILL);
  const content = (await job.knownContent(bundle.digest)) ?? (await readBundle(bundle, context));
  if (typeof content === "string") return refused(job, content, NO_VERSION);
  if (isAbsent(content)) return content;

  const release = releaseOf(bundle.version, bundle.publishedAt, owner);
  const [facts, advisories] = await Promise.all([
    hubFactsOf(job, currentId, detail, bundle),
    checkAdvisories(job, bundle.version, content),
  ]);
  const lifecycle = facts.scanStatus === "malicious" ? "malware" : "active";
  const origin: Origin = { lifecycle, release, repository: null, listings: [], advisories, hub: facts };
  const current = bundle.version === (detail.latestVersion?.version ?? bundle.version);
  const earlier = current ? await earlierOf(job, hub, release) : [];
  const description = content.manifest.description ?? detail.skill.summary?.slice(0, 1024);
  const described = { ...content, manifest: { ...content.manifest, description } };
  const findings = { version: bundle.version, digest: bundle.digest, content: described, origin, earlier };
  return { ...job.conclude(findings, current), members };
};

/** Malware is recorded only when ClawHub says so in words, never from a 404 or 410. */
function refused(job: ScanJob, refusal: Refusal, absence: Absent): ScanOutcome {
  const { known } = job.context;
  if (refusal === "gone") return removedIfKnown(job, absence);
  if (refusal === "deleted") return withdrawn(job, { lifecycle: "removed" }, "ClawHub has deleted it.");
  if (refusal === "pending") {
    // A review of minutes must not replace a record.
    if (known) throw new ScanFailure("unreachable", PENDING, PENDING_SECONDS);
    return absent("not-readable", `${PENDING} Try again in a few minutes.`);
  }
  const hub: HubFacts = { categories: [], downloads: 0, stars: 0, ...known?.origin.hub, scanStatus: "malicious" };
  return withdrawn(job, { lifecycle: "malware", hub }, "ClawHub has blocked it as malicious.");
}

async function readBundle(bundle: SkillBundle, context: ScanContext): Promise<Content | Absent | Refusal> {
  context.onProgress?.(`downloading ${plainText(bundle.version, 40)}`);
  const tree = await bundle.open();
  if (typeof tree === "string" || "status" in tree) return tree;
  const content = await readContent(tree, context);
  if (isAbsent(content) || !bundle.source) return content;
  const readFrom = [{ id: bundle.source, version: bundle.version }, ...(content.surface.readFrom ?? [])];
  return { ...content, surface: { ...content.surface, readFrom } };
}

async function hubFactsOf(job: ScanJob, id: string, detail: SkillDetail, bundle: SkillBundle): Promise<HubFacts> {
  const { skill, moderation } = detail;
  // A skill's detail leaves out its categories.
  const hits = await job.attempt("categories", "clawhub", (hub) => searchSkills(hub, skill.slug, { exact: true }));
  const categories = hits?.find((hit) => hit.id === id)?.categories ?? job.context.known?.origin.hub?.categories;
  const flagged = moderation?.isSuspicious && bundle.scanStatus !== "malicious" ? "suspicious" : bundle.scanStatus;
  return {
    scanStatus: moderation?.isMalwareBlocked ? "malicious" : flagged,
    categories: (categories ?? []).map((name) => plainText(name, 40)),
    downloads: skill.stats?.downloads ?? 0,
    stars: skill.stats?.stars ?? 0,
  };
}

async function earlierOf(job: ScanJob, hub: Upstream, current: Release): Promise<EarlierRelease[]> {
  const { target, context } = job;
  const versions = await job.attempt("earlier releases", "clawhub", () => fetchSkillVersions(hub, target.id));
  if (!versions?.length) return rememberedReleases(job, current);
  // After a rollback, the versions that were withdrawn are newer than the current one.
  const older = versions.slice(versions.findIndex(({ version }) => version === current.version) + 1);
  const predecessors = older.map(
    ({ version, createdAt }): Predecessor => ({
      release: releaseOf(version, timeOf(createdAt), null),
      read: async () => {
        const bundle = await hostedBundle(hub, target.id, version);
        const content = typeof bundle === "string" ? bundle : await readBundle(bundle, context);
        return typeof content === "string" ? NO_VERSION : content;
      },
    }),
  );
  return earlierReleases(job, current, predecessors);
}

function releaseOf(version: string, publishedAt: string | null, publisher: string | null): Release {
  return { version, publishedAt, publisher, maintainers: [], provenance: { status: "absent" } };
}
