import type { KeyPath } from "../../clients/documents/document.ts";
import { valueAt } from "../../clients/documents/document.ts";
import { type Edit, type PriorStructure, sameValue } from "../../clients/edit/edit.ts";
import { asArray, asObject, asString, type JsonObject } from "../../model/json.ts";

export const TIMEOUT_SECONDS = 30;
export const HOOKS_PATH: KeyPath = ["hooks", "PreToolUse"];
/** Under the state folder. The settings name only this, so they need no change when the pinned copy does. */
export const LAUNCHER = "hook/policylayer.cjs";

/** The entry for Claude Code's settings. `launcher` is its full path on this machine. */
export function hookGroup(scope: "user" | "project", launcher: string): JsonObject {
  // A project's settings are shared, so they name no one's home, and do nothing for a teammate without the copy.
  const shared = `f="\${POLICYLAYER_HOME:-$HOME/.policylayer}/${LAUNCHER}"; if [ -f "$f" ]; then node "$f" hook; fi`;
  const path = process.platform === "win32" ? launcher.replaceAll("\\", "/") : launcher;
  const command = scope === "project" ? shared : `node "${path.replace(/["$`\\]/g, "\\$&")}" hook`;
  return {
    matcher: "Bash|PowerShell|Write|Edit|MultiEdit",
    hooks: [{ type: "command", command, timeout: TIMEOUT_SECONDS }],
  };
}

/** Adds the hook, in the place of any earlier form of it. */
export function installEdits(settings: JsonObject, group: JsonObject): Edit[] {
  const isCurrent = asArray(valueAt(settings, HOOKS_PATH)).some((other) => sameValue(other, group));
  return isCurrent ? [] : [{ action: "add", path: HOOKS_PATH, items: [group] }, ...deletions(settings)];
}

export function removalEdits(settings: JsonObject, group: JsonObject, footing: PriorStructure | undefined): Edit[] {
  const altered = deletions(settings, group).map((edit) => ({ ...edit, footing }));
  return [...altered, { action: "remove", path: HOOKS_PATH, items: [group], footing }];
}

/** Our handlers go, last first so that the places of the rest hold. The user's other handlers in a group stay. */
function deletions(settings: JsonObject, except?: JsonObject): (Edit & { action: "delete" })[] {
  const paths = asArray(valueAt(settings, HOOKS_PATH)).flatMap((group, place): KeyPath[] => {
    const handlers = asArray(asObject(group).hooks);
    const ours = handlers.flatMap((handler, at) => (asString(asObject(handler).command)?.includes(LAUNCHER) ? at : []));
    if (ours.length === 0 || sameValue(group, except)) return [];
    return ours.length === handlers.length ? [[place]] : ours.map((at) => [place, "hooks", at]);
  });
  return paths.reverse().map((path) => ({ action: "delete", path: [...HOOKS_PATH, ...path] }));
}
