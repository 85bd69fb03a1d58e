import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import type { JsonObject } from "../../model/json.ts";
import { namedBy } from "../../model/launch/launch.ts";
import { counted, plainText } from "../../model/text.ts";
import { compareReports, needsReview, type ReportComparison } from "../../rules/changes/compare-reports.ts";
import { chooseSource, SNAPSHOT_OPTION } from "../check/choose-source.ts";
import { parseArguments, UsageError, WAIT_OPTIONS, waitSeconds } from "../command.ts";
import { WRITE_OPTIONS } from "../confirm-and-write.ts";
import { unreadConfigs } from "../ledger/problems.ts";
import { POLICY_OPTION, readActivePolicies } from "../policy/active-policies.ts";
import { confirmAndApply } from "../protection/confirm-and-apply.ts";
import { planningFor } from "../protection/plan-protection.ts";
import { review } from "../protection/preview-outcome.ts";
import { openLines, outcomeJson, planLines } from "../protection/print.ts";
import { findUpgrades, isPinnedPackage, planUpgrades, type Upgrade } from "../protection/upgrade.ts";
import { chooseClient, chooseItems } from "../stack/choose-items.ts";
import { findServerItems, serversOf } from "../stack/find-items.ts";
import type { Item } from "../stack/item.ts";
import { groupBy, headingLines, indented } from "../stack/text/block.ts";
import { showName } from "../terminal/layout.ts";
import { createProgress } from "../terminal/progress.ts";
import { dim, plain, red, yellow } from "../terminal/style.ts";

export const help = `Usage: policylayer upgrade [<server>] [options]

Shows what the newest release of a pinned npm or PyPI package changes, asks
once, then moves the pin and the rules. With no name, every pinned package.
A release with an alarm is taken only when its server is named, in a terminal.

Options:
  --client <id>      Only in this client, such as claude-code or codex
  --policy <file>    Apply this policy too, beside those that are found
  --dry-run          Only show what would change
  --verbose          Show every change, and the whole diff
  --yes              Do not ask; needed where there is no terminal
  --timeout <secs>   How long to wait for a registry's scans (60)
  --registry <url>   Ask this registry, or "none" to scan in this process
  --snapshot <file>  Answer from a registry's export, with no network
  --json             Print JSON`;

const OPTIONS = {
  ...WAIT_OPTIONS,
  ...WRITE_OPTIONS,
  ...SNAPSHOT_OPTION,
  ...POLICY_OPTION,
  client: { type: "string" },
  verbose: { type: "boolean" },
} as const;
const MOST_LOW_CHANGES = 8;
const UNCOMPARED = "The pinned version could not be checked, so the two were not compared.";

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  const [name, ...extra] = positionals;
  if (extra.length > 0) throw new UsageError("Name one server, or none.");
  const client = chooseClient(values.client)?.id;
  const files = new Files(thisMachine());
  const all = await findServerItems(files);
  const named = name === undefined ? all : keyOrIdentifier(all, name, client, files);
  const items = named.filter(
    ({ server }) => server && isPinnedPackage(server) && (client ?? server.client.id) === server.client.id,
  );
  if (name !== undefined && items.length === 0)
    throw new UsageError(
      "It is not a pinned npm or PyPI package, so there is no pin to move. See policylayer protect.",
    );
  const checking = {
    ...chooseSource(values),
    waitSeconds: waitSeconds({ ...values, wait: true }),
    progress: createProgress(),
  };
  const { upgrades, problems, unrecorded } = await findUpgrades(serversOf(items), checking);
  const mayTakeAlarm = name !== undefined && !values.yes;
  const taken = upgrades.filter((upgrade) => mayTakeAlarm || alarmsOf(upgrade).length === 0);
  const planning = await planningFor(all, items, files, await readActivePolicies(values.policy));
  const { work, outcomes } = await review(await planUpgrades(taken, planning), planning.ownership.all, files);
  const held = upgrades
    .filter((upgrade) => !taken.includes(upgrade))
    .map(({ server }) => ({
      code: "alarm",
      message: `${showName(server.name)} was not upgraded, because its newest release has an alarm.`,
    }));
  const releases = groupBy(upgrades, ({ server }) => JSON.stringify(server.target)).flatMap((group) =>
    releaseLines(group, !!values.verbose),
  );
  const current = items.length - upgrades.length - problems.length - unrecorded;
  const opening = [
    ...releases,
    ...planLines(
      outcomes.filter(({ plan }) => plan.agreement || plan.error),
      work,
      !!values.verbose,
    ),
    ...(current > 0 || items.length === 0
      ? [
          dim(
            items.length === 0
              ? "No package is pinned."
              : `Up to date: ${counted(current, current < items.length ? "other server" : "server")}.`,
          ),
        ]
      : []),
    ...(unrecorded > 0
      ? [yellow(`Not checked: ${counted(unrecorded, "private package")} with no internal record.`)]
      : []),
  ];
  const outcomeOf = new Map(outcomes.map((outcome) => [outcome.plan.server, outcomeJson(outcome)]));
  const json = { servers: upgrades.map((upgrade) => ({ ...outcomeOf.get(upgrade.server), ...upgradeJson(upgrade) })) };
  const closing = upgrades.length + problems.length > 0 ? openLines(outcomes, held.length + problems.length) : [];
  const unread = name === undefined ? await unreadConfigs(client, files) : [];
  return confirmAndApply(
    { command: "upgrade", work, opening, closing, json, problems: [...held, ...problems, ...unread] },
    files,
    values,
  );
}

