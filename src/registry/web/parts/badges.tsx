import type { Signal } from "../../../model/result.ts";
import type { Action, Severity } from "../../../model/scales.ts";
import type { RecordSummary } from "../../../model/search.ts";
import type { Markup } from "../respond.ts";

/** Each has its own shape and word as well as its colour. Red is kept for alarms, so that a gap never looks like one. */
export type Tone = Signal["kind"] | "clear";

export const ACTION_NAMES: Record<Action, string> = {
  proceed: "Proceed",
  "connect-with-rule": "Connect with a rule",
  "ask-first": "Ask first",
};

const ICONS = {
  alarm: "M8 1.9 14.6 13.5H1.4zM8 6.4v3.1M8 11.5v.1",
  gap: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M6.2 6.3a1.85 1.85 0 1 1 2.7 1.7c-.6.3-.9.6-.9 1.2M8 11.4v.1",
  power: "M9 1.5 3.2 9h4.3L7 14.5 12.8 7H8.5z",
  clear: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M5 8h6M8.7 5.5 11.2 8l-2.5 2.5",
  link: "M6.7 9.3l2.6-2.6M7.2 4.4l1-1a3.1 3.1 0 0 1 4.4 4.4l-1 1M8.8 11.6l-1 1a3.1 3.1 0 0 1-4.4-4.4l1-1",
};

export function Icon({ name }: { name: keyof typeof ICONS }): Markup {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

export function ActionMark({ record }: { record: RecordSummary }): Markup {
  const tone = toneOf(record);
  return (
    <span class={`mark ${tone}`}>
      <Icon name={tone} />
      {ACTION_NAMES[record.action]}
      {record.action === "ask-first" && `: ${tone}`}
    </span>
  );
}

/** Identity and grade are one mark, so that neither can be shown without the other. */
export function IdentityGradeBadge({ record }: { record: RecordSummary }): Markup {
  const { identity, riskGrade } = record;
  return (
    <span class="standing">
      <span class={`identity ${identity}`}>
        {identity !== "unverified" && <Icon name={identity === "verified" ? "link" : "alarm"} />}
        {identity}
      </span>{" "}
      <span class={riskGrade === "F" ? "grade failing" : "grade"}>{gradeText(record)}</span>
    </span>
  );
}

export function SeverityMark({ severity }: { severity: Severity }): Markup {
  return <span class={`severity ${severity.toLowerCase()}`}>{severity}</span>;
}

export function toneOf({ action, alarm }: RecordSummary): Tone {
  if (action === "ask-first") return alarm ? "alarm" : "gap";
  return action === "proceed" ? "clear" : "power";
}

export function gradeText({ riskGrade, coverage }: RecordSummary): string {
  if (riskGrade === null) return "no grade";
  return `grade ${riskGrade}${coverage === "partial" && riskGrade !== "F" ? " or worse" : ""}`;
}
