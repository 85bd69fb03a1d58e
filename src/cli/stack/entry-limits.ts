import * as z from "zod/mini";
import type { ConfiguredServer } from "../../clients/client.ts";
import { asObject, asStrings, isObject, type JsonObject } from "../../model/json.ts";
import { readGuardLine } from "../../model/launch/guard-line.ts";
import { readEntry } from "../../model/launch/read-entry.ts";
import { namesNotIn } from "../state/last-seen.ts";

/** What in an entry holds its server back. Adding to it is no drift, and taking from it is. */
export const Limits = z.object({
  pinned: z.optional(z.boolean()),
  range: z.optional(z.string()),
  /** The preset of the `guard` around it. */
  guard: z.optional(z.string()),
  denied: z.optional(z.array(z.string())),
  asked: z.optional(z.array(z.string())),
  /** Absent when every tool is exposed. */
  only: z.optional(z.array(z.string())),
  /** The only tools that run with no question. */
  approved: z.optional(z.array(z.string())),
});
export type Limits = z.infer<typeof Limits>;

/** The clients' keys do not clash. OpenClaw's are under `toolFilter`. */
const DENY_KEYS = ["disabledTools", "disabled_tools", "excludeTools", "deny_tools", "exclude"];
const ONLY_KEYS = ["includeTools", "enabled_tools", "allow_tools", "available_tools", "include", "tools"];
const APPROVAL_KEYS = ["alwaysAllow", "autoApprove"];
const EVERY_TOOL = "*";

export function limitsOf({ entry, target }: ConfiguredServer): Limits | undefined {
  const fields = { ...entry, ...asObject(entry.toolFilter) };
  const listed = (keys: string[]): string[] => keys.flatMap((key) => asStrings(fields[key]));
  const sorted = (names: string[]): string[] | undefined => (names.length > 0 ? names.toSorted() : undefined);
  const asked = Object.entries(asObject(entry.tools)).flatMap(([tool, settings]) => (onlyAsks(settings) ? tool : []));
  const guard = readGuardLine(readEntry(entry).words);
  const isClosed = ONLY_KEYS.some((key) => Array.isArray(fields[key])) && !listed(ONLY_KEYS).includes(EVERY_TOOL);
  const limits: Limits = {
    pinned: (target.id !== null && /^(?:v?\d+\.\d|sha256:|[\da-f]{40}$)/.test(target.version ?? "")) || undefined,
    range: target.id === null ? undefined : target.range,
    guard: guard && (guard.preset ?? "balanced"),
    denied: sorted(listed(DENY_KEYS)),
    asked: sorted(entry.default_tools_approval_mode === "prompt" ? [EVERY_TOOL, ...asked] : asked),
    approved: sorted(listed(APPROVAL_KEYS)),
    only: isClosed ? listed(ONLY_KEYS).toSorted() : undefined,
  };
  return Object.values(limits).some(Boolean) ? limits : undefined;
}

export function withoutLimits(entry: JsonObject): JsonObject {
  const isLimit = ([key, value]: [string, unknown]): boolean =>
    key === "toolFilter" ||
    (key === "default_tools_approval_mode" && value === "prompt") ||
    (Array.isArray(value) && [...DENY_KEYS, ...ONLY_KEYS, ...APPROVAL_KEYS].includes(key));
  const rest = Object.fromEntries(Object.entries(entry).filter((field) => !isLimit(field)));
  if (!isObject(entry.tools)) return rest;
  return { ...rest, tools: Object.fromEntries(Object.entries(entry.tools).filter(([, each]) => !onlyAsks(each))) };
}

/** A phrase for each limit that held before and does not now. */
export function liftedLimits(before: Limits = {}, now: Limits = {}): string[] {
  const denied = now.denied ?? [];
  const shutOut = (tool: string): boolean => !!now.only && !now.only.includes(tool);
  const open = (tools: string[] = []): string[] => tools.filter((tool) => !shutOut(tool));
  return [
    ...(before.pinned && !now.pinned ? ["its version is no longer pinned"] : []),
    ...(!before.pinned && !now.pinned && before.range !== now.range ? ["its version range changed"] : []),
    ...(strictness(now.guard) < strictness(before.guard) ? ["its guard is gone or looser"] : []),
    ...namesNotIn("no longer denied", open(before.denied), denied),
    ...namesNotIn("no longer asked about", open(before.asked), [...(now.asked ?? []), ...denied]),
    ...(before.approved?.includes(EVERY_TOOL)
      ? []
      : namesNotIn("newly approved", now.approved ?? [], before.approved ?? [])),
    ...(before.only && !now.only ? ["its list of allowed tools is gone"] : []),
    ...(before.only && now.only ? namesNotIn("newly allowed", now.only, before.only) : []),
  ];
}

function strictness(preset = ""): number {
  return ["balanced", "strict", "read-only"].indexOf(preset);
}

function onlyAsks(settings: unknown): boolean {
  return JSON.stringify(settings) === '{"approval_mode":"prompt"}';
}
