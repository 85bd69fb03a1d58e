import type { Place } from "../client.ts";
import type { Files } from "../files.ts";
import { isSharedWithClaude } from "../supported/copilot-cli.ts";
import { copilotHome, copilotSettings } from "../supported/copilot-plugins.ts";
import { userFolders } from "../supported/vscode.ts";
import { type Enforcement, type HookCommand, oncePerSearch } from "./enforcement.ts";
import { entryRules, ownLayerStack } from "./entry-lists.ts";
import { HOOK_TIMEOUT_SECONDS, linesIfPresent } from "./hook-command.ts";
import { itemSetting, placeOf, type Setting, valueSetting } from "./setting.ts";

const SHARED = "Claude Code reads this entry too, so it gets no list that only Copilot CLI knows.";
const LONGEST_NAME = 64;
const LONGEST_LABEL = 13;

export const copilotCliEnforcement: Enforcement = {
  where: "the entry's `tools` list, which names the tools to keep",
  async read(server) {
    const rules = entryRules(ownLayerStack(server), { only: ["tools"], whenEmpty: "none" });
    return isSharedWithClaude(server) ? { ...rules, exposeOnly: undefined, obstacle: SHARED } : rules;
  },
  hook: {
    canAsk: true,
    projectFiles: [".mcp.json", ".github/mcp.json"],
    names({ name }) {
      const spell = (text: string): string => text.replace(/[^\w-]/g, "-").slice(0, LONGEST_NAME);
      return { prefix: spell(`${name}-`), of: (tool) => spell(`${name}-${tool}`) };
    },
    install: async (_, files, command) =>
      (await areCliHooksOff(files)) ? [] : hookFile(copilotHome(files, "hooks/policylayer-copilot-cli.json"), command),
  },
};

export const vscodeEnforcement: Enforcement = {
  where: "the Chat view > Configure Tools",
  hook: {
    canAsk: true,
    projectFiles: [],
    // The label may come from the server's own name for itself, so the hook also matches calls by the tool alone.
    names({ name }) {
      const prefix = `mcp_${name
        .toLowerCase()
        .replace(/[^a-z0-9_.-]+/g, "_")
        .slice(0, LONGEST_LABEL)}_`;
      return { prefix, of: (tool) => prefix + tool.replace(/[^\w-]/g, "_") };
    },
    install: async (_, files, command) =>
      (await areEditorHooksOff(files)) ? [] : hookFile(files.home(".copilot/hooks/policylayer-vscode.json"), command),
  },
};

const areManagedHooksOnly = oncePerSearch(async (files) => {
  const programs = files.setting("ProgramFiles") ?? "C:\\Program Files";
  const folder = files.on({
    linux: "/etc/github-copilot",
    darwin: "/Library/Application Support/GitHubCopilot",
    win32: files.path.join(programs, "GitHubCopilot"),
  });
  return (await files.settings(files.path.join(folder, "managed-settings.json"))).allowManagedHooksOnly === true;
});

const areCliHooksOff = oncePerSearch(
  async (files) =>
    (await areManagedHooksOnly(files)) ||
    (await copilotSettings(files)).some(({ disableAllHooks }) => disableAllHooks === true),
);

const areEditorHooksOff = oncePerSearch(async (files: Files) => {
  const own = [
    ...userFolders(files).map((user) => files.path.join(user, "settings.json")),
    ...files.inProject(".vscode/settings.json"),
  ];
  const settings = await Promise.all(own.map((file) => files.settings(file)));
  const policy = files.machine.platform === "linux" ? await files.settings("/etc/vscode/policy.json") : {};
  const isOffByPolicy = policy.ChatAllowManagedHooksOnly === true || policy.ChatHooks === false;
  return (
    isOffByPolicy || (await areManagedHooksOnly(files)) || settings.some((each) => each["chat.useHooks"] === false)
  );
});

/** Both clients read this folder, in this format. Each hook passes over the other's events. */
function hookFile(file: string, command: HookCommand): Setting[] {
  const place: Place = { file, format: "json", scope: "user", path: [] };
  const hook = { type: "command", ...linesIfPresent(command), timeoutSec: HOOK_TIMEOUT_SECONDS };
  return [valueSetting(placeOf(place, "version"), 1), itemSetting(placeOf(place, "hooks", "preToolUse"), hook)];
}
