import { apiPath, pathWith, recordPath } from "../links.ts";
import { ActionMark, IdentityGradeBadge } from "../parts/badges.tsx";
import { toolsText } from "../parts/record-list.tsx";
import { Day, Section, shortVersion } from "../parts/text.tsx";
import { Timeline } from "../parts/timeline.tsx";
import type { Markup } from "../respond.ts";
import { CompareForm, Differences } from "./comparison.tsx";
import { type RecordView, versionBefore } from "./read-view.ts";

/** The rest start folded. */
const CHANGES_IN_VIEW = 8;

export function Changes({
  view: { report, changes, pin, comparison },
  feed,
}: {
  view: RecordView;
  feed: string;
}): Markup {
  const [recent, older] = [changes.shown.slice(0, CHANGES_IN_VIEW), changes.shown.slice(CHANGES_IN_VIEW)];
  return (
    <Section id="changes" title={pin === null ? "Changes" : `Changes in ${shortVersion(pin)}`}>
      {recent.length > 0 && <Timeline changes={recent} />}
      {recent.length === 0 && !comparison && <p class="empty">None has been noticed.</p>}
      {older.length > 0 && (
        <details class="more">
          <summary>{older.length} more</summary>
          <Timeline changes={older} />
        </details>
      )}
      {comparison && (
        <>
          <h3>Against {shortVersion(comparison.from ?? "")}, the nearest earlier version that was read</h3>
          <Differences comparison={comparison} />
        </>
      )}
      <p class="more">
        <a href={feed}>Follow them as an Atom feed</a>
        {changes.hasMore && [
          ", or ",
          <a href={`${pathWith("/watch", { id: report.id })}#changes`}>page through them all</a>,
        ]}
      </p>
    </Section>
  );
}

export function Versions({ view: { report, versions } }: { view: RecordView }): Markup {
  return (
    <Section id="versions" title="Versions that were read">
      {report.version !== null && (
        <CompareForm
          slug={report.slug}
          from={versionBefore(report, versions.shown)}
          to={report.version}
          versions={versions.shown.map(({ version }) => version)}
        />
      )}
      <ul class="rows">
        {versions.shown.map((each) => (
          <li class="row">
            <div class="row-text">
              {each.version === report.version ? (
                <b>{each.version === null ? "It has no versions" : `${shortVersion(each.version)} (this page)`}</b>
              ) : (
                <a class="row-name" href={recordPath(report.slug, each.version)}>
                  {shortVersion(each.version ?? "Current")}
                </a>
              )}
              <p class="row-facts">
                {toolsText(each)} · checked <Day at={each.checkedAt} />
              </p>
            </div>
            <div class="row-marks">
              <IdentityGradeBadge record={each} />
              <ActionMark record={each} />
            </div>
          </li>
        ))}
      </ul>
      {versions.hasMore && (
        <p class="more">
          More are <a href={apiPath(report.slug, "/versions")}>in the API</a>.
        </p>
      )}
    </Section>
  );
}
