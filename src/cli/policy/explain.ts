import type { Files } from "../../clients/files.ts";
import { parseQuery } from "../../model/query.ts";
import type { Report } from "../../model/report.ts";
import type { Violation } from "../../policy/admission.ts";
import { factsOf } from "../../policy/decide.ts";
import { everyTool } from "../../policy/every-tool.ts";
import { canonicalPattern, matchesId } from "../../policy/patterns.ts";
import { type Citation, cite } from "../../policy/policy-file.ts";
import type { Decision } from "../../policy/presets.ts";
import type { Subject } from "../../policy/subject.ts";
import { toolRulings } from "../../policy/tool-rules.ts";
import { check } from "../check/check.ts";
import type { CheckOptions } from "../check/checked.ts";
import { checkItems } from "../stack/check-items.ts";
import { findServerItems } from "../stack/find-items.ts";
import { isActive, reportOf } from "../stack/item.ts";
import type { ActivePolicies } from "./active-policies.ts";
import { subjectOfServer } from "./server-subject.ts";
import { subjectOfQuery } from "./subjects.ts";

/** What the policy says of one server or tool, and the lines that say it, the deciding one first. */
export interface Explanation {
  decision: Decision;
  because: (Citation & Partial<Violation>)[];
  /** Why it is judged on less than is usual. */
  note?: string;
}

export async function explain(
  company: ActivePolicies,
  typed: { server: string; tool?: string },
  files: Files,
  checking: CheckOptions,
): Promise<Explanation> {
  const { subject, report } = await identify(typed.server, files, { ...checking, allTools: true });
  const admission = company.admit(subject);
  const note =
    report || subject.isLocal ? undefined : "It has no record here, and a rule that needs one is not passed.";
  if (admission.violations.length > 0) return { decision: "deny", because: admission.violations, note };
  const listings = admission.files.flatMap((file) => {
    const table = subject.kind === "skill" ? "skills" : "servers";
    const isListed = file.text[table]?.allow?.some((pattern) =>
      subject.ids.some((id) => matchesId(canonicalPattern(pattern) ?? "", id)),
    );
    return isListed ? [cite(file, `policy.${table}.allow`, table, "allow")] : [];
  });
  const admitted: Explanation = { decision: "allow", because: [...admission.excused, ...listings], note };
  if (typed.tool === undefined) return admitted;
  const tool = report && everyTool(report).find(({ name }) => name === typed.tool);
  const rulings = toolRulings(admission, tool ? factsOf(tool) : { name: typed.tool }, true);
  const unread = tool ? undefined : "No tool of that name was read, so every rule that may be about it applies.";
  const detail = tool && `It is ${tool.category}.`;
  return rulings[0]
    ? { decision: rulings[0].decision, because: rulings.map((each) => ({ ...each, detail })), note: unread }
    : { ...admitted, note: unread };
}

/** A config key, or else anything that `precheck` takes. */
async function identify(
  name: string,
  files: Files,
  checking: CheckOptions,
): Promise<{ subject: Subject; report?: Report }> {
  const named = (await findServerItems(files)).filter((item) => item.name === name);
  const item = named.find(isActive) ?? named[0];
  if (item?.server) {
    await checkItems([item], files, checking);
    return { subject: subjectOfServer(item.server, reportOf(item), files), report: reportOf(item) };
  }
  const query = parseQuery(name);
  const [checked] = await check([query], checking);
  return { subject: subjectOfQuery(query, checked), report: checked?.status === "found" ? checked.report : undefined };
}
