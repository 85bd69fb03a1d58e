import type { ConfiguredServer } from "../../clients/client.ts";
import type { Files } from "../../clients/files.ts";
import { counted, plainText } from "../../model/text.ts";
import type { LedgerRecord } from "../ledger/ledger.ts";
import { readOwnership } from "../ledger/ownership.ts";
import { planUpdates, type Update } from "../ledger/update.ts";
import { findServerItems, serversOf } from "../stack/find-items.ts";
import { layOut, listNames } from "../terminal/layout.ts";
import { type Agreement, agreementKey, readAgreements } from "./agreements.ts";
import type { ChangeProposal } from "./confirm-and-apply.ts";

/** Takes out all that `protect` wrote for the user's servers and this project's. Nothing is looked up. */
export async function offerRemoval(clientId: string | undefined, files: Files): Promise<ChangeProposal> {
  const all = serversOf(await findServerItems(files));
  const ownership = await readOwnership(all, files);
  const isChosen = (client: string): boolean => (clientId ?? client) === client;
  const servers = all.filter(({ client }) => isChosen(client.id));
  const records = [...servers.flatMap(ownership.recordsOf), ...ownership.orphans].filter(
    ({ owner, client }) => owner === "protect" && isChosen(client),
  );
  const taken = new Set(records);
  const others = ownership.all.filter(
    (record) => record.owner === "protect" && isChosen(record.client) && !taken.has(record),
  );
  const isGone = ({ entry }: LedgerRecord): boolean => !!entry && !files.resolve(entry.file);
  const updates = [
    ...records.map((record): Update => ({ before: [record], after: [] })),
    ...others.filter(isGone).map(outOfUserFiles),
  ];
  const elsewhere = new Set(others.flatMap((record) => (isGone(record) ? [] : (record.entry?.file ?? []))));
  const changes = await planUpdates(updates, ownership.all, files);
  const refused = new Set(records.filter((_, at) => updates[at]?.isRefused).map(placeOf));
  const keys = new Set([...servers.map(agreementKey), ...staleAgreements(all, clientId, files)]);
  const gone = [...readAgreements().values()].filter(
    (agreement) => keys.has(agreement.key) && !refused.has(placeOf(agreement)),
  );
  const names = [...new Set([...records, ...gone].map(({ name }) => name))];
  return {
    command: "protect",
    work: { updates, changes, agreements: new Map(gone.map(({ key }) => [key, undefined])), choices: [] },
    opening: [
      names.length > 0
        ? `Taking the protection off ${counted(names.length, "server")}: ${listNames(names, 240)}`
        : "Nothing here is protected.",
    ],
    closing:
      elsewhere.size > 0
        ? layOut(
            `Still protected, and so any hook stays until you run this there too: ${plainText([...elsewhere].join(", "), 600)}`,
          )
        : [],
    json: { servers: gone.map(({ client, name, file, id }) => ({ client, name, file, id, protection: null })) },
    problems: [],
  };
}

/** A project that is gone must not keep a hook in the user's settings. It may only have moved, so the rest stays claimed. */
function outOfUserFiles(record: LedgerRecord): Update {
  return {
    before: [record],
    after: [{ ...record, claims: record.claims.filter(({ setting }) => setting.scope !== "user") }],
  };
}

/** The keys of agreements whose entry is gone, or whose project is. Another project's entry cannot be seen from here. */
export function staleAgreements(servers: ConfiguredServer[], clientId: string | undefined, files: Files): string[] {
  const present = new Set(servers.map(agreementKey));
  const isInSight = ({ project }: Agreement): boolean =>
    !project || !files.resolve(project) || files.projectFolders.includes(project);
  const isStale = (agreement: Agreement): boolean =>
    (clientId ?? agreement.client) === agreement.client &&
    !present.has(agreement.key) &&
    !files.isBroken(agreement.file) &&
    isInSight(agreement);
  return [...readAgreements().values()].filter(isStale).map(({ key }) => key);
}

function placeOf({ client, name }: LedgerRecord | Agreement): string {
  return `${client} ${name}`;
}
