import { splitId } from "../../model/identifier.ts";
import type { Report } from "../../model/report.ts";
import { guessKey } from "../../rules/deny/deny-rules.ts";
import type { MachineFacts } from "../../rules/fitness/facts.ts";
import { scoreFitness } from "../../rules/fitness/fitness.ts";
import { verdictOf } from "../../rules/verdict.ts";
import type { Host } from "../host.ts";
import type { Criteria } from "../settings-schema.ts";
import { changesWhatRuns } from "../setup/setup.ts";
import type { Candidate, Start } from "../store/records.ts";
import { findProgram, installedVersion } from "./programs.ts";
import type { Reading } from "./reading.ts";
import { cannotStart, programsOf, startOf } from "./start-method.ts";
import { unavailableChecks } from "./unavailable.ts";

export interface Evaluation {
  candidate: Candidate;
  reading: Reading;
}

/** Scores what a scan read. It fetches nothing. */
export interface Evaluator {
  evaluate(reading: Reading, start?: Start): Evaluation;
}

const LONGEST_NAME = 48;
const MOST_VARIABLES = 40;
const VARIABLE = /^[A-Z][A-Z0-9_]{0,63}$/;

export function fitnessEvaluator(host: Host, { keywords, licenses }: Criteria): Evaluator {
  return {
    evaluate(reading, start = startFor(reading)): Evaluation {
      const { report, manifest, files, folder } = reading;
      const machine = machineFacts(host, start);
      const unavailable = unavailableChecks(reading, host.upstreams);
      const candidate: Candidate = {
        name: nameOf(reading),
        id: report.id,
        kind: report.kind,
        version: report.version,
        digest: report.digest,
        description: report.description,
        folder,
        ...scoreFitness(report, { keywords, licenses, manifest, files, machine, unavailable }),
        identity: report.identity.confidence,
        grade: report.riskGrade,
        action: verdictOf(report).action,
        tool_count: report.toolCount,
        flagged_tools: report.flaggedToolNames,
        variables: variablesOf(report),
        needs: (report.needs ?? []).filter(({ kind, name }) => kind !== "variable" || !changesWhatRuns(name)),
        start,
        evaluated_at: host.now().toISOString(),
      };
      return { candidate, reading };
    },
  };
}

/** Any text as a name that fits `NAME`. Empty when it has no letter or digit to keep. */
export function toName(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-").slice(0, LONGEST_NAME).replace(/-$/, "");
}

function startFor({ report, manifest, imageDigest, address }: Reading): Start {
  if (address) return { kind: "endpoint", url: address };
  const { source } = splitId(report.id);
  if (manifest || source === "remote") return startOf(report, manifest ?? {}, imageDigest);
  return cannotStart("only the registry has read it", "Allow its upstream in POLICYLAYER_UPSTREAMS, and add it again.");
}

/** Clients expect a skill's folder to bear the name that the skill gives itself. */
function nameOf({ report, manifest }: Reading): string {
  const own = report.kind === "skill" ? toName(manifest?.name ?? "") : "";
  return own || toName(guessKey(report.id)) || "server";
}

function variablesOf({ code, skill }: Report): string[] {
  const names = new Set([...(skill?.variables ?? []), ...(code?.credentials ?? [])]);
  return [...names].filter((name) => VARIABLE.test(name) && !changesWhatRuns(name)).slice(0, MOST_VARIABLES);
}

function machineFacts({ machine }: Host, start: Start): MachineFacts {
  return {
    platform: machine.platform,
    nodeVersion: process.versions.node,
    hasProgram: (name) => findProgram(name, machine) !== undefined,
    clientVersion: (program) => installedVersion(program, machine),
    start: start.kind === "none" ? { refusal: start.reason } : { programs: programsOf(start) },
  };
}
