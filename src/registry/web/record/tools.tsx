import type { JudgedTool, Report } from "../../../model/report.ts";
import { type Category, isDangerous } from "../../../model/scales.ts";
import { isFlagged } from "../../../rules/grade.ts";
import { SeverityMark } from "../parts/badges.tsx";
import { figure, RuleLink, Section } from "../parts/text.tsx";
import type { Markup } from "../respond.ts";
import { Effects } from "./effects.tsx";
import { Location } from "./findings.tsx";

export const CATEGORY_ORDER: readonly Category[] = ["Financial", "Destructive", "Execute", "Write", "Other", "Read"];

/** A longer group starts folded. Its tools are on the page all the same, where a browser's search finds them. */
const LONGEST_OPEN = { flagged: 60, other: 20 };

const MEANINGS: Record<Category, string> = {
  Financial: "Moves money or commits to a purchase",
  Destructive: "Deletes, overwrites for good, terminates or revokes",
  Execute: "Runs the caller's code, commands, queries or API calls",
  Write: "Creates, changes or sends, reversibly",
  Other: "No rule could tell",
  Read: "Has no side effects",
};

export function groupId(category: Category): string {
  return `tools-${category.toLowerCase()}`;
}

export function Tools({ report }: { report: Report }): Markup {
  const { tools, toolCount, surface } = report;
  return (
    <Section id="tools" title="Tools" count={toolCount || undefined}>
      {toolCount === 0 && (
        <p class="empty">
          {surface.coverage === "complete"
            ? "It declares none."
            : "None could be read, which does not mean that it has none."}
        </p>
      )}
      {CATEGORY_ORDER.map((category) => (
        <Group report={report} category={category} tools={tools.filter((tool) => tool.category === category)} />
      ))}
    </Section>
  );
}

function Group({
  report,
  category,
  tools,
}: {
  report: Report;
  category: Category;
  tools: JudgedTool[];
}): Markup | null {
  if (tools.length === 0) return null;
  const flagged = tools.filter(isFlagged).length;
  return (
    <details class="tool-group" open={tools.length <= LONGEST_OPEN[flagged > 0 ? "flagged" : "other"]}>
      <summary>
        <b>{category}</b> <span class="count">{figure(tools.length)}</span>{" "}
        <span class="note">{MEANINGS[category]}</span>
        {flagged > 0 && <span class="mark power">{figure(flagged)} flagged</span>}
      </summary>
      {/* A link to what is inside a folded group unfolds it. */}
      <table id={groupId(category)}>
        <thead>
          <tr>
            <th scope="col">Tool: its own words, and its code</th>
            <th scope="col">Severity</th>
            <th scope="col">Why</th>
            <th scope="col">Where</th>
          </tr>
        </thead>
        <tbody>
          {tools.map((tool) => (
            <ToolRow report={report} tool={tool} />
          ))}
        </tbody>
      </table>
    </details>
  );
}

function ToolRow({ report, tool }: { report: Report; tool: JudgedTool }): Markup {
  const { name, description, withheld, parameters = [], severity, rule, because, location } = tool;
  return (
    <tr>
      <td>
        <code class="tool-name">{name}</code>
        {description && <p class="note">{description}</p>}
        {withheld && (
          <p class="withheld">
            Its text drew <a href="#findings">a finding</a>, and is withheld.
          </p>
        )}
        {parameters.length > 0 && (
          <p class="parameters">({parameters.map((parameter) => parameter.name).join(", ")})</p>
        )}
        <Effects report={report} tool={tool} />
      </td>
      <td>
        <SeverityMark severity={severity} />
      </td>
      <td>
        <RuleLink id={rule} />
        {because && <p class="note">{because}</p>}
        {tool.caution && <p class="note">{tool.caution}</p>}
        {isFlagged(tool) && !isDangerous(tool.category) && <p class="note">flagged for a finding</p>}
      </td>
      <td>{location ? <Location report={report} location={location} /> : <span class="note">No file</span>}</td>
    </tr>
  );
}
