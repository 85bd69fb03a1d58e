import { enforcementOf, rulesOf } from "../../clients/enforcement/list.ts";
import type { Files } from "../../clients/files.ts";
import { counted } from "../../model/text.ts";
import { type Admission, type Violation, violationText } from "../../policy/admission.ts";
import { factsOf } from "../../policy/decide.ts";
import { everyTool } from "../../policy/every-tool.ts";
import { isAtLeast } from "../../policy/presets.ts";
import { type ToolRuling, toolRulings } from "../../policy/tool-rules.ts";
import { hasToolList } from "../protection/plan-server.ts";
import { type Concern, type Item, reportOf, shortPath } from "../stack/item.ts";
import { groupBy } from "../stack/text/block.ts";
import { listNames } from "../terminal/layout.ts";
import type { ActivePolicies } from "./active-policies.ts";
import { subjectOfServer } from "./server-subject.ts";
import { subjectOfSkill } from "./subjects.ts";

const UNLISTED = "Its tools are not all known, and its client would let one run that the policy may hold back.";

/** Adds a concern for each rule that an entry does not pass. No acceptance and no lock quiets one. */
export async function addViolations(items: Item[], company: ActivePolicies, files: Files): Promise<void> {
  for (const item of items.filter(({ server }) => !server?.disabled)) {
    const admission = company.admit(
      item.server ? subjectOfServer(item.server, reportOf(item), files) : subjectOfSkill(item, files),
    );
    const violations =
      admission.violations.length > 0 ? admission.violations : await toolViolations(item, admission, files);
    item.concerns.push(...violations.map((violation) => concernOf(violation, files)));
  }
}

function concernOf(violation: Violation, files: Files): Concern {
  const place = violation.policy.includes("://") ? violation.policy : shortPath(violation.policy, files);
  return { rule: violation.rule, kind: "policy", detail: violationText(violation, place), violation };
}

/** Tools that the policy holds back, and that the client's lists, hook and guard do not. */
async function toolViolations(item: Item, admission: Admission, files: Files): Promise<Violation[]> {
  const { server, protection } = item;
  if (!server || !protection || server.table.isGone) return [];
  const report = reportOf(item);
  const canAsk = !!(await rulesOf(server, files)).ask || !!enforcementOf(server.client).hook?.canAsk;
  const unmet = (report ? everyTool(report) : []).flatMap((tool) => {
    const [ruling] = toolRulings(admission, factsOf(tool), canAsk);
    return ruling && !isAtLeast(protection.effect(tool.name), ruling.decision) ? [{ ruling, name: tool.name }] : [];
  });
  const known = groupBy(unmet, ({ ruling }) => JSON.stringify(ruling)).map((group) => {
    const names = listNames(
      group.map(({ name }) => name),
      200,
    );
    return violationOf(
      group[0].ruling,
      `${counted(group.length, "tool")} must be ${group[0].ruling.decision === "deny" ? "denied" : "asked about"}: ${names}.`,
    );
  });
  const isWhole = hasToolList(report) && (report?.surface.coverage === "complete" || !!item.learnt);
  const [unseen] = isWhole || protection.newTools !== "open" ? [] : toolRulings(admission, {}, canAsk);
  return unseen ? [...known, violationOf(unseen, UNLISTED)] : known;
}

function violationOf({ rule, policy, policyLine }: ToolRuling, detail: string): Violation {
  return { rule, policy, policyLine, detail };
}
