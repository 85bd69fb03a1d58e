import { basename } from "node:path";
import type { ConfiguredServer } from "../../clients/client.ts";
import { sameValue, valueKey } from "../../clients/edit/edit.ts";
import { preview } from "../../clients/edit/preview.ts";
import type { Files } from "../../clients/files.ts";
import { placeKey } from "../../clients/find-servers.ts";
import { splitId } from "../../model/identifier.ts";
import { namedBy } from "../../model/launch/launch.ts";
import { localReader } from "../../model/launch/local-program.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { mayBeSecret } from "../../model/launch/secret-shapes.ts";
import { hasWord } from "../hook/changed-entry.ts";
import { serversIn } from "../ledger/baseline.ts";
import type { LedgerRecord } from "../ledger/ledger.ts";
import { planUpdates } from "../ledger/update.ts";
import { listNames } from "../terminal/layout.ts";
import { type Agreement, agreementKey, readAgreements, unagreedTools } from "./agreements.ts";
import type { Work } from "./apply-changes.ts";
import { hasToolList, type ServerPlan } from "./plan-server.ts";
import { type ProtectionStatus, protectionStatusOf } from "./status.ts";

/** One server as it would stand once the work is done. */
export interface Outcome {
  plan: ServerPlan;
  /** Undefined when its plan was refused. */
  protectionStatus?: ProtectionStatus;
  isOff: boolean;
  /** Tools that are new or changed since the last agreement, and that this one takes in. */
  news: string[];
  /** What still gets through, in sentences. */
  open: string[];
}

const NAMES_ROOM = 160;
const UNCOVERED = "Neither a list, a hook nor guard can cover it here, so it is advisory only.";
const NO_LIST = "Its tools are not known";

/** Plans the files, and reads them as they would then be, as each client would. Nothing is called in place on trust. */
export async function review(
  plans: ServerPlan[],
  ledger: LedgerRecord[],
  files: Files,
): Promise<{ work: Work; outcomes: Outcome[] }> {
  const changes = await planUpdates(plans, ledger, files);
  const after = preview(files, changes);
  const servers = new Map(
    (
      await serversIn(
        after,
        plans.map(({ server }) => server),
      )
    ).map((server) => [placeKey(server), server]),
  );
  const stored = readAgreements();
  const work: Work = { updates: plans, changes, agreements: new Map(), choices: [] };
  const outcomes: Outcome[] = [];
  for (const plan of plans) {
    const [key, server] = [agreementKey(plan.server), servers.get(placeKey(plan.server))];
    if (plan.isRefused || !server || !plan.agreement) {
      outcomes.push({ plan, isOff: false, news: [], open: [] });
      continue;
    }
    const outcome = await outcomeOf(plan, server, plan.agreement, stored.get(key), after);
    const isAdvisory = outcome.protectionStatus?.by === null || undefined;
    const holdsNewTools = (outcome.protectionStatus?.newTools ?? "open") !== "open" || undefined;
    const agreement = { ...plan.agreement, launchText: launchTextOf(server), isAdvisory, holdsNewTools };
    if (valueKey(agreement) !== valueKey(stored.get(key) ?? null)) work.agreements.set(key, agreement);
    if (plan.choices) work.choices.push([plan.server, plan.choices]);
    outcomes.push(outcome);
  }
  return { work, outcomes };
}

async function outcomeOf(
  plan: ServerPlan,
  server: ConfiguredServer,
  agreement: Agreement,
  earlier: Agreement | undefined,
  after: Files,
): Promise<Outcome> {
  const protectionStatus = await protectionStatusOf(server, agreement, after, () => true);
  const news = earlier && plan.report && sameValue(earlier.id, agreement.id) ? unagreedTools(earlier, plan.report) : [];
  if (server.disabled) return { plan, protectionStatus, isOff: true, news, open: [] };
  const isBound = protectionStatus.by !== null && protectionStatus.lapsed.length > 0;
  if (isBound)
    plan.error ??= {
      code: "overruled",
      message: `Another setting lets ${listNames(protectionStatus.lapsed, NAMES_ROOM)} through.`,
    };
  return { plan, protectionStatus, isOff: false, news, open: openPoints(plan, protectionStatus) };
}

function openPoints({ report, pinObstacle }: ServerPlan, { by, newTools, lapsed }: ProtectionStatus): string[] {
  const isListed = hasToolList(report);
  return [
    by === null && `${isListed ? "" : `${NO_LIST}. `}${UNCOVERED}`,
    by === null && lapsed.length > 0 && `Switch off by hand: ${listNames(lapsed, Number.POSITIVE_INFINITY)}`,
    by !== null &&
      by !== "guard" &&
      !isListed &&
      `${NO_LIST}, so ${newTools === "open" ? "none is held back" : `every call is ${newTools === "ask" ? "asked about" : "denied"}`}.`,
    by !== null && isListed && newTools === "open" && "A tool that it adds later would not be held back.",
    !!pinObstacle && (isListed || by === "guard") && `Not pinned. ${pinObstacle}`,
  ].flatMap((point) => point || []);
}

/** What names the package and version, the host or the local program in an entry, so that the hook can look for it. */
function launchTextOf({ target, entry, launch }: ConfiguredServer): string | undefined {
  const { words, url } = readEntry(entry);
  const named = namedBy(target);
  const name = named && splitId(named.id).name;
  const [program = "", ...args] = launch?.innermost.words ?? [];
  const local = localReader([program, ...args])?.(args);
  const own = name ? [name, basename(name)] : [basename(local && "path" in local ? local.path : ""), basename(program)];
  const pinned = own.flatMap((each) => ["@", "==", ":"].map((mark) => each + mark + named?.version));
  const written = JSON.stringify([words, url]);
  return [...pinned, ...own].find(
    (text) => /^[\w@][\w@./:=+-]*$/.test(text) && !mayBeSecret(text.replace(/sha256:.*/, "")) && hasWord(written, text),
  );
}
