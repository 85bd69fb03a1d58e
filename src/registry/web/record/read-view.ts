import * as z from "zod/mini";
import { parseVersion } from "../../../model/identifier.ts";
import type { Change, Report } from "../../../model/report.ts";
import type { Verdict } from "../../../model/result.ts";
import type { RecordSummary } from "../../../model/search.ts";
import { compareText } from "../../../model/text.ts";
import { PRESET_NAMES, type PresetName } from "../../../policy/presets.ts";
import { brandBySlug, openSourceOf } from "../../../rules/brands/brands.ts";
import { changeKey } from "../../../rules/changes/changes.ts";
import { guessKey } from "../../../rules/deny/deny-rules.ts";
import { readParameters } from "../../api/request.ts";
import { canScan } from "../../config.ts";
import { isPending, sourceOf } from "../../db/scans.ts";
import { foundResult, type Recorded } from "../../lookup/found.ts";
import { type Comparison, compareVersions } from "../../records/compare.ts";
import { readEvents } from "../../records/events.ts";
import { summaryOf } from "../../records/prepare.ts";
import { findRecord, readSummaries, readVersions, type VersionSummary } from "../../records/read-record.ts";
import type { Registry } from "../../registry.ts";
import { readCli } from "../../served/release.ts";
import type { PageContext } from "../respond.ts";

const MOST_CHANGES = 100;
/** For those of one version. */
const MOST_SEARCHED = 500;
const MOST_VERSIONS = 200;
const MOST_OF_BRAND = 6;

const short = z.optional(z.string().check(z.maxLength(128)));
const PageParameters = z.object({ version: short, as: short, client: short, preset: z.optional(z.enum(PRESET_NAMES)) });

/** All that a record's page shows. */
export interface RecordView {
  origin: string;
  cli: string;
  /** With every tool listed. */
  report: Report;
  verdict: Verdict;
  summary: RecordSummary;
  pin: string | null;
  listed: boolean;
  /** `off` when this registry may not contact its source. */
  recheck: "possible" | "pending" | "off";
  /** The config key that deny rules bind to, and the client whose rules are in front. */
  deny: { key: string; guessed: boolean; client?: string; preset?: PresetName };
  changes: { shown: Change[]; hasMore: boolean };
  versions: { shown: VersionSummary[]; hasMore: boolean };
  /** On a pinned version's page: how it differs from the nearest earlier one that was read. */
  comparison?: Comparison;
  related: { id: string; summary?: RecordSummary }[];
  contactUrl: string | undefined;
}

export async function readRecordView(c: PageContext, slug: string): Promise<RecordView | undefined> {
  const { version, as, client, preset } = readParameters(c, PageParameters);
  const pin = version === undefined ? null : parseVersion(version);
  const { registry, origin } = c.var;
  const state = await findRecord(registry, slug, { version: pin, allTools: true });
  if (!state) return undefined;
  const { report, verdict } = await foundResult(registry, state, { origin, allTools: true }, Date.now());
  const [cli, changes, versions, related] = await Promise.all([
    readCli(registry.env.BUCKET, origin),
    changesOf(registry, report, pin),
    versionsOf(registry, report),
    relatedTo(registry, report),
  ]);
  return {
    origin,
    cli,
    report,
    verdict,
    summary: summaryOf(report, verdict),
    pin,
    listed: state.record.visibility === "listed",
    recheck: recheckOf(registry, state),
    deny: { key: as?.trim() || guessKey(report.id), guessed: !as?.trim(), client, preset },
    changes,
    versions,
    related,
    comparison: pin === null ? undefined : await compareWithEarlier(registry, origin, report, versions.shown),
    contactUrl: registry.config.contactUrl,
  };
}

function recheckOf({ config }: Registry, { target, scan }: Recorded): RecordView["recheck"] {
  if (!canScan(config, sourceOf(target.id))) return "off";
  return isPending(scan) ? "pending" : "possible";
}

/** An imported report has changes that were never events here, and a report keeps only the recent ones. */
async function changesOf(
  registry: Registry,
  { id, version, changes }: Report,
  pin: string | null,
): Promise<RecordView["changes"]> {
  const limit = pin === null ? MOST_CHANGES : MOST_SEARCHED;
  const { events, hasMore } = await readEvents(registry, { ids: [id], order: "date", limit });
  const own = [...changes, ...events].filter((change) => pin === null || change.version === version);
  const distinct = [...new Map(own.map((change) => [changeKey(change), change])).values()];
  const shown = distinct.sort((left, right) => compareText(right.at, left.at)).slice(0, MOST_CHANGES);
  return { shown, hasMore: hasMore || distinct.length > shown.length };
}

async function compareWithEarlier(
  registry: Registry,
  origin: string,
  report: Report,
  versions: VersionSummary[],
): Promise<Comparison | undefined> {
  const version = versionBefore(report, versions);
  const state = version && (await findRecord(registry, report.id, { version, allTools: true }));
  return state
    ? compareVersions(
        registry,
        (await foundResult(registry, state, { origin, allTools: true }, Date.now())).report,
        report,
      )
    : undefined;
}

/** Only numbers say which version is the earlier. */
export function versionBefore({ version }: Pick<Report, "version">, versions: VersionSummary[]): string | undefined {
  const at = versions.findIndex((each) => each.version === version);
  return at >= 0 && versions.every(isNumbered) ? (versions[at + 1]?.version ?? undefined) : undefined;
}

function isNumbered({ version }: VersionSummary): boolean {
  return /^v?\d+\./.test(version ?? "");
}

/** Numbered versions from the highest down. Commits have no order of their own, so the last one checked leads. */
async function versionsOf(registry: Registry, { id }: Report): Promise<RecordView["versions"]> {
  const { versions, nextCursor } = await readVersions(registry, id, { limit: MOST_VERSIONS });
  const numbered = versions.every(isNumbered);
  // A release follows its own prereleases, and `+` sorts after `-`.
  const orderOf = ({ version, checkedAt }: VersionSummary): string => (numbered ? `${version}+` : checkedAt);
  const shown = versions.sort((left, right) => orderOf(right).localeCompare(orderOf(left), "en", { numeric: true }));
  return { shown, hasMore: nextCursor !== null };
}

async function relatedTo(registry: Registry, report: Report): Promise<RecordView["related"]> {
  const ofBrand = brandBySlug(report.slug)?.others.slice(0, MOST_OF_BRAND) ?? [];
  const ids = [...new Set([openSourceOf(report.id) ?? [], report.related ?? [], ofBrand].flat())];
  const summaries = await readSummaries(registry, ids);
  return ids.map((id) => ({ id, summary: summaries.get(id) ?? undefined }));
}
