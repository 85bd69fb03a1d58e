import type { ConfiguredServer } from "../../clients/client.ts";
import { isSharedConfig, otherReadersHere } from "../../clients/enforcement/other-readers.ts";
import type { Files } from "../../clients/files.ts";
import { counted, plainText } from "../../model/text.ts";
import { DEFAULT_PRESET, type Decision, PRESET_NAMES, type PresetName } from "../../policy/presets.ts";
import { check } from "../check/check.ts";
import type { CheckOptions } from "../check/checked.ts";
import { snapshotNotice } from "../check/snapshot/snapshot-age.ts";
import type { WriteFlags } from "../confirm-and-write.ts";
import { Baseline } from "../ledger/baseline.ts";
import { readOwnership } from "../ledger/ownership.ts";
import { unreadConfigs } from "../ledger/problems.ts";
import type { ActivePolicies } from "../policy/active-policies.ts";
import { subjectOfServer } from "../policy/server-subject.ts";
import { whyNoRules } from "../rules/notes.ts";
import { checkItems } from "../stack/check-items.ts";
import { findServerItems, serversOf } from "../stack/find-items.ts";
import { type Item, reportOf } from "../stack/item.ts";
import { areSameChoices, readChoices } from "../state/tool-choices.ts";
import { layOut, showName } from "../terminal/layout.ts";
import { bold, red, yellow } from "../terminal/style.ts";
import { agreementKey, readAgreements } from "./agreements.ts";
import { alarmsOf, offerToSwitchOff } from "./alarms.ts";
import type { ChangeProposal } from "./confirm-and-apply.ts";
import { unpinnedBridge } from "./plan-pin.ts";
import { type Planning, planServer, type ServerPlan } from "./plan-server.ts";
import { review } from "./preview-outcome.ts";
import { openLines, outcomeJson, planLines } from "./print.ts";
import { staleAgreements } from "./remove.ts";
import { currentRuntime } from "./runtime.ts";
import { choicesFromFlags } from "./tool-flags.ts";

export interface ProtectOptions extends WriteFlags {
  client?: string;
  /** By default each server keeps the one that it has. */
  preset?: PresetName;
  pin: boolean;
  typed: Partial<Record<Decision, string[]>>;
  verbose?: boolean;
  company?: ActivePolicies;
}

/** Checks the stack, and works out the pins and rules that make the preset bind in every client. */
export async function planProtection(
  options: ProtectOptions,
  files: Files,
  checking: CheckOptions,
): Promise<ChangeProposal> {
  const all = await findServerItems(files);
  // An entry that this project overrides still starts in every other folder.
  const items = all.filter(
    ({ server }) => server && !server.disabled && (options.client ?? server.client.id) === server.client.id,
  );
  await checkItems(items, files, { ...checking, allTools: true });
  const failed = items.flatMap((item) =>
    [whyNoRules(item.checked)].flatMap((why) => (why?.error ? [{ item, error: why.error, notes: why.notes }] : [])),
  );
  const planning = await planningFor(all, items, files, options.company);
  const plans = await planItems(
    items.filter((item) => !failed.some((each) => each.item === item)),
    options,
    planning,
    options.pin ? await bridgeVersions(serversOf(items), checking) : new Map(),
  );
  const { work, outcomes } = await review(plans, planning.ownership.all, files);
  for (const key of staleAgreements(serversOf(all), options.client, files)) work.agreements.set(key, undefined);
  const presets =
    [...new Set(plans.flatMap(({ agreement }) => agreement?.preset ?? []))].join(" and ") || DEFAULT_PRESET;
  const clients = new Set(serversOf(items).map(({ client }) => client));
  const title = `Protecting ${counted(items.length, "server")} in ${counted(clients.size, "client")} with the ${presets} preset.`;
  const alarms = new Map(items.map((item) => [item.server, alarmsOf(item)]));
  return {
    command: "protect",
    work,
    opening: [
      ...noticesOf(items).flatMap((text) => layOut({ text, paint: yellow })),
      ...(items.length > 0 ? [bold(title), ""] : ["No MCP servers were found."]),
      ...planLines(outcomes, work, !!options.verbose),
      ...failed.flatMap(({ item, error, notes }) =>
        layOut({
          text: `${showName(item.name)} was not checked, and is left as it is. ${plainText([error.message, ...notes].join(" "), 900)}`,
          paint: red,
        }),
      ),
    ],
    closing: items.length > 0 ? openLines(outcomes, failed.length) : [],
    json: {
      servers: [
        ...outcomes.map((outcome) => ({ ...outcomeJson(outcome), alarms: alarms.get(outcome.plan.server) })),
        ...failed.map(({ item, error }) => ({
          client: item.clients[0]?.id,
          name: item.name,
          file: item.file,
          protection: null,
          error,
        })),
      ],
      open: outcomes.filter(({ open, plan }) => open.length > 0 || plan.error).length + failed.length,
    },
    problems: [...(await unreadConfigs(options.client, files)), ...failed.map(({ error }) => error)],
  };
}

