import type { Content } from "../../src/model/content.ts";
import type { Evidence } from "../../src/model/evidence.ts";
import { splitId } from "../../src/model/identifier.ts";
import { unknownOrigin } from "../../src/model/origin.ts";
import type { Report } from "../../src/model/report.ts";
import { EVIDENCE_FORMAT, EXTRACTOR_VERSION } from "../../src/model/versions.ts";
import { judge } from "../../src/rules/judge.ts";
import { DAY_MS } from "../../src/rules/signals.ts";
import type { ScanContext } from "../../src/scan/outcome.ts";
import { isAbsent } from "../../src/scan/outcome.ts";
import { readWithMembers } from "../../src/scan/repository/members.ts";
import { IMAGE_NOT_READ, labelled } from "../../src/scan/scanners/oci.ts";
import { digestOfCommit } from "../../src/sources/github/commits.ts";
import { readClone } from "./read-clone.ts";
import { imagesBuiltFrom } from "./starter-ids.ts";

const NOT_CHECKED = [
  { check: "advisories", reason: "it was read from a git clone" },
  { check: "repository", reason: "a clone does not say whether it was archived or moved" },
];

/** Past this age a clone no longer stands for what its name means today. */
const OLDEST_CURRENT_DAYS = 180;

/** The reports of a repository and of the official images built from it, or why there are none. */
export async function scanClone(clones: string, id: string, context: ScanContext): Promise<Report[] | string> {
  const clone = await readClone(clones, id);
  if (!clone) return "There is no clone that holds it.";
  const { content: read } = await readWithMembers(id, clone.tree, context, clone.workspace);
  if (isAbsent(read)) return read.message;
  const content = asOf(read, clone.currentAt, context.now);
  const [publisher = null] = splitId(id).name.split("/");
  const provenance = { status: "absent" } as const;
  const release = { version: clone.commit, publishedAt: clone.committedAt, publisher, maintainers: [], provenance };
  const repository: Evidence = {
    format: EVIDENCE_FORMAT,
    id,
    version: clone.commit,
    digest: digestOfCommit(clone.commit),
    extractorVersion: EXTRACTOR_VERSION,
    scannedAt: context.now,
    content,
    origin: { ...unknownOrigin(), release },
    earlier: [],
    notChecked: NOT_CHECKED,
  };
  const images = imagesBuiltFrom(id).map(
    (image): Evidence => ({
      ...repository,
      id: image,
      version: null,
      content: labelled(content, id, clone.commit),
      notChecked: [...NOT_CHECKED, { check: "image", reason: IMAGE_NOT_READ }],
    }),
  );
  return [repository, ...images].map((evidence) => judge(evidence, { checkedAt: clone.currentAt }));
}

/** An old commit's list is whole for that commit alone, and whoever looks the name up runs something newer. */
function asOf(content: Content, currentAt: string, now: string): Content {
  const { surface } = content;
  const isOld = Date.parse(now) - Date.parse(currentAt) > OLDEST_CURRENT_DAYS * DAY_MS;
  if (!isOld || surface.coverage === "unknown") return content;
  const reason = `Read as of ${currentAt.slice(0, 10)}. Later commits, packages and images may have other tools.`;
  return { ...content, surface: { ...surface, coverage: "partial", reasons: [reason, ...surface.reasons] } };
}
