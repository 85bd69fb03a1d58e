import type { ConfiguredServer } from "../../clients/client.ts";
import type { ServerRules } from "../../clients/enforcement/enforcement.ts";
import { enforcementOf, rulesOf } from "../../clients/enforcement/list.ts";
import { offSettings } from "../../clients/enforcement/switch-off.ts";
import type { Files } from "../../clients/files.ts";
import type { JudgedTool, Report } from "../../model/report.ts";
import { type Violation, violationText } from "../../policy/admission.ts";
import { factsOf } from "../../policy/decide.ts";
import { everyTool, unlisted } from "../../policy/every-tool.ts";
import type { Decision, PresetName } from "../../policy/presets.ts";
import type { Subject } from "../../policy/subject.ts";
import type { Baseline } from "../ledger/baseline.ts";
import { claimsInPlace, toolsOfClaim } from "../ledger/claimed-tools.ts";
import { type Claim, recordFor } from "../ledger/ledger.ts";
import type { Ownership } from "../ledger/ownership.ts";
import { claimsOf, refuse, type Update } from "../ledger/update.ts";
import type { ActivePolicies } from "../policy/active-policies.ts";
import { subjectOfServer } from "../policy/server-subject.ts";
import type { Choices } from "../state/tool-choices.ts";
import { type Agreement, agreementKey } from "./agreements.ts";
import { fallbackEnforcementSettings, managedGuard, readerHooks } from "./plan-fallback.ts";
import { type Pins, pinClaims } from "./plan-pin.ts";
import { planTools, type ToolPlan } from "./plan-tools.ts";
import type { Runtime } from "./runtime.ts";

/** What the user wants for one server. */
export interface ProtectionRequest extends Pins {
  preset: PresetName;
  choices: Choices;
  switchOff?: boolean;
  isAlone?: boolean;
  /** Other clients that start it from the same file, and whose hooks are to cover it. */
  readers?: string[];
}

export interface Planning {
  files: Files;
  baseline: Baseline;
  ownership: Ownership;
  runtime: Runtime;
  company?: ActivePolicies;
}

/** What `protect` would do for one server. */
export interface ServerPlan extends Update {
  server: ConfiguredServer;
  /** Undefined to forget the one that there is. */
  agreement?: Agreement;
  report?: Report;
  /** Set when they are news that has to be remembered. */
  choices?: Choices;
  pinObstacle?: string;
  violations?: Violation[];
  lacksQuestion?: boolean;
  /** Something that it claims is not in the files yet. */
  isStale?: boolean;
  notes: string[];
}

const NO_SWITCH =
  "This client has no switch that can be reached, so all its tools are denied. It still starts: remove its entry.";

export async function planServer(request: ProtectionRequest, planning: Planning): Promise<ServerPlan> {
  const plan: ServerPlan = { server: request.server, report: request.report, before: [], after: [], notes: [] };
  return fillPlan(plan, request, planning).catch((error) => refuse(plan, error));
}

async function fillPlan(plan: ServerPlan, request: ProtectionRequest, planning: Planning): Promise<ServerPlan> {
  const { baseline, ownership } = planning;
  const { server, report, preset } = request;
  const original = baseline.original(server);
  const rules = await rulesOf(original, baseline.files);
  const pin = await pinClaims(request, planning);
  const subject = subjectAfter(request, pin.claims.length + pin.unowned.length > 0, original, planning.files);
  const company = planning.company?.admit(subject);
  const switchOff = request.switchOff || !!company?.violations.length;
  const off = switchOff ? offSettings(original, baseline.files) : [];
  const tools = toolsOf(request);
  const fromRules = await deniedByRulesApply(request, tools, planning);
  const choices = new Map([...fromRules.denied, ...request.choices]);
  const isShut = switchOff && off.length === 0;
  if (isShut) for (const { name } of tools) choices.set(name, "deny");
  const { hook, guard, canGuard } = await fallbackEnforcementSettings(original, preset, planning);
  const means = { rules, hook: hook.length > 0 ? enforcementOf(server.client).hook : undefined, canGuard };
  const toolPlan = planTools(tools, hasToolList(report), { preset, choices, company }, means);
  const listed = report && hasToolList(report) ? everyTool(report) : undefined;
  const readers = await readerHooks(request, planning);
  const claims = [
    ...pin.claims,
    ...(await listClaims(toolPlan, rules, baseline)),
    ...(await baseline.claim("hook", toolPlan.fallback === "hook" ? hook : [])),
    ...(await baseline.claim("hook", [...readers.values()].flat())),
    ...(await baseline.claim("guard", toolPlan.fallback === "guard" ? guard : managedGuard(original, listed, company))),
    ...(await baseline.claim("off", off)),
  ];
  return {
    ...plan,
    before: ownership.recordsOf(server),
    after: [...fromRules.records, recordFor("protect", server, claims)],
    unowned: pin.unowned,
    agreement: {
      ...agreementFor({ ...request, choices, readers: [...readers.keys()] }, tools, toolPlan, planning),
      subject,
    },
    violations: company?.violations,
    isStale: (await claimsInPlace(claims, planning.files)).length < claims.length,
    pinObstacle: pin.obstacle,
    lacksQuestion: toolPlan.lacksQuestion,
    notes: [
      ...(company?.violations ?? []).map((each) => `Against policy: ${violationText(each)}`),
      ...(isShut ? [NO_SWITCH] : []),
    ],
  };
}

