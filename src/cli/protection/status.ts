import type { ConfiguredServer } from "../../clients/client.ts";
import type { ServerRules } from "../../clients/enforcement/enforcement.ts";
import { enforcementOf, rulesOf } from "../../clients/enforcement/list.ts";
import { isInPlace } from "../../clients/enforcement/setting-edits.ts";
import type { Files } from "../../clients/files.ts";
import { readGuardLine } from "../../model/launch/guard-line.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { decideUnseen } from "../../policy/decide.ts";
import {
  DEFAULT_PRESET,
  type Decision,
  isAtLeast,
  PRESET_NAMES,
  type PresetName,
  strictest,
} from "../../policy/presets.ts";
import type { Agreement } from "./agreements.ts";
import { hookCommand, isRunnable, type Runtime } from "./runtime.ts";

/** How a server's tools are held back now, going by the client's files and not by what was once written. */
export interface ProtectionStatus {
  by: "rules" | "hook" | "guard" | null;
  preset: PresetName | null;
  newTools: "ask" | "deny" | "open";
  /** With lists, hook and guard together. */
  effect(tool: string): Decision;
  /** Tools that were agreed to be denied or asked about, and are not. */
  lapsed: string[];
}

/** `canRun` says whether the pinned copy of the CLI is there for a hook to start. */
export async function protectionStatusOf(
  server: ConfiguredServer,
  agreement: Agreement | undefined,
  files: Files,
  canRun: (runtime: Runtime) => boolean = isRunnable,
): Promise<ProtectionStatus> {
  const rules = await rulesOf(server, files);
  const guard = readGuardLine(readEntry(server.entry).words);
  const isHooked = !!agreement?.hook && canRun(agreement.hook) && (await isHookInPlace(server, agreement.hook, files));
  const preset =
    agreement?.preset ?? (guard ? (PRESET_NAMES.find((name) => name === guard.preset) ?? DEFAULT_PRESET) : null);
  const agreed = new Map(agreement?.tools.map(({ name, decision }) => [name, decision]));
  const hookAsks = isHooked && !!enforcementOf(server.client).hook?.canAsk;
  const unseen = preset && (isHooked || guard) ? decideUnseen({ preset }, hookAsks && !guard) : "allow";
  // Only a guard that names the agreement obeys it, and it leaves the asking to the client.
  const obeys = !!guard && !!agreement && readEntry(server.entry).words.includes(agreement.key);
  const byFallback = (tool: string): Decision => {
    const decision = agreed.get(tool);
    if (decision === undefined) return isHooked || (obeys && agreement.digest !== undefined) ? unseen : "allow";
    return isHooked || (obeys && decision === "deny") ? decision : "allow";
  };
  const effect = (tool: string): Decision => strictest(rules.effect(tool), byFallback(tool));
  const newTools = strictest(rules.newTools, unseen);
  return {
    by: guard ? "guard" : meansOf(rules, agreed, isHooked, !!agreement),
    preset,
    newTools: newTools === "allow" ? "open" : newTools,
    effect,
    lapsed: [...agreed].flatMap(([tool, decision]) => (isAtLeast(effect(tool), decision) ? [] : [tool])),
  };
}

function meansOf(
  rules: ServerRules,
  agreed: Map<string, Decision>,
  isHooked: boolean,
  isAgreed: boolean,
): ProtectionStatus["by"] {
  const held = [...agreed].filter(([, decision]) => decision !== "allow");
  const listsHoldSome = held.some(([tool, decision]) => isAtLeast(rules.effect(tool), decision));
  if (listsHoldSome || (isAgreed && rules.newTools !== "allow")) return "rules";
  return isHooked ? "hook" : null;
}

async function isHookInPlace(server: ConfiguredServer, runtime: Runtime, files: Files): Promise<boolean> {
  const settings =
    (await enforcementOf(server.client).hook?.install(server, files, hookCommand(runtime, server))) ?? [];
  const found = await Promise.all(settings.map((setting) => isInPlace(setting, files)));
  return found.length > 0 && found.every(Boolean);
}
