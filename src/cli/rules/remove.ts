import type { ConfiguredServer, Scope } from "../../clients/client.ts";
import { isOursToEdit } from "../../clients/enforcement/enforcement.ts";
import { rulesOf } from "../../clients/enforcement/list.ts";
import { type RuleList, ruleSetting, rulesIn } from "../../clients/enforcement/rule-list.ts";
import { slotOf } from "../../clients/enforcement/setting-edits.ts";
import type { Files } from "../../clients/files.ts";
import { splitId } from "../../model/identifier.ts";
import { counted } from "../../model/text.ts";
import { claimsInPlace, rulesOfClaim } from "../ledger/claimed-tools.ts";
import { type Claim, type LedgerRecord, recordFor } from "../ledger/ledger.ts";
import { claimsOf } from "../ledger/update.ts";
import { emptyProposal, type Proposal, proposalFor } from "./proposal.ts";

export interface RemoveOptions {
  scope?: Scope;
  files: Files;
}

export async function proposeRemoval(
  subject: ConfiguredServer | LedgerRecord,
  records: LedgerRecord[],
  { scope, files }: RemoveOptions,
): Promise<Proposal> {
  const isDoomed = ({ setting }: Claim): boolean => !scope || setting.scope === scope;
  const before = records.filter(({ owner, claims }) => owner === "rules" && claims.some(isDoomed));
  const after = before.map((record) => ({ ...record, claims: record.claims.filter((claim) => !isDoomed(claim)) }));
  const removed = (await claimsInPlace(claimsOf(before).filter(isDoomed), files)).flatMap(rulesOfClaim);
  const proposal = "claims" in subject ? emptyProposal(subject) : proposalFor(subject);
  return { ...proposal, before, after, removed: [...new Set(removed)] };
}

/** Adds the rules that someone else wrote to each proposal: to go with `force`, and otherwise to be mentioned. */
export async function addForeignRules(
  proposals: Proposal[],
  context: { servers: ConfiguredServer[]; ledger: LedgerRecord[]; force?: boolean },
  { scope, files }: RemoveOptions,
): Promise<void> {
  const ours = new Set(claimsOf(context.ledger).map(({ setting }) => slotOf(setting)));
  const byServer = await rulesByServer(context.servers, files);
  for (const proposal of proposals) {
    const { server } = proposal;
    const present = (server && byServer.get(server)) ?? [];
    const theirs = present.filter(({ setting }) => !ours.has(slotOf(setting)) && (!scope || setting.scope === scope));
    if (!server || theirs.length === 0) continue;
    if (!context.force)
      proposal.notes.push(`Left ${counted(theirs.length, "rule")} that policylayer did not write. See --force.`);
    else {
      proposal.before.push({ ...recordFor("rules", server, theirs), key: "foreign" });
      proposal.removed.push(...theirs.flatMap(rulesOfClaim));
    }
  }
}

export function isRecordNamed({ name, id }: LedgerRecord, wanted: string): boolean {
  return name === wanted || (id !== null && [id, splitId(id).name].includes(wanted));
}

/** In a shared list, `git_` also begins the rules of a server called `git_hub`, so the longest prefix takes a rule. */
async function rulesByServer(servers: ConfiguredServer[], files: Files): Promise<Map<ConfiguredServer, Claim[]>> {
  const lists = new Map<string, { list: RuleList; byPrefix: Map<string, ConfiguredServer[]> }>();
  for (const server of servers) {
    for (const list of (await rulesOf(server, files)).lists.filter(isOursToEdit)) {
      const key = JSON.stringify([list.file, list.path]);
      const shared = lists.get(key) ?? { list, byPrefix: new Map() };
      lists.set(key, shared);
      shared.byPrefix.set(list.prefix, [...new Set([...(shared.byPrefix.get(list.prefix) ?? []), server])]);
    }
  }
  const found = new Map(servers.map((server): [ConfiguredServer, Claim[]] => [server, []]));
  for (const { list, byPrefix } of lists.values()) {
    for (const rule of await rulesIn(list, files)) {
      const owners = ownersOf(rule, byPrefix);
      // A rule that could be either of two servers' is nobody's to take out.
      if (new Set(owners.map(({ name }) => name)).size !== 1) continue;
      for (const server of owners) found.get(server)?.push({ purpose: "deny", setting: ruleSetting(list, rule) });
    }
  }
  return found;
}

function ownersOf(rule: string, byPrefix: Map<string, ConfiguredServer[]>): ConfiguredServer[] {
  for (let length = rule.length; length >= 0; length--) {
    const owners = byPrefix.get(rule.slice(0, length));
    if (owners) return owners;
  }
  return [];
}
