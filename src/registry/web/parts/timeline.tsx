import type { ChangeEvent } from "../../../model/events.ts";
import { splitId } from "../../../model/identifier.ts";
import type { Change } from "../../../model/report.ts";
import { recordPath } from "../links.ts";
import type { Markup } from "../respond.ts";
import { SeverityMark } from "./badges.tsx";
import { Day, RuleLink, SourceTag, shortVersion } from "./text.tsx";

/** `named` is for changes to several records, where each must say whose it is. */
export function Timeline({ changes, named }: { changes: (Change | ChangeEvent)[]; named?: boolean }): Markup {
  return (
    <ol class="timeline">
      {changes.map((change) => (
        <li>
          <Day at={change.at} />
          <div>
            {named && "slug" in change && (
              <p>
                <a class="row-name" href={`${recordPath(change.slug)}#changes`}>
                  {splitId(change.id).name}
                </a>{" "}
                <SourceTag id={change.id} />
              </p>
            )}
            <p>{change.detail}</p>
            <p class="row-facts">
              <SeverityMark severity={change.severity} /> <RuleLink id={change.rule} />
              {change.version && ` in ${shortVersion(change.version)}`}
            </p>
          </div>
        </li>
      ))}
    </ol>
  );
}
