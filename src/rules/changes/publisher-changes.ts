import { splitId } from "../../model/identifier.ts";
import type { Provenance, Release } from "../../model/origin.ts";
import type { Change } from "../../model/report.ts";
import { quote } from "../../model/text.ts";

/** What npm names as the publisher under trusted publishing. No account can have such a name. */
const BUILD_SERVICE = /^(?:GitHub Actions|GitLab CI(?:\/CD)?|CircleCI)$/;

/**
 * Changes of hands and of provenance in a run of releases, newest first. Each is dated by the release that made it,
 * so a quick second release neither hides a takeover nor makes an old one look new.
 */
export function publisherChanges(releases: Release[], noticedAt: string): Change[] {
  const changes: Change[] = [];
  const lost = firstWithoutProvenance(releases);
  for (const [index, release] of releases.entries()) {
    const when = { at: release.publishedAt ?? noticedAt, version: release.version };
    const older = releases.slice(index + 1);
    const detail = newAccount(release, older) ?? newMaintainers(release, older) ?? newBuilder(release, older);
    if (detail) changes.push({ rule: "change.publisher", severity: "High", ...when, detail });
    if (release === lost) {
      const detail = "It has no build provenance, though the releases before it had.";
      changes.push({ rule: "change.provenance-lost", severity: "High", ...when, detail });
    }
  }
  return changes;
}

/** Only older releases count: a thief adds itself as a maintainer in the same breath. */
function newAccount({ publisher }: Release, older: Release[]): string | undefined {
  if (publisher === null || BUILD_SERVICE.test(publisher)) return undefined;
  const known = accountsOf(older);
  if (known.size === 0 || known.has(publisher.toLowerCase())) return undefined;
  return `It was published by ${quote(publisher)}, who had not published or maintained the releases before it.`;
}

/** The only sign of a new owner where the registry names no uploader, or names a build service. */
function newMaintainers({ publisher, maintainers }: Release, older: Release[]): string | undefined {
  if (maintainers.length === 0 || older.every((release) => release.maintainers.length === 0)) return undefined;
  const known = accountsOf(older);
  const people = publisher === null || BUILD_SERVICE.test(publisher) ? maintainers : [publisher, ...maintainers];
  return people.some((name) => known.has(name.toLowerCase())) ? undefined : "All of its maintainers were replaced.";
}

function newBuilder({ provenance }: Release, older: Release[]): string | undefined {
  const earlier = older.map((release) => release.provenance).filter(namesRepository);
  if (!namesRepository(provenance) || !earlier[0] || earlier.some((each) => sameOwnership(each, provenance))) {
    return undefined;
  }
  return provenance.repository === earlier[0].repository
    ? `Its provenance names another repository that has taken the name ${provenance.repository}.`
    : `Its provenance names ${provenance.repository}, and that of the releases before it ${earlier[0].repository}.`;
}

/** A rename keeps a repository's number, and a move within one owner is routine. A reused name is neither. */
function sameOwnership(left: Provenance, right: Provenance): boolean {
  if (left.repositoryNumber !== undefined && right.repositoryNumber !== undefined) {
    if (left.repositoryNumber === right.repositoryNumber) return true;
    if (left.repository === right.repository) return false;
  }
  const [leftOwner, rightOwner] = [left, right].map(({ repository = "" }) => splitId(repository).name.split("/")[0]);
  return leftOwner === rightOwner;
}

/** The release at which provenance stopped, unless the newest has it again or could not be checked. */
function firstWithoutProvenance(releases: Release[]): Release | undefined {
  if (releases[0]?.provenance.status !== "absent") return undefined;
  const lastWith = releases.findIndex(({ provenance }) => provenance.status === "present");
  return releases.slice(0, Math.max(lastWith, 0)).findLast(({ provenance }) => provenance.status === "absent");
}

function accountsOf(releases: Release[]): Set<string> {
  const names = releases.flatMap(({ publisher, maintainers }) => [publisher ?? [], maintainers].flat());
  return new Set(names.map((name) => name.toLowerCase()));
}

function namesRepository({ status, repository }: Provenance): boolean {
  return status === "present" && repository !== undefined;
}
