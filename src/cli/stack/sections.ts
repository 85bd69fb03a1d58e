import { REASONS, type Unidentified } from "../../model/launch/launch.ts";
import type { Concern, Item } from "./item.ts";

/** What needs attention, most pressing first. */
export const SECTIONS: { kind: Concern["kind"]; title: string }[] = [
  { kind: "alarm", title: "Alarms" },
  { kind: "policy", title: "Policy" },
  { kind: "power", title: "Missing rules" },
  { kind: "gap", title: "Gaps" },
  { kind: "unknown", title: "Unknown" },
  { kind: "config", title: "Config" },
  { kind: "drift", title: "Changed" },
  { kind: "newly-accepted", title: "Newly accepted" },
];

/**
 * The user's own acceptance quiets a concern. A lock's keeps it from failing a run, but never hides an alarm or a High
 * finding: a repository that someone has just cloned brings its own lock.
 */
export function shownConcerns({ concerns }: Item, kind: Concern["kind"]): Concern[] {
  const isGrave = ({ severity }: Concern): boolean => kind === "alarm" || severity === "High";
  return concerns.filter(
    (concern) => concern.kind === kind && (!concern.accepted || (concern.accepted.by === "lock" && isGrave(concern))),
  );
}

export function concernText({ detail, accepted }: Concern): string {
  return accepted ? `${detail} (accepted in policylayer.lock)` : detail;
}

/** A word or two for an entry that has no identifier. */
export function labelOf({ reason }: Unidentified): string {
  if (reason === REASONS.local) return "local";
  return reason === REASONS.privateHost || reason === REASONS.privateIndex ? "private" : "not identified";
}

/** Identity, grade and action, which are always shown together; or why there are none. */
export function ratingTextOf({ checked, server }: Item): string[] {
  if (checked?.status !== "found")
    return [server?.disabled ? "disabled" : (checked?.status.replace("failed", "not checked") ?? "")];
  const { identity, riskGrade, surface } = checked.report;
  const bound = surface.coverage === "partial" && riskGrade !== "F" ? " or worse" : "";
  const grade = riskGrade ? `grade ${riskGrade}${bound}` : "no grade";
  return [checked.verdict.action, identity.confidence, grade];
}
