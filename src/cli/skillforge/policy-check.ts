import type { Report } from "../../model/report.ts";
import { type Admission, violationText } from "../../policy/admission.ts";
import { subjectOf } from "../../policy/subject.ts";
import { Refusal } from "../../skillforge/refusal.ts";
import { readActivePolicies } from "../policy/active-policies.ts";

export async function admitSkill(id: string, name: string, report: Report | undefined): Promise<void> {
  const company = await readActivePolicies();
  refuseViolations(company?.admit({ ...subjectOf(id, report, true), kind: "skill", companions: [`local:${name}`] }));
}

export function refuseViolations(admission: Admission | undefined): void {
  const reasons = admission?.violations.map((violation) => violationText(violation)) ?? [];
  if (reasons.length > 0) throw new Refusal("policy", `It is against policy. ${reasons.join(" ")}`);
}
