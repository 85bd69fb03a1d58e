import { summaryOf } from "../../records/prepare.ts";
import { pinOf, scanPath } from "../links.ts";
import { isQueued } from "../lookups.ts";
import { Icon, type Tone, toneOf } from "../parts/badges.tsx";
import { RecordRow } from "../parts/record-list.tsx";
import { Day } from "../parts/text.tsx";
import type { Markup } from "../respond.ts";
import { type Watched, warningOf } from "./watched.ts";

/** In the order in which a reader should meet them. */
const GROUPS: { tone: Tone | "unknown"; label: string }[] = [
  { tone: "alarm", label: "with an alarm" },
  { tone: "gap", label: "with a gap" },
  { tone: "unknown", label: "with no record" },
  { tone: "power", label: "to connect with a rule" },
  { tone: "clear", label: "with no elevated signal" },
];

export function StackTally({ watched }: { watched: Watched[] }): Markup {
  const groups = GROUPS.map((group) => ({ ...group, count: inGroup(watched, group.tone).length }));
  const behind = watched.filter((each) => each.result.report && warningOf(each)).length;
  return (
    <ul class="tally">
      {groups
        .filter(({ count }) => count > 0)
        .map(({ tone, label, count }) => (
          <li class={`mark ${tone}`}>
            {tone !== "unknown" && <Icon name={tone} />}
            {count} {label}
          </li>
        ))}
      {behind > 0 && <li class="mark unknown">{behind} with a failed or overdue recheck</li>}
    </ul>
  );
}

export function StackRows({ watched }: { watched: Watched[] }): Markup {
  const inOrder = GROUPS.flatMap(({ tone }) => inGroup(watched, tone));
  return <ul class="rows">{inOrder.map(StackRow)}</ul>;
}

function inGroup(watched: Watched[], tone: Tone | "unknown"): Watched[] {
  return watched.filter(
    ({ result }) => (result.report ? toneOf(summaryOf(result.report, result.verdict)) : "unknown") === tone,
  );
}

function StackRow(each: Watched): Markup {
  const { name, result } = each;
  const warning = warningOf(each);
  if (result.status === "found") {
    const { report, verdict } = result;
    return (
      <RecordRow record={summaryOf(report, verdict)} pin={pinOf(report)}>
        <p class="blurb">
          {verdict.signals.map(({ detail }) => detail).join(" ") || "No elevated signals."} Checked{" "}
          <Day at={report.checkedAt} />.
        </p>
        {warning && <p class="blurb behind">{warning.text}</p>}
        {result.note && <p class="note">{result.note}</p>}
      </RecordRow>
    );
  }
  return (
    <li class="row">
      <div class="row-text">
        <a class="row-name" href={scanPath(name)}>
          {name}
        </a>
        <p class="blurb">{warning?.text}</p>
      </div>
      <div class="row-marks">
        <span class="mark unknown">{isQueued(result) ? "Scanning" : "No record"}</span>
      </div>
    </li>
  );
}
