import { asString } from "../../../../model/json.ts";
import { packageNameOf } from "../../../engines/javascript/project/resolve.ts";
import { FRAMEWORK, GENERAL_LIBRARY, MENTIONS_MCP, OBSERVES } from "./sdk.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

export interface Dependency {
  name: string;
  range: string;
}

const COMMON_WORDS = new Set(["mcp", "server", "node", "cli", "core", "client", "sdk", "api", "js"]);
const SUPPORTING_PACKAGE = /[-/](?:logg\w+|metrics|telemetry|types|ui|setup|o?auth|analytics|api-client)$/;
/** Names of calls that set a server up. */
const STARTS_SERVER = /mcp|server|tools/i;

/**
 * The dependencies that may hold the tools: those that an unresolved name comes from and, if no tools were found,
 * those that look like the rest of the server.
 */
export function wantedDependencies(
  { evaluation, calledPackages }: ToolRecorder,
  blamed: string[],
  foundNothing: boolean,
): Dependency[] {
  const ownWords = wordsOf(asString(evaluation.project.root.manifests.get("")?.name) ?? "");
  const isKin = (name: string): boolean => wordsOf(name).some((word) => ownWords.includes(word));
  const mayHoldServer = (name: string): boolean => {
    if (SUPPORTING_PACKAGE.test(name)) return false;
    const calls = [...(calledPackages.get(name) ?? [])].filter((call) => !OBSERVES.test(call));
    return (
      MENTIONS_MCP.test(name) ||
      calls.some((call) => MENTIONS_MCP.test(call)) ||
      (isKin(name) && (calls.length === 0 || calls.some((call) => STARTS_SERVER.test(call))))
    );
  };
  const names = [
    ...blamed.map(packageNameOf),
    ...(foundNothing ? [...evaluation.outside.keys()].filter(mayHoldServer) : []),
  ];
  return [...new Set(names)].flatMap((name) => {
    const importer = evaluation.outside.get(name);
    const range = importer?.owner.rangeOf(name, importer.path);
    return range && !FRAMEWORK.test(name) && !GENERAL_LIBRARY.test(name) ? [{ name, range }] : [];
  });
}

function wordsOf(name: string): string[] {
  return name.split(/[@/._-]/).filter((word) => word !== "" && !COMMON_WORDS.has(word));
}
