import type { Child } from "hono/jsx";
import type { Signal } from "../../../model/result.ts";
import { type Confidence, GRADES } from "../../../model/scales.ts";
import { brandOfServer } from "../../../rules/brands/brands.ts";
import { GRADE_RULES } from "../../../rules/grade.ts";
import { SIGNAL_RULES } from "../../../rules/signals.ts";
import { scanPath } from "../links.ts";
import { ACTION_NAMES, Icon, type Tone, toneOf } from "../parts/badges.tsx";
import { Day, Prose, RuleLink } from "../parts/text.tsx";
import type { Markup } from "../respond.ts";
import type { RecordView } from "./read-view.ts";

const MEANINGS: Record<Tone, string> = {
  alarm: "An alarm was raised. A person should read why before any agent goes near it.",
  gap: "No alarm was raised, but there is a gap, and a person should decide.",
  power: "No alarm was raised, but some of its tools could do lasting harm.",
  clear: "That covers what was read, and is no guarantee.",
};

const IDENTIFIER = /\b([a-z]{3,7}:\S{0,200}\w)/;

const IDENTITIES: Record<Confidence, string> = { verified: "Verified", unverified: "Unverified", mismatch: "Mismatch" };

export function VerdictPanel({ view: { report, verdict, summary } }: { view: RecordView }): Markup {
  const tone = toneOf(summary);
  return (
    <section id="verdict" class={`verdict ${tone}`}>
      <div class="verdict-head">
        <Icon name={tone} />
        <div>
          <h2>{ACTION_NAMES[verdict.action]}</h2>
          <p>
            {tone === "clear" && ["No elevated signals as of ", <Day at={report.checkedAt} />, ". "]}
            {MEANINGS[tone]}
          </p>
        </div>
      </div>
      {verdict.signals.length > 0 && <ul class="signals">{verdict.signals.map(SignalItem)}</ul>}
    </section>
  );
}

function SignalItem({ rule, kind, detail }: Signal): Markup {
  const remedy = SIGNAL_RULES.find(({ id }) => id === rule)?.remedy ?? "";
  return (
    <li>
      <span class={`mark ${kind}`}>{kind}</span>
      <div>
        <p>{detail}</p>
        <p class="note">
          <Prose text={remedy} /> <RuleLink id={rule} />
        </p>
      </div>
    </li>
  );
}

export function IdentityAndGrade({ view: { report } }: { view: RecordView }): Markup {
  const { identity, riskGrade, surface, toolCount } = report;
  const gradeRule = `grade.${riskGrade?.toLowerCase() ?? "none"}`;
  const meaning = GRADE_RULES.find(({ id }) => id === gradeRule)?.reason;
  return (
    <div class="pair">
      <section>
        <h2>Identity</h2>
        <p class={`headline ${identity.confidence}`}>
          {IDENTITIES[identity.confidence]}
          {identity.publisher && `: ${identity.publisher}`}
        </p>
        {identity.evidence.map(({ rule, detail }) => (
          <p>
            {identity.confidence === "mismatch" ? withBrandLinks(detail) : detail} <RuleLink id={rule} />
          </p>
        ))}
      </section>
      <section>
        <h2>Grade</h2>
        <p class={riskGrade === "F" ? "headline failing" : "headline"}>
          {riskGrade ?? "None"}
          {surface.coverage === "partial" && riskGrade !== "F" && " or worse"}
          <span class="scale" aria-hidden="true">
            {GRADES.map((grade) => (
              <span class={grade === riskGrade ? "reached" : undefined}>{grade}</span>
            ))}
          </span>
        </p>
        <p>
          {riskGrade === "A" && toolCount === 0 ? "It declares no tools." : meaning} <RuleLink id={gradeRule} />
        </p>
        <p class="note">A grade measures the tools' power, not whether the publisher is good.</p>
      </section>
    </div>
  );
}

/** Whoever lands on an imitator was looking for the brand's own server, which the evidence names. */
function withBrandLinks(detail: string): Child {
  return detail.split(IDENTIFIER).map((part) => (brandOfServer(part) ? <a href={scanPath(part)}>{part}</a> : part));
}
