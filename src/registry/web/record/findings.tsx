import type { Report } from "../../../model/report.ts";
import { isHighOrWorse } from "../../../model/scales.ts";
import { RULE_GROUPS } from "../../../rules/catalog.ts";
import { advisoryUrl, sourceUrl } from "../links.ts";
import { SeverityMark } from "../parts/badges.tsx";
import { Outside, Prose, RuleLink, Section } from "../parts/text.tsx";
import type { Markup } from "../respond.ts";

export function Findings({ report }: { report: Report }): Markup {
  const { findings, findingCount = findings.length } = report;
  return (
    <Section id="findings" title="Findings" count={findingCount || undefined}>
      {findings.length === 0 && <p>None in what was read.</p>}
      {findings.length > 0 && (
        <ul class="items">
          {findings.map(({ rule, severity, tool, location, detail }) => (
            <li class={isHighOrWorse(severity) ? "alarming" : undefined}>
              <SeverityMark severity={severity} />
              <div>
                <p>{detail ?? <Prose text={reasonOf(rule)} />}</p>
                <p class="note">
                  <RuleLink id={rule} /> {tool !== undefined && ["in ", <code>{tool}</code>, ", "]}at{" "}
                  <Location report={report} location={location} />
                </p>
              </div>
            </li>
          ))}
        </ul>
      )}
      {findingCount > findings.length && <p class="note">The {findings.length} most severe are listed.</p>}
    </Section>
  );
}

export function Advisories({ report: { advisories } }: { report: Report }): Markup {
  const { checked, items } = advisories;
  return (
    <Section id="advisories" title="Advisories" count={items.length || undefined}>
      {!checked && <p>Not checked, so there may be some{items.length > 0 && " more"}.</p>}
      {checked && items.length === 0 && <p>None is known for this version.</p>}
      {items.length > 0 && (
        <ul class="items">
          {items.map(({ id, severity, summary, package: name, affectsVersion }) => (
            <li class={affectsVersion && isHighOrWorse(severity) ? "alarming" : undefined}>
              <SeverityMark severity={severity} />
              <div>
                <p>{summary}</p>
                <p class="note">
                  <Outside url={advisoryUrl(id)}>{id}</Outside> in <code>{name}</code>.{" "}
                  {!affectsVersion && "Its range allows a fixed version, so this does not count toward the verdict."}
                </p>
              </div>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

export function Location({ report, location }: { report: Report; location: string }): Markup {
  return (
    <span class="location">
      <Outside url={sourceUrl(report, location)}>{location.split(/(?<=\/)/).map((part) => [part, <wbr />])}</Outside>
    </span>
  );
}

function reasonOf(rule: string): string {
  return RULE_GROUPS.flatMap(({ rules }) => rules).find(({ id }) => id === rule)?.reason ?? "";
}