/** The server as it will be once its pin is written. */
function subjectAfter(
  { server, report }: ProtectionRequest,
  getsPin: boolean,
  original: ConfiguredServer,
  files: Files,
): Subject {
  const isPinned = getsPin || subjectOfServer(original, report, files).isPinned;
  return { ...subjectOfServer(server, report, files), isPinned };
}

function agreementFor(
  request: ProtectionRequest,
  tools: JudgedTool[],
  { decisions, fallback }: ToolPlan,
  { runtime, files }: Planning,
): Agreement {
  const { server, report, preset, choices } = request;
  const { client, name, file, path, scope, table, target } = server;
  return {
    ...{ key: agreementKey(server), client: client.id, name, file, path, plugin: table.plugin?.name },
    project:
      table.project ??
      (scope === "project" || scope === "local"
        ? (files.projectFolders.find((folder) => files.isInside(folder, file)) ?? files.projectRoot)
        : undefined),
    ...{ id: target.id, version: report?.version ?? null, preset },
    digest: hasToolList(report) ? report?.digest : undefined,
    readers: request.readers?.length ? request.readers : undefined,
    isAlone: request.isAlone || undefined,
    hook: fallback === "hook" ? runtime : undefined,
    tools: tools.map((tool) => ({
      ...{ ...factsOf(tool), name: tool.name, wordingDigest: tool.wordingDigest },
      decision: decisions.get(tool.name) ?? "deny",
      isChosen: choices.has(tool.name) || undefined,
    })),
  };
}

export function hasToolList(report: Report | undefined): boolean {
  return !!report && (report.toolCount > 0 || report.surface.coverage === "complete");
}

function toolsOf({ report, choices }: ProtectionRequest): JudgedTool[] {
  const known = report ? everyTool(report) : [];
  const names = new Set(known.map(({ name }) => name));
  return [...known, ...[...choices.keys()].filter((name) => !names.has(name)).map((name) => unlisted(name, false))];
}

/** What `rules apply` denied stays denied, unless the user now chooses otherwise. */
async function deniedByRulesApply(
  { server, choices }: ProtectionRequest,
  tools: JudgedTool[],
  { ownership, files }: Planning,
): Promise<{ denied: [string, Decision][]; records: Update["after"] }> {
  const earlier = ownership.recordsOf(server).filter(({ owner }) => owner === "rules");
  if (earlier.length === 0) return { denied: [], records: [] };
  const toolsIn = toolsOfClaim(
    tools.map(({ name }) => name),
    (await rulesOf(server, files)).lists,
  );
  const isLifted = (tool: string): boolean => (choices.get(tool) ?? "deny") !== "deny";
  const stays = (claim: Claim): boolean => !!claim.hides || !toolsIn(claim).some(isLifted);
  const records = earlier.map((record) => ({ ...record, claims: record.claims.filter(stays) }));
  const held = [...(await claimsInPlace(claimsOf(records), files)), ...claimsOf(records).filter(({ hides }) => hides)];
  return { denied: held.flatMap(toolsIn).map((tool) => [tool, "deny"]), records };
}

async function listClaims(
  { deny, ask, expose, decisions }: ToolPlan,
  rules: ServerRules,
  baseline: Baseline,
): Promise<Claim[]> {
  const hides = [...decisions].flatMap(([name, decision]) => (decision === "deny" ? [name] : []));
  const only = await baseline.claim("only", expose ? (rules.exposeOnly?.(expose) ?? []) : []);
  return [
    ...(await baseline.claim("deny", deny.length > 0 ? (rules.deny?.(deny) ?? []) : [])),
    ...(await baseline.claim("ask", ask.length > 0 ? (rules.ask?.(ask) ?? []) : [])),
    ...only.map((claim) => ({ ...claim, hides })),
  ];
}
