import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import type { CollectOptions } from "../../extract/archive/collector.ts";
import { integrityFromHex } from "../../extract/archive/integrity.ts";
import { LIMITS } from "../../extract/archive/limits.ts";
import { readArchive } from "../../extract/archive/read-archive.ts";
import { type FileTree, withoutFiles } from "../../extract/file-tree.ts";
import { joinPath } from "../../extract/paths.ts";
import { ScanFailure } from "../../model/failure.ts";
import { repositoryId } from "../../model/identifier.ts";
import type { HubFacts } from "../../model/origin.ts";
import { timeOf } from "../../sources/clawhub/client.ts";
import {
  downloadSkill,
  fetchHandoff,
  fetchSkillVersion,
  type Refusal,
  type SkillDetail,
  type SkillVersion,
} from "../../sources/clawhub/skill.ts";
import { digestOfCommit } from "../../sources/github/commits.ts";
import { fetchRepository } from "../../sources/github/repository.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import type { Absent } from "../outcome.ts";
import { readRepositoryFiles } from "../repository/read-repository.ts";
import { absent, type ScanJob } from "../scan-job.ts";

/** ClawHub writes these itself, and rewrites the card in published versions. A publisher can upload neither. */
const ADDED_BY_HUB = ["_meta.json", "skill-card.md"];

type HoldOption = Pick<CollectOptions, "holdAll">;

/** One version of a ClawHub skill, whose digest is known before its files are fetched. */
export interface SkillBundle {
  version: string;
  digest: string;
  publishedAt: string | null;
  scanStatus: HubFacts["scanStatus"];
  /** The `github:` identifier of the folder, for a skill whose files stay there. */
  source?: string;
  open(holding?: HoldOption): Promise<FileTree | Refusal | Absent>;
}

/** The version that the job is about. A skill that stays on GitHub has its commit as its one version. */
export async function findBundle(job: ScanJob, hub: Upstream, detail: SkillDetail): Promise<SkillBundle | Refusal> {
  const { id, version } = job.target;
  if (detail.latestVersion) return hostedBundle(hub, id, version ?? detail.latestVersion.version);
  const handoff = await fetchHandoff(hub, id);
  if (typeof handoff === "string") return handoff;
  const source = repositoryId(handoff.repo, handoff.path);
  if (!source || (version && version !== handoff.commit)) return "gone";
  return {
    version: handoff.commit,
    digest: digestOfCommit(handoff.commit),
    publishedAt: timeOf(detail.skill.updatedAt),
    scanStatus: "unknown",
    source,
    open: (holding) => openOnGithub(job, source, handoff.commit, holding),
  };
}

export async function hostedBundle(hub: Upstream, id: string, version: string): Promise<SkillBundle | Refusal> {
  const found = await fetchSkillVersion(hub, id, version);
  if (typeof found === "string") return found;
  const hashes = hashesOf(found);
  // The zip's own bytes vary with what ClawHub adds, so the digest is of the files' paths and hashes.
  const listing = JSON.stringify([...hashes].map((entry) => entry.join(" ")).sort());
  return {
    version: found.version,
    digest: integrityFromHex("sha256", bytesToHex(sha256(utf8ToBytes(listing)))),
    publishedAt: timeOf(found.createdAt),
    scanStatus: found.security?.status ?? "unknown",
    open: async (holding) => {
      const zip = await downloadSkill(hub, id, found.version);
      if (typeof zip === "string") return zip;
      const limits = holding?.holdAll ? holding : { room: LIMITS.heldSkillBytes, largest: LIMITS.skillFileBytes };
      const { tree } = await readArchive(zip, { format: "zip", ...limits });
      return verified(
        withoutFiles(tree, (path) => ADDED_BY_HUB.includes(path)),
        hashes,
      );
    },
  };
}

function hashesOf({ files }: SkillVersion): Map<string, string> {
  const own = files.filter(({ path }) => !ADDED_BY_HUB.includes(path));
  return new Map(own.map(({ path, sha256 }) => [joinPath(path) ?? path, sha256.toLowerCase()]));
}

function verified(tree: FileTree, hashes: Map<string, string>): FileTree {
  const matches = (path: string): boolean => {
    const bytes = tree.bytes(path);
    return bytes ? bytesToHex(sha256(bytes)) === hashes.get(path) : hashes.has(path);
  };
  if (tree.paths.length === hashes.size && tree.paths.every(matches)) return tree;
  throw new ScanFailure("hash-mismatch", "The download does not match the files that ClawHub lists for that version.");
}

async function openOnGithub(
  job: ScanJob,
  id: string,
  commit: string,
  holding?: HoldOption,
): Promise<FileTree | Absent> {
  const { github } = job.context.upstreams;
  if (!github) return absent("upstream-off", "Not checked: its files are on GitHub, and the github upstream is off.");
  const repository = await fetchRepository(github, id, job.cache);
  if (!repository) return absent("not-readable", "Its files are in a GitHub repository that is not public.");
  const { downloads } = job.context;
  return (await readRepositoryFiles(job, github, repository, commit, { ...holding, downloads })).tree;
}
