import type { ConfiguredServer } from "../../clients/client.ts";
import { wrapSettings } from "../../clients/enforcement/launch-settings.ts";
import { enforcementOf } from "../../clients/enforcement/list.ts";
import type { Setting } from "../../clients/enforcement/setting.ts";
import { isSharedWithClaude } from "../../clients/supported/copilot-cli.ts";
import { MANAGED_GUARD, readGuardLine } from "../../model/launch/guard-line.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import type { JudgedTool } from "../../model/report.ts";
import type { Admission } from "../../policy/admission.ts";
import { factsOf, policyDecision } from "../../policy/decide.ts";
import type { PresetName } from "../../policy/presets.ts";
import { standInCommand } from "../terminal/own-command.ts";
import { agreementKey } from "./agreements.ts";
import type { Planning, ProtectionRequest } from "./plan-server.ts";
import { guardProgram, hookCommand } from "./runtime.ts";

export async function fallbackEnforcementSettings(
  server: ConfiguredServer,
  preset: PresetName,
  { baseline, runtime }: Planning,
): Promise<{ hook: Setting[]; guard: Setting[]; canGuard: boolean }> {
  const hook =
    (await enforcementOf(server.client).hook?.install(server, baseline.files, hookCommand(runtime, server))) ?? [];
  // A guard that the user put there by hand stays as it is.
  if (readGuardLine(readEntry(server.entry).words)) return { hook, guard: [], canGuard: true };
  const wrapper = [
    ...guardProgram(runtime, server),
    "guard",
    "--preset",
    preset,
    "--server",
    agreementKey(server),
    "--",
  ];
  // One entry has one launch line, and this one's follows the agreement for Claude Code.
  const guard = isSharedWithClaude(server) ? [] : wrapSettings(server, wrapper);
  return { hook, guard, canGuard: guard.length > 0 };
}

/** The line that `policy compile` admits in VS Code for a server whose tools a company holds back. The hook still does the asking. */
export function managedGuard(
  server: ConfiguredServer,
  tools: JudgedTool[] | undefined,
  company: Admission | undefined,
): Setting[] {
  if (server.client.id !== "vscode" || readGuardLine(readEntry(server.entry).words)) return [];
  const isHeld = (tools?.map(factsOf) ?? [{}]).some((tool) => policyDecision(company, tool, true) !== "allow");
  return isHeld && !standInCommand() ? wrapSettings(server, MANAGED_GUARD) : [];
}

export async function readerHooks(
  { server, readers = [] }: ProtectionRequest,
  { baseline, runtime }: Planning,
): Promise<Map<string, Setting[]>> {
  const hooks = new Map<string, Setting[]>();
  for (const id of readers) {
    const settings = await enforcementOf({ id }).hook?.install(
      server,
      baseline.files,
      hookCommand(runtime, { client: { id } }),
    );
    if (settings?.length) hooks.set(id, settings);
  }
  return hooks;
}
