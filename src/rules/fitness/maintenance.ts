import type { ScoreEvidence } from "../../model/fitness.ts";
import type { Report } from "../../model/report.ts";
import { counted } from "../../model/text.ts";
import { DAY_MS } from "../signals.ts";
import { linearDecay, measured, missing } from "./evidence.ts";
import { ownRepository, whyNoRepository } from "./facts.ts";

const FRESH_DAYS = 90;
const ABANDONED_DAYS = 540;
const ENOUGH_MAINTAINERS = 2;
const PROMPT_HOURS = 72;
const IGNORED_HOURS = 720;

export function maintenance(report: Report): ScoreEvidence[] {
  const repository = ownRepository(report);
  const { activeMaintainers: people = null, issueResponseHours: hours = null } = repository ?? {};
  const unknown = (why: string): string => (repository ? why : whyNoRepository(report));
  return [
    recency(report),
    people === null
      ? missing("maintainers", 0.25, unknown("its commits were not read"))
      : measured("maintainers", 0.25, people / ENOUGH_MAINTAINERS, counted(people, "active maintainer")),
    hours === null
      ? missing("issue response", 0.25, unknown("no answered issue was seen"))
      : measured(
          "issue response",
          0.25,
          linearDecay(hours, PROMPT_HOURS, IGNORED_HOURS),
          `issues are answered in about ${counted(Math.ceil(hours), "hour")}`,
        ),
  ];
}

/** Days from its last push or release to when it was checked; undefined when it has neither. */
export function ageInDays(report: Report): number | undefined {
  const times = [ownRepository(report)?.pushedAt, report.publishedAt].map((time) => Date.parse(time ?? ""));
  const known = times.filter(Number.isFinite);
  if (known.length === 0) return undefined;
  return Math.max(Math.floor((Date.parse(report.checkedAt) - Math.max(...known)) / DAY_MS), 0);
}

function recency(report: Report): ScoreEvidence {
  const [check, possible] = ["recent changes", 0.5];
  if (report.lifecycle !== "active") return measured(check, possible, 0, `it is marked ${report.lifecycle}`);
  const days = ageInDays(report);
  if (days === undefined) return missing(check, possible, "it has no dated commit or release");
  const detail = `last changed ${counted(days, "day")} ago`;
  return measured(check, possible, linearDecay(days, FRESH_DAYS, ABANDONED_DAYS), detail);
}