/** One key may be pinned to different versions in different clients, and all of them are meant. */
function keyOrIdentifier(all: Item[], name: string, client: string | undefined, files: Files): Item[] {
  const byKey = all.filter((item) => item.name === name);
  return byKey.length > 0 ? byKey : chooseItems(all, name, client, files);
}

function alarmsOf({ newer }: Upgrade): string[] {
  return newer.verdict.signals.flatMap(({ kind, detail }) => (kind === "alarm" ? [plainText(detail, 400)] : []));
}

function comparisonOf({ current, newer }: Upgrade): ReportComparison {
  return current?.status === "found"
    ? compareReports(current.report, newer.report)
    : { changes: [], limits: [UNCOMPARED] };
}

function upgradeJson(upgrade: Upgrade): JsonObject {
  const { client, name, file, target } = upgrade.server;
  const from = namedBy(target)?.version ?? null;
  return {
    client: client.id,
    name,
    file,
    id: namedBy(target)?.id ?? null,
    from,
    to: upgrade.newer.report.version,
    alarms: alarmsOf(upgrade),
    ...comparisonOf(upgrade),
  };
}

function releaseLines([upgrade]: [Upgrade, ...Upgrade[]], isVerbose: boolean): string[] {
  const { from, to, id } = upgradeJson(upgrade);
  const { changes, limits } = comparisonOf(upgrade);
  const shown = changes.slice(
    0,
    isVerbose ? undefined : changes.filter(({ severity }) => severity !== "Low").length + MOST_LOW_CHANGES,
  );
  const body = [
    ...alarmsOf(upgrade).map((text) => ({ text: `Alarm: ${text}`, paint: red })),
    ...shown.map((change) => ({
      text: `${change.severity}: ${plainText(change.detail, 600)}`,
      paint: needsReview(change) ? red : plain,
      hang: 2,
    })),
    ...(changes.length > shown.length
      ? [{ text: `and ${counted(changes.length - shown.length, "more Low change")}`, paint: dim }]
      : []),
    ...(changes.length + limits.length === 0 ? ["Nothing that was compared has changed."] : []),
    ...limits.map((text) => ({ text, paint: yellow })),
  ];
  return [
    ...headingLines(plainText(`${id} ${from} → ${to}`, 300), "", 0),
    ...body.flatMap((paragraph) => indented(paragraph, 2)),
    "",
  ];
}
