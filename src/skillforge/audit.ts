import type { Need } from "../model/need.ts";
import type { Report } from "../model/report.ts";
import { counted, messageOf, plainText, someOf } from "../model/text.ts";
import { compareReports } from "../rules/changes/compare-reports.ts";
import { blockersOf } from "../rules/fitness/concerns.ts";
import { verdictOf } from "../rules/verdict.ts";
import { fitnessEvaluator } from "./evaluate/evaluator.ts";
import { pinOf, type Reading, readAgain, readFolder } from "./evaluate/reading.ts";
import type { Forge } from "./forge.ts";
import { auditIssuesOf, tamperingOf } from "./integrate/tampering.ts";
import { needLabel } from "./setup/describe-needs.ts";
import { variablesOf } from "./setup/references.ts";
import { unmetNeeds } from "./setup/setup.ts";
import type { Candidate, Installation } from "./store/records.ts";
import { reviewedReport } from "./store/reviewed-report.ts";

export interface AuditIssue {
  kind:
    | "tampered"
    | "edited"
    | "exposed"
    | "will-not-start"
    | "tools-changed"
    | "blocked"
    | "advisory"
    | "withdrawn"
    | "republished"
    | "alarm"
    | "bad-update";
  detail: string;
}

export interface Audit extends Pick<Installation, "name" | "id" | "kind" | "client" | "version" | "digest"> {
  trouble: AuditIssue[];
  /** The newest version, when it is not the one installed. */
  update: Pick<Candidate, "version" | "digest" | "fitness_score" | "security_status"> | null;
  /** Parts of the check that an upstream's absence left out. */
  not_checked: string[];
  /** Set when its source could not be asked at all. */
  failure?: string;
}

/** Checks everything installed: the files and entries here, the installed version's standing, and the newest version. */
export function audit(forge: Forge): Promise<Audit[]> {
  return forge.log.attempt("audit", async () => {
    const audits: Audit[] = [];
    for (const installation of forge.store.installed()) {
      const { name, id, kind, client, version, digest } = installation;
      const { trouble, setup } = await tamperingOf(forge, installation);
      const result: Audit = { name, id, kind, client, version, digest, trouble, update: null, not_checked: [] };
      const pinned = await checkSource(forge, installation, result).catch((error) => {
        result.failure = plainText(messageOf(error), 300);
      });
      if (setup)
        trouble.push(...startIssues(installation, unmetNeeds(installation.needs ?? pinned?.needs ?? [], setup)));
      const unset = setup ? variablesOf(setup).filter((variable) => !forge.machine.env[variable]) : [];
      if (unset.length > 0) result.not_checked.push(`whether the client has ${unset.join(", ")} (it is not set here)`);
      const said = [...result.trouble.map(({ detail }) => detail), ...(result.failure ? [result.failure] : [])];
      forge.log.append("audit", installation, said.join(" ") || "No trouble found.", {
        outcome: result.failure ? "failed" : "done",
      });
      audits.push(result);
    }
    if (audits.length === 0) forge.log.append("audit", {}, "Nothing is installed.");
    return audits;
  });
}

function startIssues({ start_failure }: Installation, unmet: Need[]): AuditIssue[] {
  const lacking = unmet.length > 0 && `It lacks ${unmet.map(needLabel).join(", ")}.`;
  return auditIssuesOf("will-not-start", [lacking || (start_failure && `When it was last tried: ${start_failure}`)]);
}

/** Gives the installed version's report. The result is filled in as it goes, so it stands if a later request fails. */
async function checkSource(forge: Forge, installation: Installation, result: Audit): Promise<Report | undefined> {
  const { digest, folder } = installation;
  const latest = folder ? await rereadFolder(forge, folder, result) : await reread(forge, installation, null);
  const isCurrent = typeof latest !== "string" && latest.report.digest === digest;
  const pin = pinOf(installation);
  const earlier = pin === null || isCurrent ? undefined : await reread(forge, installation, pin);
  const isGone = installation.start.kind === "endpoint" && typeof latest === "string";
  const pinned = isCurrent || isGone ? latest : earlier;
  if (typeof pinned === "string") result.trouble.push({ kind: "withdrawn", detail: pinned });
  else if (pinned) {
    result.trouble.push(...issuesWith(pinned.report, installation));
    result.not_checked.push(...(pinned.report.notChecked ?? []).map(({ check, reason }) => `${check} (${reason})`));
  }
  if (typeof latest !== "string" && !isCurrent && (pin === null || latest.report.version !== installation.version))
    noteUpdate(forge, installation, latest, result);
  return typeof pinned === "object" ? pinned.report : undefined;
}

