import type { ConfiguredServer } from "../../clients/client.ts";
import { planDenial } from "../../clients/deny.ts";
import type { Files } from "../../clients/files.ts";
import { splitId } from "../../model/identifier.ts";
import { isOnThisDisk } from "../../model/launch/facts.ts";
import { unknownResult } from "../../model/no-record.ts";
import { type Query, queryOfEntry } from "../../model/query.ts";
import type { Result } from "../../model/result.ts";
import { sharedToolFindings, usesBareToolNames } from "../../rules/config/findings.ts";
import { check } from "../check/check.ts";
import type { CheckOptions } from "../check/checked.ts";
import { missedLiveCheck } from "../check/snapshot/snapshot-age.ts";
import { addEntryLists } from "../learn/entry-lists.ts";
import { sinceLastSeen } from "../state/last-seen.ts";
import { readChoices, toolsChosenFor } from "../state/tool-choices.ts";
import { type Item, isActive, reportOf, toolNamesOf } from "./item.ts";

export interface StackCheckOptions extends CheckOptions {
  packagesOnly?: boolean;
}

const WITHHELD = "Hosts, images and repositories are not looked up with --packages-only.";

/** Looks the servers up in one batch, reads the skills from disk, and sees which flagged tools are denied. */
export async function checkItems(items: Item[], files: Files, options: StackCheckOptions): Promise<void> {
  await checkServers(items, options);
  const local = items.filter(({ server }) => server?.launch && !server.disabled && isOnThisDisk(server.launch));
  if (local.length > 0) await (await import("../local-code/check-local.ts")).checkLocalCode(local, files, options);
  await addEntryLists(items, files, options.allTools);
  const skills = items.filter(({ server }) => !server);
  if (skills.length > 0) await (await import("./check-skills.ts")).checkSkills(skills, options);
  const choicesFor = readChoices();
  for (const item of items) {
    const flagged = reportOf(item)?.flaggedToolNames ?? [];
    if (!item.server || flagged.length === 0) continue;
    const kept = toolsChosenFor(choicesFor(item.server), "allow").filter((tool) => flagged.includes(tool));
    const unwanted = flagged.filter((tool) => !kept.includes(tool));
    item.kept = kept;
    item.plan = await planDenial(item.server, unwanted, files);
  }
  addSharedTools(items.filter(isActive));
}

/** Notes what changed in each record since this machine last saw it, and remembers it as seen. */
export async function addHistory(items: Item[]): Promise<void> {
  const seen = items.flatMap((item) => {
    // A starter record is older than what this machine last saw, and would read as a change.
    const report = missedLiveCheck(item.checked) ? undefined : reportOf(item);
    // Two skills or scripts may have one name, so what is on this disk is remembered by its place.
    const id = `local:${item.file}${item.server ? `#${item.name}` : ""}`;
    return report ? [{ item, report: item.server?.target.id ? report : { ...report, id } }] : [];
  });
  const changes = seen.length > 0 ? await sinceLastSeen(seen.map(({ report }) => report)) : [];
  for (const [index, { item }] of seen.entries()) item.since = changes[index];
}

/** What would be sent for a server: nothing if it is disabled, has no identifier or is withheld. */
export function queryFor(
  { target, disabled }: Pick<ConfiguredServer, "target" | "disabled">,
  packagesOnly = false,
): (Query & { type: "target" }) | undefined {
  if (disabled || target.id === null) return undefined;
  if (packagesOnly && !["npm", "pypi"].includes(splitId(target.id).source)) return undefined;
  return queryOfEntry(target);
}

async function checkServers(items: Item[], options: StackCheckOptions): Promise<void> {
  const asked: { item: Item; query: Query }[] = [];
  for (const item of items) {
    if (!item.server || item.server.disabled) continue;
    const query =
      item.server.target.id === null ? queryOfEntry(item.server.target) : queryFor(item.server, options.packagesOnly);
    if (query) asked.push({ item, query });
    else item.checked = notLookedUp(item.server);
  }
  const queries = asked.map(({ query }) => query);
  const answers = queries.length > 0 ? await check(queries, options) : [];
  for (const [index, { item }] of asked.entries()) item.checked = answers[index];
}

function notLookedUp({ target }: ConfiguredServer): Result {
  if (target.id === null) return unknownResult("local", "not-readable", target.reason);
  return { ...unknownResult("local", "not-readable", WITHHELD, target.id), reason: "withheld" };
}

function addSharedTools(items: Item[]): void {
  const offers = items.flatMap((item) =>
    item.server && usesBareToolNames(item.server.client.id) ? [{ item, ...item.server, tools: toolNamesOf(item) }] : [],
  );
  for (const own of offers) {
    const others = offers.filter(
      ({ client, name, table }) =>
        client === own.client && name !== own.name && (!table.project || table.project === own.table.project),
    );
    own.item.findings.push(...sharedToolFindings(own.tools, others, `${own.file}:${own.line}`));
  }
}
