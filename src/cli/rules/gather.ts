import type { Scope } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import type { CheckOptions } from "../check/checked.ts";
import { Baseline } from "../ledger/baseline.ts";
import type { LedgerRecord } from "../ledger/ledger.ts";
import { readOwnership } from "../ledger/ownership.ts";
import { checkItems } from "../stack/check-items.ts";
import { chooseItems } from "../stack/choose-items.ts";
import { findServerItems, serversOf } from "../stack/find-items.ts";
import type { Item } from "../stack/item.ts";
import { readChoices } from "../state/tool-choices.ts";
import { proposeRules } from "./apply.ts";
import type { Proposal } from "./proposal.ts";
import { addForeignRules, isRecordNamed, proposeRemoval } from "./remove.ts";
import { typedChoices } from "./typed-choices.ts";

/** Which servers a command is about. With no name, all of them. */
export interface Choice {
  name?: string;
  client?: string;
  scope?: Scope;
}

export interface Gathered {
  proposals: Proposal[];
  ledger: LedgerRecord[];
}

export async function proposalsToApply(
  choice: Choice,
  typed: { except?: string[]; deny?: string[] },
  files: Files,
  checking: CheckOptions,
): Promise<Gathered> {
  const all = await findServerItems(files);
  const ownership = await readOwnership(serversOf(all), files);
  // An entry that this project overrides still starts in every other folder.
  const items = choose(all, choice, files).filter(({ server }) => choice.name !== undefined || !server?.disabled);
  await checkItems(items, files, checking);
  const typedFor = typedChoices({ allow: typed.except, deny: typed.deny }, items, choice.name !== undefined);
  const [baseline, rememberedFor] = [await Baseline.of(serversOf(items), ownership.all, files), readChoices()];
  const proposals: Proposal[] = [];
  for (const item of items) {
    const { server, checked } = item;
    if (!server) continue;
    const choices = { remembered: rememberedFor(server), typed: typedFor(item) };
    proposals.push(
      await proposeRules(server, checked, { scope: choice.scope, ...choices, files, baseline, ownership }),
    );
  }
  return { proposals, ledger: ownership.all };
}

/** Nothing is looked up: the ledger says which rules are ours. */
export async function proposalsToRemove(choice: Choice, force: boolean | undefined, files: Files): Promise<Gathered> {
  const { name, client, scope } = choice;
  const all = await findServerItems(files);
  const ownership = await readOwnership(serversOf(all), files);
  const orphans = ownership.orphans.filter(
    (record) =>
      record.owner === "rules" &&
      (client ?? record.client) === record.client &&
      (name === undefined || isRecordNamed(record, name)),
  );
  // An overridden entry may hold rules too, and a server that is gone may have left some behind.
  const byKey = choose(all, { client }, files).filter((item) => item.name === name);
  const isSettled = name !== undefined && byKey.length + orphans.length > 0;
  const proposals: Proposal[] = [];
  for (const server of serversOf(isSettled ? byKey : choose(all, choice, files))) {
    proposals.push(await proposeRemoval(server, ownership.recordsOf(server), { scope, files }));
  }
  for (const record of orphans) proposals.push(await proposeRemoval(record, [record], { scope, files }));
  await addForeignRules(proposals, { servers: serversOf(all), ledger: ownership.all, force }, { scope, files });
  const worthShowing = proposals.filter(({ before, notes }) => name !== undefined || before.length + notes.length > 0);
  return { proposals: worthShowing, ledger: ownership.all };
}

function choose(all: Item[], { name, client }: Choice, files: Files): Item[] {
  const inClient = all.filter(({ server }) => client === undefined || server?.client.id === client);
  if (name === undefined) return inClient;
  const chosen = chooseItems(all, name, client, files);
  // The same server under the same key, where this project overrides it, is the one that starts in other folders.
  const isTwin = ({ server }: Item): boolean =>
    !!server?.overriddenBy &&
    !server.disabled &&
    serversOf(chosen).some((own) => own.name === server.name && own.target.id === server.target.id);
  return [...new Set([...chosen, ...inClient.filter(isTwin)])];
}
