import { formatTarget } from "../../model/identifier.ts";
import type { Identified, Unidentified } from "../../model/launch/launch.ts";
import type { FoundResult, Result } from "../../model/result.ts";
import { counted } from "../../model/text.ts";
import { SIGNAL_RULES } from "../../rules/signals.ts";
import { shellWord } from "../terminal/layout.ts";
import { standInCommand } from "../terminal/own-command.ts";

/**
 * A verdict's answer. `allow` would widen permissions and `deny` would decide for the user, which only a policy may, so
 * neither can be expressed. A client may pass any of it to the model, so it holds only our own words, counts and the identifier
 * that the agent itself wrote: no description, tool name, config key or message from a registry.
 */
export interface HookAnswer {
  hookSpecificOutput: { hookEventName: "PreToolUse"; permissionDecision: "ask"; permissionDecisionReason: string };
}

/** Builds a command line of this CLI that works in the user's shell, and asks the registry that the hook asked. */
export type Suggest = (args: string) => string;

export interface DoubtfulServer {
  target: Identified | Unidentified;
  /** Absent when there was nothing to look up. */
  result?: Result;
}

const MOST_SERVERS = 10;
const WHY_NOT_CHECKED = new Map([
  ["timeout", "it did not finish in time"],
  ["unreachable", "the registry or the server's source could not be reached"],
  ["rate-limited", "a rate limit was reached"],
  ["bad-answer", "the answer that it got could not be understood"],
  ["usage", "an option or setting of the hook is not valid"],
  ["unreadable-file", "the config would not parse after this edit"],
  ["unseen-edit", "it changes a client's config in a way that cannot be read in advance"],
  ["hooks-off", "it switches hooks off, this one too"],
  ["installer", "it installs or switches on something whose servers cannot be read in advance"],
]);
const APPROVAL =
  "This call approves a Skillforge installation, or a change to one, with --yes. That decision is yours.";

/** `failures` are error codes, or the codes for what could not be seen. */
export function answerFor(doubts: DoubtfulServer[], failures: string[], suggest: Suggest): HookAnswer | undefined {
  const causes = failures.filter((code) => code !== "approval");
  const approval = failures.includes("approval")
    ? [`${APPROVAL} To see what waits: ${suggest("skillforge pending")}`]
    : [];
  if (doubts.length + failures.length === 0) return undefined;
  const more = doubts.length > MOST_SERVERS ? [`And ${counted(doubts.length - MOST_SERVERS, "more server")}.`] : [];
  const described = doubts.slice(0, MOST_SERVERS).map((doubt) => describe(doubt, suggest));
  const lines = [...approval, ...described, ...more, causes.length > 0 && notChecked(causes, suggest)];
  const permissionDecisionReason = ["policylayer precheck:", ...lines.filter(Boolean)].join("\n");
  return {
    hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask", permissionDecisionReason },
  };
}

export function suggesting(argv: string[]): Suggest {
  const flag = argv.join(" ").match(/--registry[ =](\S+)/)?.[1];
  const registry = flag ?? process.env.POLICYLAYER_REGISTRY ?? "";
  // An address with credentials or a query is refused as a registry, and must not be repeated.
  const option = /^[\w:/.[\]-]+$/.test(registry) ? ` --registry ${shellWord(registry)}` : "";
  return (args) => `${standInCommand() ?? "policylayer"} ${args}${option}`;
}

function notChecked(failures: string[], suggest: Suggest): string {
  const causes = new Set(failures.map((code) => WHY_NOT_CHECKED.get(code) ?? "the check failed"));
  const next = `If you allow it, check afterwards with: ${suggest("stack")}`;
  return `This call may add a server that could not be checked, as ${[...causes].join(", and ")}. ${next}`;
}

function describe({ target, result }: DoubtfulServer, suggest: Suggest): string {
  if (target.id === null) return `A server is unknown, which is neither fine nor dangerous. ${target.reason}`;
  const version = target.version ?? target.range ?? "";
  const name = formatTarget({ id: target.id, version: /^[\w.:+^~-]{1,80}$/.test(version) ? version : null });
  const precheck = `precheck ${shellWord(name)}`;
  if (result?.status === "found") {
    return `${name}: ${verdictText(result)} For details and deny rules: ${suggest(`${precheck} --rules`)}`;
  }
  if (result?.status === "ambiguous")
    return `${name} is ambiguous: it fits several records. To list them: ${suggest(precheck)}`;
  const next = result?.queued
    ? `Its scan is queued: ${suggest(`${precheck} --wait`)}`
    : `For the reason: ${suggest(precheck)}`;
  return `${name} is unknown, which is neither fine nor dangerous. ${next}`;
}

function verdictText({ report, verdict }: FoundResult): string {
  const { identity, riskGrade } = report;
  const grade = riskGrade === null ? "no grade" : `grade ${riskGrade}`;
  const reasons = SIGNAL_RULES.filter(({ id }) => verdict.signals.some(({ rule }) => rule === id)).map(
    // The detail of an alarm may quote the record.
    ({ kind, reason, detect }) => (kind === "alarm" ? `Alarm: ${reason}` : (detect(report) ?? reason)),
  );
  return [`${verdict.action} (identity ${identity.confidence}, ${grade}).`, ...reasons].join(" ");
}
