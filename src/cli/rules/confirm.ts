import type { ConfiguredServer } from "../../clients/client.ts";
import type { ServerRules } from "../../clients/enforcement/enforcement.ts";
import { rulesOf } from "../../clients/enforcement/list.ts";
import type { Files } from "../../clients/files.ts";
import { placeKey } from "../../clients/find-servers.ts";
import { counted } from "../../model/text.ts";
import { formatDenyRule } from "../../rules/deny/format-rule.ts";
import { serversIn } from "../ledger/baseline.ts";
import { claimsInPlace, rulesOfClaim } from "../ledger/claimed-tools.ts";
import { claimsOf } from "../ledger/update.ts";
import { listNames } from "../terminal/layout.ts";
import type { Proposal } from "./proposal.ts";

const NAMES_ROOM = 240;

/** Reads the files as they would be, as the client would, and reports a rule that would not have the effect that is meant. */
export async function confirmRules(proposals: Proposal[], after: Files, isScopeChosen: boolean): Promise<void> {
  const servers = await serversIn(
    after,
    proposals.flatMap(({ server }): ConfiguredServer[] => (server ? [server] : [])),
  );
  const byPlace = new Map(servers.map((server) => [placeKey(server), server]));
  for (const proposal of proposals) {
    const server = proposal.server && byPlace.get(placeKey(proposal.server));
    if (proposal.isRefused) Object.assign(proposal, { deny: [], removed: [], choices: undefined });
    else if (server && proposal.enforced)
      confirm(proposal, await rulesOf(server, after), isScopeChosen && server.scope === "user");
  }
}

/** A rule stays as long as another server, or `protect`, claims it too. */
export async function confirmRemoval(proposals: Proposal[], after: Files): Promise<void> {
  for (const proposal of proposals) {
    const retained = new Set(claimsOf(proposal.after));
    const givenUp = claimsOf(proposal.before).filter((claim) => !retained.has(claim));
    const staying = new Set((await claimsInPlace(givenUp, after)).flatMap(rulesOfClaim));
    proposal.removed = proposal.isRefused ? [] : proposal.removed.filter((rule) => !staying.has(rule));
    if (staying.size > 0)
      proposal.notes.push(`Left ${counted(staying.size, "rule")} that another server, or protect, still needs.`);
  }
}

/** `mayBeNarrower` is set where the user asked for rules in one project, for a server that every project has. */
function confirm(proposal: Proposal, rules: ServerRules, mayBeNarrower: boolean): void {
  const { deny, kept, notes } = proposal;
  const shut = kept.filter((tool) => rules.effect(tool) === "deny");
  if (shut.length > 0) notes.push(`Another setting still denies ${listNames(shut, NAMES_ROOM)}.`);
  notes.push(...new Set([...deny, ...proposal.alreadyDenied].flatMap((tool) => rules.holdsOnlyHere?.(tool) ?? [])));
  const open = deny.filter((tool) => rules.effect(tool) !== "deny");
  if (open.length === 0) return;
  const isInOneProject = proposal.after.some(({ claims }) => claims.some(({ setting }) => setting.scope !== "user"));
  if (mayBeNarrower && isInOneProject) {
    notes.push("These rules hold in this project, and the server starts in every other one too.");
    return;
  }
  proposal.deny = deny.filter((tool) => rules.effect(tool) === "deny");
  const unnameable = open.filter((tool) => rules.usual && formatDenyRule(rules.usual, tool) === undefined);
  proposal.error =
    unnameable.length > 0
      ? {
          code: "inexpressible",
          message: `No rule can name ${listNames(unnameable, NAMES_ROOM)}: the client would read a pattern. Switch the server off instead.`,
        }
      : { code: "overruled", message: `Another setting switches ${listNames(open, NAMES_ROOM)} back on.` };
}
