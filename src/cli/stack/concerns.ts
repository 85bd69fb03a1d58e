import type { Signal } from "../../model/result.ts";
import { counted, plainText } from "../../model/text.ts";
import { UNKNOWN } from "../../rules/config/stack-rules.ts";
import { type Concern, type Item, isActive } from "./item.ts";
import { protectionConcerns } from "./protection.ts";

const KEPT: Concern["accepted"] = { by: "user", reason: "Kept with rules apply --except.", isChoice: true };
const HELD: Concern["accepted"] = { by: "user", reason: "Held back as was agreed with protect.", isChoice: true };

/** What needs attention in an item, before anything is accepted. */
export function concernsOf(item: Item): Concern[] {
  // A secret is exposed whether or not its server starts.
  const findings = item.findings.filter(({ rule }) => isActive(item) || rule === "config.inline-secret");
  const aboutConfig = findings.map(
    ({ rule, severity, detail = "" }): Concern => ({ rule, kind: "config", severity, detail }),
  );
  const aboutRecord = recordConcerns(item);
  const counts = ({ kind }: Concern): boolean =>
    isActive(item) || kind === "alarm" || (kind === "power" && startsElsewhere(item));
  // An overridden entry comes back in the next project, or for a colleague without the override.
  return [...aboutRecord.filter(counts), ...protectionConcerns(item), ...aboutConfig];
}

/** The user's own entry, which only this project's takes the place of. */
function startsElsewhere({ server }: Item): boolean {
  return server?.scope === "user" && !server.disabled && !!server.isOverriddenHere;
}

function recordConcerns(item: Item): Concern[] {
  const { checked } = item;
  if (!checked || checked.status === "failed") return [];
  if (checked.status !== "found")
    return [{ rule: UNKNOWN.id, kind: "unknown", detail: plainText(checked.message, 400) }];
  const signals = checked.verdict.signals.filter(({ kind }) => kind !== "power" || !item.server?.table.isGone);
  return signals.flatMap((signal) =>
    signal.kind === "power"
      ? missingRules(signal, item, checked.report.flaggedToolNames)
      : [{ rule: plainText(signal.rule, 80), kind: signal.kind, detail: plainText(signal.detail, 400) }],
  );
}

function missingRules({ rule }: Signal, { plan, kept = [], protection }: Item, flagged: string[]): Concern[] {
  const held = protection?.held ?? [];
  const missing = (plan?.missing ?? flagged).filter((tool) => !held.includes(tool));
  // Kept and held tools count as accepted, so that a lock carries the decision to machines that were never told of it.
  const tools = missing.length > 0 ? missing : [...kept, ...held];
  const accepted = missing.length > 0 ? undefined : held.length > 0 ? HELD : KEPT;
  const share = tools.length === flagged.length ? "" : `${tools.length} of `;
  const detail = `${share}${counted(flagged.length, "flagged tool")} ${tools.length === 1 ? "is" : "are"} not denied.`;
  return tools.length > 0 ? [{ rule: plainText(rule, 80), kind: "power", detail, tools, accepted }] : [];
}
