import { type Admission, admit } from "../../policy/admission.ts";
import type { PolicyFile } from "../../policy/policy-file.ts";
import type { Subject } from "../../policy/subject.ts";
import { UsageError } from "../command.ts";
import { foundPolicies } from "./paths.ts";

export const POLICY_OPTION = { policy: { type: "string", multiple: true } } as const;

/** The policy files in force for one run. */
export interface ActivePolicies {
  files: PolicyFile[];
  admit(subject: Subject): Admission;
  /** Whether any of them is about tools, so that a check needs every tool's judgement. */
  judgesTools: boolean;
}

/** Those that are found and those that are named. Undefined when there are none, which costs next to nothing. */
export async function readActivePolicies(
  named: string[] = [],
  { cwd = process.cwd(), isOffline = false } = {},
): Promise<ActivePolicies | undefined> {
  if (named.includes("")) throw new UsageError("--policy takes a file.");
  const paths = [...foundPolicies(cwd), ...named];
  if (paths.length === 0) return undefined;
  const files = await (await import("./load.ts")).loadPolicies(paths, isOffline);
  const today = new Date().toISOString().slice(0, 10);
  const judgesTools = files.some(({ text }) => text.preset || text.tools?.length);
  return { files, judgesTools, admit: (subject) => admit(files, subject, today) };
}
