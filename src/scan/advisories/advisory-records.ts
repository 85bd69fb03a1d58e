import type { Dependency } from "../../model/code-facts.ts";
import type { Advisory } from "../../model/origin.ts";
import { severityRank } from "../../model/scales.ts";
import { compareText, counted, plainText } from "../../model/text.ts";
import {
  fetchAdvisory,
  fixedVersions,
  type OsvQuery,
  type OsvRecord,
  queryAdvisoryIds,
} from "../../sources/osv/osv.ts";
import { isMalware, isMalwareId, severityOf } from "../../sources/osv/severity.ts";
import type { Upstream } from "../../sources/upstreams.ts";
import { inRange } from "../../sources/versions.ts";
import { mapLimited } from "../map-limited.ts";
import { dependencyId } from "../packages/resolve-dependency.ts";
import type { ScanJob } from "../scan-job.ts";
import { askOnce } from "../shared-answers.ts";

const MOST_RECORDS = 60;

/** One package to ask about. `unresolved` is set when the version is only the lowest that this range allows. */
export interface Subject extends OsvQuery {
  unresolved?: Dependency;
}

interface Account {
  advisory: Advisory;
  aliases: string[];
  /** Its severity's rank, and below all of those when its database gives none. */
  weight: number;
}

/** Reads the advisories that match these packages. A query gives only ids, so each costs a request. */
export async function readAdvisories(job: ScanJob, osv: Upstream, subjects: Subject[]): Promise<Advisory[]> {
  const ids = await queryAdvisoryIds(
    osv,
    subjects.map(({ unresolved: _, ...query }) => query),
  );
  const matches = subjects
    .flatMap((subject, index) => (ids[index] ?? []).map((id) => ({ subject, id })))
    .sort((left, right) => urgencyOf(right.id, right.subject) - urgencyOf(left.id, left.subject));
  const unread = matches.length - MOST_RECORDS;
  if (unread > 0) job.skip("advisories", `${counted(unread, "more advisory", "more advisories")} went unread`);
  const accounts = await mapLimited(matches.slice(0, MOST_RECORDS), async ({ subject, id }) => {
    const record = await askOnce(job.context.shared?.advisories, id, () => fetchAdvisory(osv, id));
    return record.withdrawn ? [] : [await accountOf(record, subject)];
  });
  return withoutAliases(accounts.flat());
}

function urgencyOf(id: string, subject: Subject): number {
  return (isMalwareId(id) ? 2 : 0) + (subject.unresolved ? 0 : 1);
}

async function accountOf(record: OsvRecord, subject: Subject): Promise<Account> {
  const { unresolved } = subject;
  const severity = await severityOf(record);
  const advisory: Advisory = {
    id: plainText(record.id, 60),
    severity: severity ?? "Medium",
    summary: plainText(record.summary ?? ""),
    package: dependencyId(subject) ?? "",
    malware: isMalware(record),
    affectsVersion: !unresolved || !fixedVersions(record, subject).some((fixed) => inRange(unresolved, fixed)),
  };
  return { advisory, aliases: record.aliases ?? [], weight: severity ? severityRank(severity) : -1 };
}

/** Several databases describe one flaw under different ids. The worst rated account of it is kept. */
function withoutAliases(accounts: Account[]): Advisory[] {
  const seen = new Set<string>();
  return accounts
    .sort((left, right) => right.weight - left.weight || compareText(left.advisory.id, right.advisory.id))
    .flatMap(({ advisory, aliases }) => {
      const names = [advisory.id, ...aliases].map((id) => `${advisory.package} ${id}`);
      const repeated = names.some((name) => seen.has(name));
      for (const name of names) seen.add(name);
      return repeated ? [] : [advisory];
    });
}