export async function planningFor(
  all: Item[],
  chosen: Item[],
  files: Files,
  company?: ActivePolicies,
): Promise<Planning> {
  const ownership = await readOwnership(serversOf(all), files);
  return {
    files,
    ownership,
    company,
    baseline: await Baseline.of(serversOf(chosen), ownership.all, files),
    runtime: currentRuntime(),
  };
}

async function planItems(
  items: Item[],
  options: ProtectOptions,
  planning: Planning,
  bridges: Map<string, string>,
): Promise<ServerPlan[]> {
  const [typedFor, rememberedFor, agreements] = [
    choicesFromFlags(options.typed, items),
    readChoices(),
    readAgreements(),
  ];
  const toSwitchOff = await offerToSwitchOff(items, options);
  const plans: ServerPlan[] = [];
  for (const item of items) {
    const { server } = item;
    if (!server) continue;
    const [report, earlier] = [reportOf(item), agreements.get(agreementKey(server))];
    // A list that cannot be had today is no reason to drop the rules that were made from it.
    if (!report && earlier?.digest !== undefined && earlier.id === server.target.id) {
      plans.push({
        server,
        before: [],
        after: [],
        notes: [],
        error: {
          code: "not-checked",
          message: "Its tools could not be had now, so it keeps the protection that it has.",
        },
      });
      continue;
    }
    const choices = new Map([...rememberedFor(server), ...typedFor(item)]);
    // New tools are held back by the preset alone, so a company's is the least that a server gets.
    const presets = [
      options.preset ?? earlier?.preset,
      ...(options.company?.admit(subjectOfServer(server, report, planning.files)).files ?? []).map(
        ({ text }) => text.preset,
      ),
    ];
    const preset = PRESET_NAMES.findLast((name) => presets.includes(name)) ?? DEFAULT_PRESET;
    const bridgeVersion = bridges.get(unpinnedBridge(server)?.id ?? "");
    const readers = !isSharedConfig(server) ? [] : options.client ? earlier?.readers : otherReadersHere(planning.files);
    const plan = await planServer(
      { server, report, preset, choices, pin: options.pin, switchOff: toSwitchOff.has(item), bridgeVersion, readers },
      planning,
    );
    plans.push({ ...plan, choices: areSameChoices(choices, rememberedFor(server)) ? undefined : choices });
  }
  return plans;
}

/** The current release of each bridge that is left open, unless its check raised an alarm. */
async function bridgeVersions(servers: ConfiguredServer[], checking: CheckOptions): Promise<Map<string, string>> {
  const ids = [...new Set(servers.flatMap((server) => unpinnedBridge(server)?.id ?? []))];
  const answers =
    ids.length > 0
      ? await check(
          ids.map((id) => ({ type: "target", target: { id, version: null } })),
          checking,
        )
      : [];
  const calm = answers.flatMap((answer) =>
    answer.status === "found" && answer.verdict.signals.every(({ kind }) => kind !== "alarm") ? answer.report : [],
  );
  return new Map(calm.flatMap(({ id, version }) => (version ? [[id, version]] : [])));
}

function noticesOf(items: Item[]): string[] {
  return [...new Set(items.flatMap(({ checked }) => (checked?.status === "found" && snapshotNotice(checked)) || []))];
}
