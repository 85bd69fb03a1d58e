import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type { Files } from "../../clients/files.ts";
import type { JsonObject } from "../../model/json.ts";
import { quote } from "../../model/text.ts";
import { PRODUCT_VERSION } from "../../model/versions.ts";
import { CONFIG_RULES } from "../../rules/config/findings.ts";
import { POLICY_RULES } from "../../rules/config/policy-rules.ts";
import { STACK_RULES } from "../../rules/config/stack-rules.ts";
import type { Rule } from "../../rules/rule.ts";
import { SIGNAL_RULES } from "../../rules/signals.ts";
import { listNames } from "../terminal/layout.ts";
import { type Concern, type Item, portablePath, type Stack } from "./item.ts";
import { nextStep } from "./next-step.ts";
import { noticesOf } from "./notices.ts";
import { errorOf } from "./summary.ts";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const RULES = [...SIGNAL_RULES, ...CONFIG_RULES, ...STACK_RULES, ...POLICY_RULES];

/** SARIF 2.1.0, with one result for each concern at the line of its entry. An accepted one is marked as suppressed. */
export function stackSarif(stack: Stack): JsonObject {
  const { items, files } = stack;
  const ruleIds = [...new Set(items.flatMap(({ concerns }) => concerns.map(({ rule }) => rule)))].sort();
  const failures = items.flatMap(({ checked, file, line }) =>
    checked?.status === "failed" ? [{ ...checked.error, file, line }] : [],
  );
  const notices = noticesOf(stack).map((notice) => ({ level: "warning", message: sarifMessage(notice) }));
  const notifications = [...files.problems, ...failures].map(({ message, file, line }) => ({
    level: "error",
    message: sarifMessage(message),
    locations: [locationOf(file, line ?? 1, files)],
  }));
  // A newer registry may use a rule that this release does not know.
  const rules = ruleIds.map((id) => RULES.find((rule) => rule.id === id) ?? { id, reason: id });
  const invocation = {
    executionSuccessful: errorOf(stack) === undefined,
    toolExecutionNotifications: [...notices, ...notifications],
  };
  return sarifLog(
    rules,
    invocation,
    items.flatMap((item) => item.concerns.map((concern) => resultOf(item, concern, stack))),
  );
}

export function sarifLog(rules: Rule[], invocation: JsonObject, results: JsonObject[]): JsonObject {
  const driver = { name: "policylayer", semanticVersion: PRODUCT_VERSION, rules: rules.map(describeRule) };
  return { $schema: SCHEMA, version: "2.1.0", runs: [{ tool: { driver }, invocations: [invocation], results }] };
}

function describeRule({ id, reason, remedy = reason }: Rule): JsonObject {
  return { id, shortDescription: { text: reason }, help: { text: remedy }, properties: { tags: ["security"] } };
}

function resultOf(item: Item, concern: Concern, stack: Stack): JsonObject {
  const { rule, kind, detail, tools, accepted } = concern;
  const location = locationOf(item.file, item.line, stack.files);
  const subject = [quote(item.name), item.server?.target.id && `(${item.server.target.id})`].filter(Boolean).join(" ");
  const command = nextStep(item, kind, stack);
  const step = command ? ` Run: ${command}` : "";
  const identity = [
    portablePath(item.file, stack.files.projectRoot, stack.files),
    item.name,
    rule,
    (kind === "newly-accepted" || kind === "policy") && detail,
  ];
  return {
    ruleId: rule,
    level: levelOf(concern),
    message: sarifMessage(`${subject}: ${detail}${tools ? ` Tools: ${listNames(tools, 400)}.` : ""}${step}`),
    locations: [location],
    partialFingerprints: { "entry/v1": createHash("sha256").update(JSON.stringify(identity)).digest("hex") },
    suppressions: accepted && [{ kind: "external", status: "accepted", justification: accepted.reason }],
  };
}

function levelOf({ kind, severity }: Concern): string {
  if (kind === "alarm" || kind === "policy" || severity === "High") return "error";
  return kind === "gap" || kind === "unknown" || severity === "Low" ? "note" : "warning";
}

export function locationOf(file: string, line: number, files: Files): JsonObject {
  const inProject = portablePath(file, files.projectRoot, files).split("/").map(encodeURIComponent).join("/");
  const artifactLocation = files.isInside(files.projectRoot, file)
    ? { uri: inProject, uriBaseId: "%SRCROOT%" }
    : { uri: pathToFileURL(file).href };
  return { physicalLocation: { artifactLocation, region: { startLine: line } } };
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
export function sarifMessage(text: string): { text: string } {
  return { text: text.replace(/[[\]\\]/g, "\\$&").replace(/[{}]/g, "$&$&") };
}