function noteUpdate(forge: Forge, installation: Installation, latest: Reading, result: Audit): void {
  const { version, fitness_score, security_status } = fitnessEvaluator(forge, forge.settings.criteria).evaluate(
    latest,
  ).candidate;
  result.update = { version, digest: latest.report.digest, fitness_score, security_status };
  const faults = faultsOfUpdate(latest.report, installation);
  // An endpoint's newest version is the one in use.
  if (installation.start.kind === "endpoint") {
    const approved = reviewedReport(forge.store.installedFolder(installation));
    const changes = approved ? compareReports(approved, latest.report).changes.map(({ detail }) => detail) : [];
    const detail = ["It no longer answers as it did when it was approved.", ...faults, ...changes.slice(0, 5)].join(
      " ",
    );
    result.trouble.push({ kind: "tools-changed", detail });
    return;
  }
  const what = installation.folder ? "Its source folder" : `Its newest version, ${plainText(version ?? "", 40)},`;
  if (faults.length > 0) result.trouble.push({ kind: "bad-update", detail: `${what} is worse. ${faults.join(" ")}` });
}

/** A reading, or the reason why there is no such artefact any more. */
async function reread(forge: Forge, installation: Installation, version: string | null): Promise<Reading | string> {
  const reading = await readAgain(forge, installation, version);
  if (reading.status === "read") return reading;
  if (reading.reason === "upstream-off") throw new Error(reading.message);
  return reading.message;
}

async function rereadFolder(forge: Forge, folder: string, result: Audit): Promise<Reading | string> {
  const reading = forge.machine.disk.resolve(folder) ? await readFolder(forge, folder) : undefined;
  if (reading?.status === "read") return reading;
  result.not_checked.push("updates (its source folder no longer holds it)");
  return "gone";
}

/** An alarm that was among its concerns at approval has been accepted. An advisory is trouble until it is fixed. */
function issuesWith(report: Report, { digest, concerns, flagged_tools }: Installation): AuditIssue[] {
  const blockers = blockersOf(report);
  if (blockers.length > 0) return blockers.map((detail) => ({ kind: "blocked", detail }));
  const advisories = report.advisories.items.filter(({ affectsVersion }) => affectsVersion);
  const alarms = alarmsOf(report, concerns, "signal.advisory");
  const gained = report.flaggedToolNames.filter((tool) => !flagged_tools.includes(tool));
  const found: [AuditIssue["kind"], string | false][] = [
    ["republished", report.digest !== digest && "The installed version is now published with other bytes."],
    ["advisory", advisories.length > 0 && `Advisories affect it: ${someOf(advisories.map(({ id }) => id))}.`],
    ["alarm", alarms.length > 0 && alarms.join(" ")],
    ["alarm", gained.length > 0 && `It has flagged tools that were not approved: ${someOf(gained)}.`],
  ];
  return found.flatMap(([kind, detail]) => (detail ? [{ kind, detail }] : []));
}

function faultsOfUpdate(report: Report, { concerns, flagged_tools }: Installation): string[] {
  const blockers = blockersOf(report);
  const gained = report.flaggedToolNames.filter((tool) => !flagged_tools.includes(tool));
  return [
    ...(blockers.length > 0 ? blockers : alarmsOf(report, concerns, "signal.flagged-tool-added")),
    ...(gained.length > 0 ? [`It has ${counted(gained.length, "new flagged tool")}: ${someOf(gained)}.`] : []),
  ];
}

function alarmsOf(report: Report, accepted: string[], toldElsewhere: string): string[] {
  const alarms = verdictOf(report).signals.filter(({ kind, rule }) => kind === "alarm" && rule !== toldElsewhere);
  return alarms.map(({ detail }) => detail).filter((detail) => !accepted.includes(detail));
}
