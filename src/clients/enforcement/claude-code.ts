import { normaliseName } from "../../rules/deny/format-rule.ts";
import type { ConfiguredServer, Place, Scope } from "../client.ts";
import type { Files } from "../files.ts";
import { claudeKey } from "../supported/claude-code.ts";
import {
  claudeFolder,
  isIgnoredByClaude,
  loadedSettingsFiles,
  loadsInSubfolders,
  managedFolder,
  whyHooksAreOff,
  whyIgnored,
} from "../supported/claude-settings.ts";
import { type Enforcement, oncePerSearch, type ServerRules } from "./enforcement.ts";
import { HOOK_TIMEOUT_SECONDS, posixLine } from "./hook-command.ts";
import { type RuleList, readLists, ruleSettings, UNSEEN_TOOL } from "./rule-list.ts";
import { itemSetting } from "./setting.ts";

type SettingsFile = Pick<Place, "file" | "scope">;

const VOIDED = "Your administrator's `allowManagedPermissionRulesOnly` voids every rule but theirs.";
const ROOT_ONLY = "Claude Code does not load these rules when it is started in a subfolder of the project.";

export const claudeCodeEnforcement: Enforcement = {
  where: "`permissions.deny` in `settings.json`",
  read,
  hook: {
    canAsk: true,
    projectFiles: [".mcp.json"],
    names({ name, plugin }) {
      const prefix = `mcp__${normaliseName(plugin ? `plugin_${plugin}_${name}` : name)}__`;
      return { prefix, of: (tool) => prefix + normaliseName(tool) };
    },
    // The user's settings are the only ones that load in every folder.
    async install(_, files, command) {
      const hooks = [
        { type: "command", command: posixLine(command), timeout: HOOK_TIMEOUT_SECONDS, onFailure: "block" },
      ];
      const place: Place = { ...userFile(files), format: "json", path: ["hooks", "PreToolUse"] };
      return isIgnoredByClaude(place.file, files) || (await hooksAreOff(files))
        ? []
        : [itemSetting(place, { matcher: "mcp__.*", hooks })];
    },
  },
};

const hooksAreOff = oncePerSearch(whyHooksAreOff);

const loadedHere = oncePerSearch((files): SettingsFile[] =>
  loadedSettingsFiles(files).map((file) => ({ file, scope: scopeOf(file, files) })),
);

/** Deny beats ask, and both beat allow, whichever file they stand in. */
async function read(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  const listsIn = (key: string, places: SettingsFile[]): RuleList[] =>
    places.map((place) => listIn(place, key, server));
  const managed = loadedHere(files).filter(({ scope }) => scope === "managed");
  const settings = await Promise.all(managed.map(({ file }) => files.settings(file)));
  const isVoided = settings.some(({ allowManagedPermissionRulesOnly: isSet }) => isSet === true);
  const loaded = isVoided ? managed : filesThatCount(server, files);
  const [isDenied, isAsked] = [
    await readLists(listsIn("deny", loaded), files),
    await readLists(listsIn("ask", loaded), files),
  ];
  const effect: ServerRules["effect"] = (tool) => (isDenied(tool) ? "deny" : isAsked(tool) ? "ask" : "allow");
  const known = [...projectFiles(server, files, "local"), ...projectFiles(server, files, "project"), userFile(files)];
  const rules = { effect, newTools: effect(UNSEEN_TOOL), lists: listsIn("deny", known) };
  if (isVoided) return { ...rules, obstacle: VOIDED };
  const targets = defaultTargets(server, files);
  const ignored = targets.every(({ file }) => isIgnoredByClaude(file, files)) ? targets[0] : undefined;
  const isLasting = await readLists(
    listsIn(
      "deny",
      loaded.filter(({ scope }) => scope !== "project"),
    ),
    files,
  );
  return {
    ...rules,
    usual: listsIn(
      "deny",
      targets.filter(({ file }) => loaded.some((each) => each.file === file)),
    )[0],
    deny: (tools, scope) =>
      scope
        ? ruleSettings(listsIn("deny", scopeTargets(server, files, scope)), tools)
        : ruleSettings(
            listsIn("deny", targets),
            tools.filter((tool) => !isLasting(tool)),
          ),
    ask: (tools) => ruleSettings(listsIn("ask", targets), tools),
    ...(ignored ? { obstacle: whyIgnored(ignored.file), wouldHold: () => false } : {}),
    holdsOnlyHere: (tool) => (isDenied(tool) && !isLasting(tool) ? ROOT_ONLY : undefined),
  };
}

/** The user's servers start in every project, so one project's rules do not cover them. */
function filesThatCount(server: ConfiguredServer, files: Files): SettingsFile[] {
  const everywhere = loadedHere(files).filter(({ scope }) => scope === "managed" || scope === "user");
  if (server.scope === "user") return everywhere;
  if (!server.table.project) return loadedHere(files);
  const own = [...projectFiles(server, files, "local"), ...projectFiles(server, files, "project")];
  return [...everywhere, ...own.filter(({ file }) => !isIgnoredByClaude(file, files))];
}

/**
 * A project's shared settings load only in their own folder. So its rules also go where a session in a subfolder finds
 * them: in the local settings at the root of the repository, which Windows does not load either.
 */
function defaultTargets(server: ConfiguredServer, files: Files): SettingsFile[] {
  if (server.scope !== "project" && server.scope !== "local") return [userFile(files)];
  const root = server.table.project ?? files.projectRoot;
  const here = server.table.project ?? files.machine.cwd;
  const own = inFolder(root, server.scope, files);
  const further = loadsInSubfolders(root, files) ? inFolder(root, "local", files) : inFolder(here, server.scope, files);
  return further.file === own.file ? [own] : [own, further];
}

function scopeTargets(server: ConfiguredServer, files: Files, scope: Scope): SettingsFile[] {
  if (scope === "user") return [userFile(files)];
  const loadsFromRoot = scope === "local" && files.machine.platform !== "win32";
  return [inFolder(server.table.project ?? (loadsFromRoot ? files.projectRoot : files.machine.cwd), scope, files)];
}

function projectFiles({ table }: ConfiguredServer, files: Files, scope: Scope): SettingsFile[] {
  return (table.project ? [table.project] : files.projectFolders).map((folder) => inFolder(folder, scope, files));
}

function inFolder(folder: string, scope: Scope, files: Files): SettingsFile {
  const file = files.path.join(folder, scope === "local" ? ".claude/settings.local.json" : ".claude/settings.json");
  return { file, scope };
}

function userFile(files: Files): SettingsFile {
  return { file: files.path.join(claudeFolder(files), "settings.json"), scope: "user" };
}

function scopeOf(file: string, files: Files): Scope {
  if (files.isInside(managedFolder(files), file)) return "managed";
  return file === userFile(files).file ? "user" : file.endsWith(".local.json") ? "local" : "project";
}

function listIn(place: SettingsFile, key: string, server: ConfiguredServer): RuleList {
  const wholeServer = wholeServerOf(server);
  const spelling = { prefix: `${wholeServer}__`, wholeServer, normalises: true, globs: true };
  return { ...place, format: "json", path: ["permissions", key], ...spelling };
}

function wholeServerOf(server: ConfiguredServer): string {
  return `mcp__${normaliseName(claudeKey(server))}`;
}
