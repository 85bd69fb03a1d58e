import type { ConfiguredServer } from "../../clients/client.ts";
import { EditRefused, sameValue } from "../../clients/edit/edit.ts";
import type { FileChange } from "../../clients/edit/plan.ts";
import { isSharedConfig, otherReadersHere } from "../../clients/enforcement/other-readers.ts";
import type { Files } from "../../clients/files.ts";
import { findServers } from "../../clients/find-servers.ts";
import type { Report } from "../../model/report.ts";
import { someOf } from "../../model/text.ts";
import { everyTool } from "../../policy/every-tool.ts";
import { DEFAULT_PRESET, type Decision, PRESET_NAMES } from "../../policy/presets.ts";
import type { EntryPlace, Planned, Protection, Protector, Restrictions } from "../../skillforge/protector.ts";
import { Refusal } from "../../skillforge/refusal.ts";
import { Baseline } from "../ledger/baseline.ts";
import { type LedgerRecord, readLedger } from "../ledger/ledger.ts";
import { readOwnership } from "../ledger/ownership.ts";
import { planUpdates, type Update } from "../ledger/update.ts";
import { readActivePolicies } from "../policy/active-policies.ts";
import { subjectOfServer } from "../policy/server-subject.ts";
import { agreementKey, readAgreements } from "../protection/agreements.ts";
import { applyChanges, type Work } from "../protection/apply-changes.ts";
import { planServer } from "../protection/plan-server.ts";
import { review } from "../protection/preview-outcome.ts";
import { currentRuntime } from "../protection/runtime.ts";
import { protectionStatusOf } from "../protection/status.ts";
import { type Choices, readChoices } from "../state/tool-choices.ts";
import { isInternal, requireOwnIndex } from "./internal-packages.ts";
import { admitSkill, refuseViolations } from "./policy-check.ts";
import { typedChoices } from "./tool-choices.ts";

export function protectorFor(registry: string | null): Protector {
  return { admitSkill, protect: (...request) => protect(registry, ...request), unwrap, withdraw, lapsed };
}

async function protect(
  registry: string | null,
  place: EntryPlace,
  report: Report | undefined,
  flagged: string[],
  wanted: Restrictions,
  files: Files,
): Promise<Protection> {
  const servers = await findServers(files, { clients: [place.client] });
  const server = servers.find((each) => isAt(each, place));
  if (!server) throw new Refusal("cannot-install", `${place.client.name} would not load an entry in ${place.file}.`);
  if (registry && report && (await isInternal(registry, report.id))) await requireOwnIndex(registry, server, files);
  const company = await readActivePolicies([], { cwd: files.machine.cwd });
  const admission = company?.admit(subjectOfServer(server, report, files));
  refuseViolations(admission);
  const ownership = await readOwnership(servers, files);
  const baseline = await Baseline.of([server], ownership.all, files);
  const earlier = readAgreements().get(agreementKey(server));
  const known = report ? everyTool(report).map(({ name }) => name) : flagged;
  const chosen: Choices = new Map([
    ...denying(wanted.alreadyDenied),
    ...readChoices()(server),
    ...typedChoices(wanted, known, report),
  ]);
  // What `learn` added to an agreement is not in the report, and must not come loose.
  const learnt = earlier?.id === server.target.id ? earlier.tools : [];
  const carried: [string, Decision][] = [
    ...learnt
      .filter(
        ({ name, decision }) =>
          decision !== "allow" && !known.includes(name) && report?.surface.coverage !== "complete",
      )
      .map(({ name, decision }): [string, Decision] => [name, decision]),
    ...denying(report ? [] : flagged),
  ];
  const presets = [wanted.preset ?? earlier?.preset, ...(admission?.files ?? []).map(({ text }) => text.preset)];
  const preset = PRESET_NAMES.findLast((name) => presets.includes(name)) ?? DEFAULT_PRESET;
  const readers = isSharedConfig(server) ? otherReadersHere(files) : [];
  const isAlone = !earlier || earlier.isAlone;
  const request = { server, report, preset, choices: new Map([...carried, ...chosen]), pin: false, readers, isAlone };
  const plan = {
    ...(await planServer(request, { files, ownership, baseline, company, runtime: currentRuntime() })),
    choices: chosen,
  };
  const { work, outcomes } = await review([plan], ownership.all, files);
  const { protectionStatus, open = [] } = outcomes[0] ?? {};
  if (!protectionStatus) throw refusalOf(plan);
  const given = (decision: Decision): string[] => known.filter((tool) => protectionStatus.effect(tool) === decision);
  const overruled = given("deny").filter((tool) => (chosen.get(tool) ?? "deny") !== "deny");
  return {
    ...{
      ...planned(work),
      by: protectionStatus.by,
      newTools: protectionStatus.newTools,
      preset,
      deny: given("deny"),
      ask: given("ask"),
    },
    unenforced: protectionStatus.lapsed,
    open: [
      ...open,
      ...(overruled.length > 0
        ? [`Another rule, or a client that cannot ask, still denies ${someOf(overruled)}.`]
        : []),
    ],
  };
}

async function unwrap(place: EntryPlace, files: Files): Promise<FileChange[]> {
  const ofCommand = (record: LedgerRecord): LedgerRecord => ({
    ...record,
    claims: record.claims.filter(({ purpose }) => purpose === "guard"),
  });
  return (await undoing(recordsAt(place).map(ofCommand), files)).changes;
}

async function withdraw(place: EntryPlace, files: Files): Promise<Planned> {
  const servers = (await findServers(files, { clients: [place.client] })).filter((each) => isAt(each, place));
  return planned({
    ...(await undoing(recordsAt(place), files)),
    agreements: new Map([[agreementKey(place), undefined]]),
    choices: servers.map((server) => [server, new Map()]),
  });
}

async function lapsed(server: ConfiguredServer, flagged: string[], files: Files): Promise<string[]> {
  const agreement = readAgreements().get(agreementKey(server));
  const protectionStatus = await protectionStatusOf(server, agreement, files);
  if (agreement) return protectionStatus.lapsed;
  const choices = readChoices()(server);
  return flagged.filter((tool) => protectionStatus.effect(tool) === "allow" && choices.get(tool) !== "allow");
}

async function undoing(records: LedgerRecord[], files: Files): Promise<Pick<Work, "updates" | "changes">> {
  const update: Update = { before: records, after: [] };
  const changes = await planUpdates([update], readLedger(), files);
  if (update.isRefused) throw refusalOf(update);
  return { updates: [update], changes };
}

function denying(tools: string[] = []): [string, Decision][] {
  return tools.map((name) => [name, "deny"]);
}

function planned(work: Work): Planned {
  return { changes: work.changes, commit: (changes) => applyChanges({ ...work, changes }) };
}

function refusalOf({ error }: Update): EditRefused {
  const code = error?.code === "unreadable" ? error.code : "unsupported";
  return new EditRefused(code, error?.message ?? "Its rules could not be planned.");
}

function recordsAt(place: EntryPlace): LedgerRecord[] {
  return readLedger().filter(({ client, entry }) => client === place.client.id && entry && isAt(entry, place));
}

function isAt({ file, path }: Pick<EntryPlace, "file" | "path">, place: EntryPlace): boolean {
  return file === place.file && sameValue(path, place.path);
}
