import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { namedBy, REASONS } from "../../model/launch/launch.ts";
import { queryOfEntry } from "../../model/query.ts";
import { type Violation, violationText } from "../../policy/admission.ts";
import { check } from "../check/check.ts";
import type { Checked } from "../check/checked.ts";
import { parseArguments } from "../command.ts";
import { readActivePolicies } from "../policy/active-policies.ts";
import { subjectOfLaunch } from "../policy/subjects.ts";
import { problemOf } from "../report-error.ts";
import { chooseRegistry } from "../state/registry-setting.ts";
import { addedByEdit } from "./added-by-edit.ts";
import { addedByShell } from "./added-by-shell.ts";
import { answerFor, type DoubtfulServer, type HookAnswer, suggesting } from "./answer.ts";
import type { ToolCall } from "./may-add-server.ts";

interface LookupAnswer {
  target: DoubtfulServer["target"];
  checked: Checked;
}

export interface Refusal {
  hookSpecificOutput: Omit<HookAnswer["hookSpecificOutput"], "permissionDecision"> & { permissionDecision: "deny" };
}

/** Someone is waiting at a prompt. */
const REGISTRY_TIMEOUT_MS = 5000;

/** Undefined when the call adds no server, or only servers whose verdict is `proceed`. */
export async function precheckCall(
  { cwd, command, file, input }: ToolCall,
  argv: string[],
): Promise<HookAnswer | Refusal | undefined> {
  const files = new Files({ ...thisMachine(), cwd });
  const additions =
    file === undefined ? await addedByShell(command ?? "", files) : await addedByEdit(file, input, files);
  const failures: string[] = additions.flatMap((addition) => ("unseen" in addition ? addition.unseen : []));
  const targets = additions.flatMap((addition) => ("unseen" in addition ? [] : addition));
  const doubts: DoubtfulServer[] = targets.filter((target) => !namedBy(target)).map((target) => ({ target }));
  const answers = await lookUp(targets, argv);
  for (const { target, checked } of answers) {
    if (checked.status === "failed") failures.push(checked.error.code);
    else if (checked.verdict?.action !== "proceed") {
      doubts.push({ target: checked.status === "found" ? (namedBy(target) ?? target) : target, result: checked });
    }
  }
  const violations = await violationsOf(targets, answers, cwd).catch(() => void failures.push("bad-policy"));
  return violations?.length ? refusal(violations) : answerFor(doubts, failures, suggesting(argv));
}

async function violationsOf(
  targets: DoubtfulServer["target"][],
  answers: LookupAnswer[],
  cwd: string,
): Promise<Violation[]> {
  const company = targets.length > 0 ? await readActivePolicies([], { cwd }) : undefined;
  return targets.flatMap((target) => {
    const checked = answers.find((answer) => answer.target === target)?.checked;
    const report = checked?.status === "found" ? checked.report : undefined;
    const subject = subjectOfLaunch(
      { target, facts: {}, downloads: [] },
      report,
      target.id !== null && target.version !== null,
      namedBy(target)?.url,
    );
    const found = company?.admit(subject).violations ?? [];
    // Its name is not at hand here, and the policy may allow it. The user is asked instead.
    return target.id === null &&
      !target.internal &&
      [REASONS.privateHost, REASONS.privateIndex].some((reason) => reason === target.reason)
      ? []
      : found;
  });
}

/** A policy is a decision that people have already made, so here the hook may refuse. */
function refusal(violations: Violation[]): Refusal {
  const permissionDecisionReason = [
    "policylayer: this server is against policy.",
    ...violations.map((each) => violationText(each)),
  ].join("\n");
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason } };
}

async function lookUp(all: DoubtfulServer["target"][], argv: string[]): Promise<LookupAnswer[]> {
  const targets = all.filter(namedBy);
  const queries = targets.flatMap((target) => queryOfEntry(target) ?? []);
  try {
    const registry = chooseRegistry(parseArguments(argv, {}).values.registry);
    const answers = queries.length > 0 ? await check(queries, { registry, timeoutMs: REGISTRY_TIMEOUT_MS }) : [];
    return answers.flatMap((checked, at) => (targets[at] ? [{ target: targets[at], checked }] : []));
  } catch (error) {
    return targets.map((target) => ({ target, checked: { status: "failed", error: problemOf(error) } }));
  }
}
