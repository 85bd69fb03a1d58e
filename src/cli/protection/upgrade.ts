import type { ConfiguredServer } from "../../clients/client.ts";
import { formatTarget, splitId } from "../../model/identifier.ts";
import { namedBy } from "../../model/launch/launch.ts";
import { queryOfEntry } from "../../model/query.ts";
import type { FoundResult } from "../../model/result.ts";
import { violationText } from "../../policy/admission.ts";
import { newerVersion } from "../../sources/versions.ts";
import { check } from "../check/check.ts";
import type { Checked, CheckOptions } from "../check/checked.ts";
import { missedLiveCheck } from "../check/snapshot/snapshot-age.ts";
import { subjectOfServer } from "../policy/server-subject.ts";
import type { Problem } from "../report-error.ts";
import { proposeRules } from "../rules/apply.ts";
import { readChoices } from "../state/tool-choices.ts";
import { agreementKey, readAgreements } from "./agreements.ts";
import { pinClaims } from "./plan-pin.ts";
import { type Planning, planServer, type ServerPlan } from "./plan-server.ts";

/** A pinned entry for which there is a newer release. */
export interface Upgrade {
  server: ConfiguredServer;
  /** The check of the pinned version, which may have failed: a release that is gone can still be left. */
  current: Checked | undefined;
  newer: FoundResult;
}

/** Only a package's releases have an order that we can rely on. */
export function isPinnedPackage({ target, disabled }: ConfiguredServer): boolean {
  const named = namedBy(target);
  return !disabled && !!named?.version && ["npm", "pypi"].includes(splitId(named.id).source);
}

export async function findUpgrades(
  servers: ConfiguredServer[],
  checking: CheckOptions,
): Promise<{ upgrades: Upgrade[]; problems: Problem[]; unrecorded: number }> {
  const pinned = servers
    .flatMap(({ target }) => queryOfEntry(target) ?? [])
    .map((query) => ({ ...query, doubt: undefined, cutoff: undefined, launch: {} }));
  const targets = pinned.map(({ target }) => target);
  const queries = [...pinned, ...pinned.map((query) => ({ ...query, target: { ...query.target, version: null } }))];
  const answers = queries.length > 0 ? await check(queries, { ...checking, allTools: true }) : [];
  const [upgrades, problems]: [Upgrade[], Problem[]] = [[], []];
  let unrecorded = 0;
  for (const [at, server] of servers.entries()) {
    const [target, newer] = [targets[at], answers[servers.length + at]];
    if (!target || !newer) continue;
    // A private package that the company has not published has no releases to know of.
    if (server.target.id === null && newer.status === "unknown" && newer.source === "local") unrecorded++;
    else if (newer.status !== "found" || missedLiveCheck(newer)) problems.push(whyUnknown(formatTarget(target), newer));
    else if (newerVersion(target.id, target.version, newer.report.version))
      upgrades.push({ server, current: answers[at], newer });
  }
  return { upgrades, problems, unrecorded };
}

/** Moves the pin, and with it whatever `protect` or `rules apply` wrote for the server. */
export async function planUpgrades(upgrades: Upgrade[], planning: Planning): Promise<ServerPlan[]> {
  const [agreements, choicesFor] = [readAgreements(), readChoices()];
  const plans: ServerPlan[] = [];
  for (const { server, newer } of upgrades) {
    const [violation] =
      planning.company?.admit({ ...subjectOfServer(server, newer.report, planning.files), isPinned: true })
        .violations ?? [];
    if (violation) {
      plans.push(refused(server, "policy", `Its newest release is against policy. ${violationText(violation)}`));
      continue;
    }
    const request = { server, report: newer.report, choices: choicesFor(server), pin: true };
    const { preset, readers, isAlone } = agreements.get(agreementKey(server)) ?? {};
    const plan = preset
      ? await planServer({ ...request, preset, readers, isAlone }, planning)
      : await planUnprotected(server, newer, planning);
    // Rules for a release that will not run could let through what the running one does under the same name.
    plans.push(plan.pinObstacle ? refused(server, "unpinnable", `Its pin cannot be moved. ${plan.pinObstacle}`) : plan);
  }
  return plans;
}

function refused(server: ConfiguredServer, code: string, message: string): ServerPlan {
  return { server, before: [], after: [], notes: [], isRefused: true, error: { code, message } };
}

async function planUnprotected(server: ConfiguredServer, newer: FoundResult, planning: Planning): Promise<ServerPlan> {
  const { claims, unowned, obstacle } = await pinClaims({ server, report: newer.report, pin: true }, planning);
  const hasRules = planning.ownership.recordsOf(server).some(({ owner }) => owner === "rules");
  const choices = { remembered: readChoices()(server), typed: new Map() };
  const {
    before = [],
    after = [],
    error,
  } = hasRules ? await proposeRules(server, newer, { ...planning, ...choices }) : {};
  return {
    server,
    report: newer.report,
    before,
    after,
    unowned: [...claims, ...unowned],
    pinObstacle: obstacle,
    notes: [],
    error,
  };
}

function whyUnknown(name: string, answer: Checked): Problem {
  const cause =
    answer.status === "failed"
      ? answer.error
      : answer.status === "found"
        ? missedLiveCheck(answer)
        : { code: "unknown", message: answer.message };
  return {
    code: cause?.code ?? "unknown",
    message: `Whether ${name} has a newer release is not known. ${cause?.message ?? ""}`,
  };
}
