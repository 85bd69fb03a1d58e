import type { Files } from "../../clients/files.ts";
import { counted } from "../../model/text.ts";
import { LAPSED, UNAGREED } from "../../rules/config/stack-rules.ts";
import { missedLiveCheck } from "../check/snapshot/snapshot-age.ts";
import {
  type Agreement,
  agreementKey,
  readAgreements,
  unagreedTools,
  writeAgreements,
} from "../protection/agreements.ts";
import { type ProtectionStatus, protectionStatusOf } from "../protection/status.ts";
import { listNames } from "../terminal/layout.ts";
import { checkItems, type StackCheckOptions } from "./check-items.ts";
import { type Concern, type Item, isActive, reportOf } from "./item.ts";

/** How a server is protected, and what has happened since the user agreed to its tools. */
export interface Protection extends Pick<ProtectionStatus, "by" | "preset" | "newTools" | "lapsed" | "effect"> {
  /** Flagged tools that the user agreed to be asked about, or that only a hook or guard denies. */
  held: string[];
  /** Whether anything enforced the agreement when it was made. */
  wasBound: boolean;
  /** Whether the hook, guard or list that held back new tools is gone, or can no longer start. */
  isOpenAgain: boolean;
  /** Tools that are new or changed since. */
  unagreed: string[];
}

const NAMES_ROOM = 200;
const OPEN_AGAIN = "The hook, guard or list that held back its new tools is gone, or cannot start.";

export async function addProtection(
  items: Item[],
  files: Files,
  options: StackCheckOptions & { projectOnly?: boolean },
): Promise<void> {
  // A check of the project alone gives the same answer on every machine.
  const stored = options.projectOnly ? new Map<string, Agreement>() : readAgreements();
  const agreed = new Map<Item, Agreement>();
  for (const item of items) {
    const { server, plan } = item;
    if (!server) continue;
    const own = stored.size > 0 ? stored.get(agreementKey(server)) : undefined;
    const agreement = own?.id === server.target.id ? own : undefined;
    if (agreement) agreed.set(item, agreement);
    const { by, preset, newTools, lapsed, effect } = await protectionStatusOf(server, agreement, files);
    const held = agreement
      ? (plan?.missing.filter((tool) => effect(tool) !== "allow" && !lapsed.includes(tool)) ?? [])
      : [];
    const hasRules = !!plan && plan.denied.length > 0 && plan.missing.length === 0;
    item.protection = {
      by: by ?? (hasRules ? "rules" : null),
      preset,
      newTools,
      lapsed,
      effect,
      held,
      wasBound: !agreement?.isAdvisory,
      isOpenAgain: !!agreement?.holdsNewTools && newTools === "open",
      unagreed: [],
    };
  }
  await noteChanges(agreed, files, options);
}

export function protectionConcerns(item: Item): Concern[] {
  const { lapsed = [], unagreed = [], isOpenAgain = false } = (isActive(item) && item.protection) || {};
  // A flagged tool that gets through is a missing rule already.
  const tools = lapsed.filter((tool) => !item.plan?.missing.includes(tool));
  const concerns: Concern[] = [];
  if (tools.length > 0) {
    const detail = `${counted(tools.length, "tool")} that protect held back can run again.`;
    concerns.push({ rule: LAPSED.id, kind: "power", tools, detail });
  } else if (isOpenAgain) concerns.push({ rule: LAPSED.id, kind: "power", detail: OPEN_AGAIN });
  if (unagreed.length > 0) {
    const detail = `Tools are new or changed since you agreed: ${listNames(unagreed, NAMES_ROOM)}.`;
    concerns.push({ rule: UNAGREED.id, kind: "drift", detail });
  }
  return concerns;
}

/** The hook has no network, so this is how it learns that a tool has changed under its name. */
async function noteChanges(agreed: Map<Item, Agreement>, files: Files, options: StackCheckOptions): Promise<void> {
  const isOther = ([item, { digest }]: [Item, Agreement]): boolean =>
    !!digest && !missedLiveCheck(item.checked) && (reportOf(item)?.digest ?? digest) !== digest;
  const moved = [...agreed]
    .filter(isOther)
    .map(([item, agreement]) => ({ item, agreement, whole: { ...item, findings: [] } }));
  if (moved.length === 0) return;
  // Only a whole report tells one wording of a tool from another.
  await checkItems(
    moved.map(({ whole }) => whole),
    files,
    { ...options, allTools: true },
  );
  const marked = new Map<string, Agreement>();
  for (const { item, agreement, whole } of moved) {
    const report = reportOf(whole) ?? reportOf(item);
    const unagreed = report ? unagreedTools(agreement, report) : [];
    if (item.protection) item.protection.unagreed = unagreed;
    const isNews = ({ name, hasChanged }: Agreement["tools"][number]): boolean =>
      !hasChanged && unagreed.includes(name);
    const tools = agreement.tools.map((tool) => (isNews(tool) ? { ...tool, hasChanged: true } : tool));
    if (agreement.tools.some(isNews)) marked.set(agreement.key, { ...agreement, tools });
  }
  if (marked.size > 0) await writeAgreements(marked);
}
