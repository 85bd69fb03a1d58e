import type { Client } from "../clients/client.ts";
import { counted } from "../model/text.ts";
import { HOUR_MS } from "./budget.ts";
import { type Forge, requireEnabled } from "./forge.ts";
import { gatherSearchHits, mentionedBy, type SourceReport } from "./scout/gather.ts";
import { type Screened, Screening } from "./screening.ts";
import type { Criteria } from "./settings-schema.ts";

export interface Discovery extends Screened {
  criteria: Criteria;
  sources: SourceReport[];
  /** When to come back, if the GitHub budget ran out. */
  retry_at: string | null;
}

/** Scouts, evaluates, and queues what meets the criteria and reaches `min_fitness_score`. */
export function discover(forge: Forge, criteria: Criteria, client?: Client): Promise<Discovery> {
  return forge.log.attempt("discover", async () => {
    requireEnabled(forge);
    forge.progress("Searching");
    const { leads, sources } = await gatherSearchHits(forge, criteria);
    const failed = sources.filter(({ status }) => status === "failed").map(({ source }) => source);
    // A name that no lead mentions is someone's own, such as a colleague's, and no product to insist on.
    const names = leads.flatMap((lead) => mentionedBy(lead, criteria.names ?? []));
    const need = { ...criteria, names: [...new Set(names)] };
    const screening = new Screening(
      failed.includes("registry") ? { ...forge, registry: undefined } : forge,
      need,
      client,
    );
    const result = await screening.follow(leads);
    const unpaid = result.unevaluated.filter(({ budget }) => budget).map(({ id }) => id);
    const answered = sources.some(({ status }) => status === "answered");
    await forge.store.update(({ deferred, last_discovery }) => ({
      // A search that got no further than GitHub's refusal leaves the earlier ones their turn.
      deferred: [...new Set([...(failed.includes("github") ? deferred : []), ...unpaid])],
      last_discovery: answered ? forge.now().toISOString() : last_discovery,
    }));
    const retry_at = forge.budget.denied > 0 ? forge.budget.retryAt().toISOString() : null;
    const discovery = { criteria: need, sources, ...result, retry_at };
    forge.log.append("discover", {}, logLine(discovery), { outcome: answered ? "done" : "failed" });
    return discovery;
  });
}

/** For cron: why a discovery should not run now, or undefined when one is due. */
export function whyNotDue({ settings, store, now }: Forge): string | undefined {
  if (!settings.enabled) return "Skillforge is switched off.";
  if (!settings.auto_discover) return "auto_discover is off.";
  const interval = settings.discover_interval_hours * HOUR_MS;
  const elapsed = now().getTime() - Date.parse(store.read().last_discovery ?? "");
  if (!(elapsed >= 0 && elapsed < interval)) return undefined;
  return `The next discovery is due in about ${counted(Math.ceil((interval - elapsed) / HOUR_MS), "hour")}.`;
}

function logLine({ criteria, candidates, unevaluated, sources }: Discovery): string {
  const queued = candidates.filter(({ outcome }) => outcome === "queued" || outcome === "installed").length;
  const failures = sources.filter(({ status }) => status === "failed").map(({ source }) => ` ${source} failed.`);
  const counts = `${candidates.length} evaluated, ${queued} queued, ${unevaluated.length} not evaluated`;
  return `Keywords: ${criteria.keywords.join(", ") || "none"}. ${counts}.${failures.join("")}`;
}
