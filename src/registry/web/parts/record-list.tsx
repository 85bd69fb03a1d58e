import type { Child } from "hono/jsx";
import { splitId } from "../../../model/identifier.ts";
import type { RecordSummary } from "../../../model/search.ts";
import { counted } from "../../../model/text.ts";
import { fieldOf } from "../../../rules/search/profile.ts";
import { recordPath } from "../links.ts";
import type { Markup } from "../respond.ts";
import { ActionMark, IdentityGradeBadge } from "./badges.tsx";
import { SourceTag, shortVersion } from "./text.tsx";

export function RecordList({ records }: { records: RecordSummary[] }): Markup {
  return (
    <ul class="rows">
      {records.map((record) => {
        const blurb = record.description ?? fieldOf(record.id, record.identity);
        return <RecordRow record={record}>{blurb && <p class="blurb">{blurb}</p>}</RecordRow>;
      })}
    </ul>
  );
}

export function RecordRow({
  record,
  pin,
  children,
}: {
  record: RecordSummary;
  pin?: string | null;
  children?: Child;
}): Markup {
  const { id, slug, kind, version, publisher, lifecycle } = record;
  const facts = [
    publisher && `by ${publisher}`,
    version && shortVersion(version),
    kind === "skill" && "skill",
    toolsText(record),
    lifecycle !== "active" && lifecycle,
  ];
  return (
    <li class="row">
      <div class="row-text">
        <a class="row-name" href={recordPath(slug, pin)}>
          {splitId(id).name}
        </a>
        {children}
        <p class="row-facts">
          <SourceTag id={id} /> {facts.filter(Boolean).join(" · ")}
        </p>
      </div>
      <div class="row-marks">
        <IdentityGradeBadge record={record} />
        <ActionMark record={record} />
      </div>
    </li>
  );
}

export function toolsText({ toolCount, flaggedCount, coverage }: RecordSummary): string {
  if (coverage === "unknown") return "tools unknown";
  const total = `${coverage === "partial" ? "at least " : ""}${counted(toolCount, "tool")}`;
  return flaggedCount > 0 ? `${total}, ${flaggedCount} flagged` : total;
}
