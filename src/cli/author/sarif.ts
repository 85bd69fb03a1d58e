import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import type { JsonObject } from "../../model/json.ts";
import { isHighOrWorse } from "../../model/scales.ts";
import { plainText } from "../../model/text.ts";
import { locationOf, sarifLog, sarifMessage } from "../stack/sarif.ts";
import { type InspectResult, ruleById } from "./results.ts";

const MANIFESTS = ["package.json", "pyproject.toml", "server.json", "go.mod", "Cargo.toml", "SKILL.md", "README.md"];

/** Each result is at its tool's own file and line. One about the whole is at the manifest, since GitHub needs a place. */
export function inspectSarif(target: string, results: InspectResult[], failure: string | undefined): JsonObject {
  const files = new Files(thisMachine());
  const isFile = (path: string): boolean => !!files.resolve(path) && statSync(path).isFile();
  const isFolder = !!files.resolve(resolve(target)) && !isFile(resolve(target));
  const placeOf = ({ location = "" }: InspectResult): JsonObject => {
    const [, path = "", line = "1"] = /^(.*?)(?::(\d+))?$/s.exec(location) ?? [];
    if (isFile(resolve(target))) return locationOf(resolve(target), 1, files);
    if (!isFolder) return inPackage(path || "package", Number(line));
    if (isFile(resolve(target, path))) return locationOf(resolve(target, path), Math.max(Number(line), 1), files);
    return locationOf(MANIFESTS.map((name) => join(resolve(target), name)).find(isFile) ?? resolve(target), 1, files);
  };
  const described = results.map((result) => {
    const { rule, tool, detail, remedy, location } = result;
    const identity = JSON.stringify([rule, tool ?? location?.replace(/:\d+$/, "")]);
    return {
      ruleId: rule,
      level: levelOf(result),
      message: sarifMessage(plainText([detail, remedy].filter(Boolean).join(" "), 1000)),
      locations: [placeOf(result)],
      partialFingerprints: { "tool/v1": createHash("sha256").update(identity).digest("hex") },
    };
  });
  const rules = [...new Set(results.map(({ rule }) => rule))].sort().map((id) => ruleById(id) ?? { id, reason: id });
  const notifications = failure ? [{ level: "error", message: sarifMessage(failure) }] : [];
  return sarifLog(rules, { executionSuccessful: !failure, toolExecutionNotifications: notifications }, described);
}

function inPackage(path: string, line: number): JsonObject {
  const uri = path.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine: Math.max(line, 1) } } };
}

function levelOf({ kind, severity }: InspectResult): string {
  if (kind === "alarm" || (severity && isHighOrWorse(severity))) return "error";
  return kind === "gap" || kind === "unknown" || severity === "Medium" ? "warning" : "note";
}
