import * as z from "zod/mini";
import type { Written } from "../../clients/edit/commit.ts";
import { type ConfigFile, type FileChange, planChange, priorStructureAt } from "../../clients/edit/plan.ts";
import { StoredPriorStructure } from "../../clients/edit/prior-structure.ts";
import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { claudeSettingsFiles } from "../../clients/supported/claude-code.ts";
import {
  isIgnoredByClaude,
  loadedSettingsFiles,
  whyHooksAreOff,
  whyIgnored,
} from "../../clients/supported/claude-settings.ts";
import { plainText } from "../../model/text.ts";
import { EXIT, parseArguments, UsageError } from "../command.ts";
import {
  agree,
  backupLines,
  changeJson,
  explainRefusal,
  WRITE_OPTIONS,
  type WriteFlags,
  writeChanges,
} from "../confirm-and-write.ts";
import { HOOKS_PATH, hookGroup, installEdits, LAUNCHER, removalEdits } from "../hook/handler.ts";
import { deleteCopy, isInPlace, planCopy, writeCopy } from "../hook/pinned-copy.ts";
import { statePath } from "../state/home.ts";
import { chooseRegistry } from "../state/registry-setting.ts";
import { stateFile } from "../state/state-file.ts";
import { layOut } from "../terminal/layout.ts";
import { print, printJson } from "../terminal/output.ts";

export const help = `Usage: policylayer install-hook [options]

Has Claude Code precheck each MCP server at the moment it is added, and ask you
unless the verdict is proceed. Shows a diff and asks once. The hook runs a
pinned copy of this CLI: run this again after an upgrade.

Options:
  --project          In the project's shared settings, and not in your own
  --remove           Take the hook out again
  --dry-run          Only show the diff
  --yes              Do not ask; needed where there is no terminal
  --registry <url>   The registry that the hook asks, or "none"
  --json             Print JSON`;

const OPTIONS = { ...WRITE_OPTIONS, project: { type: "boolean" }, remove: { type: "boolean" } } as const;

const Installed = z.object({ file: z.string(), footing: StoredPriorStructure });
const installed = stateFile("installed-hooks.json", z.object({ hooks: z.array(Installed) }), { hooks: [] });

type Settings = ConfigFile & { scope: "user" | "project" };

interface Outcome {
  status: keyof typeof OUTCOME_MESSAGES;
  change: FileChange;
  written?: Written[];
}

const OUTCOME_MESSAGES = {
  installed: "The hook is installed. It applies from Claude Code's next session.",
  removed: "The hook is removed.",
  "already-installed": "The hook is already installed. Nothing was changed.",
  "not-installed": "The hook is not installed there. Nothing was changed.",
  unchanged: "Nothing was changed.",
};

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  if (positionals.length > 0) throw new UsageError("install-hook takes no name.");
  const files = new Files(thisMachine());
  const settings = settingsFile(files, values.project ? "project" : "user");
  const work = values.remove ? remove(settings, files, values) : install(settings, files, values);
  const { status, change, written = [] } = await work.catch(explainRefusal);
  const changes = change.diff.length > 0 ? [changeJson(change, written)] : [];
  const isThere = status === "installed" || status === "already-installed";
  const message = isThere ? await whyVoid(settings) : undefined;
  const isWritten = status === "installed" || status === "removed";
  const error = message === undefined ? undefined : { code: "hook-voided", message };
  if (values.json)
    printJson({ status: error ? "voided" : status, file: settings.file, changes, written: isWritten, error });
  else print([...layOut(message ?? OUTCOME_MESSAGES[status]), ...backupLines(written)]);
  return error ? EXIT.didNotRun : EXIT.ran;
}

function settingsFile(files: Files, scope: Settings["scope"]): Settings {
  // Of a repository's folders, the root comes last.
  const file = claudeSettingsFiles(files).findLast((each) => each.scope === scope)?.file ?? "";
  return { file, format: "json", scope };
}

async function install(settings: Settings, files: Files, flags: WriteFlags & { registry?: string }): Promise<Outcome> {
  const { file, scope } = settings;
  const registry = chooseRegistry(flags.registry);
  const isGiven = flags.registry !== undefined || !!process.env.POLICYLAYER_REGISTRY;
  const copy = planCopy(isGiven ? (registry ?? "none") : undefined);
  const change = await planChange(
    settings,
    installEdits(await files.settings(file), hookGroup(scope, statePath(LAUNCHER))),
  );
  const own = installed.read().hooks.find((hook) => hook.file === file);
  const footing = own?.footing ?? (await priorStructureAt(settings, HOOKS_PATH));
  if (own && change.diff.length === 0 && isInPlace(copy)) return { status: "already-installed", change };
  const summary = [
    `The hook prechecks each server as it is added, ${registry ? `by asking ${registry}` : "by scanning it here"}.`,
    `The hook runs a copy of this CLI, pinned in ${plainText(copy.folder, 2000)}`,
    ...(scope === "project"
      ? [
          "It applies to sessions that start in the project's root, and for a teammate once they run: policylayer install-hook --project",
        ]
      : []),
  ];
  const lines = summary.flatMap((text) => layOut(text));
  if (!(await agree(lines, change.diff.length > 0 ? [change] : [], flags))) return { status: "unchanged", change };
  writeCopy(copy);
  const written = await writeChanges([change]);
  await installed.update(({ hooks }) => ({
    hooks: [...hooks.filter((hook) => hook.file !== file), { file, footing }],
  }));
  return { status: "installed", change, written };
}

async function remove(settings: Settings, files: Files, flags: WriteFlags): Promise<Outcome> {
  const { file, scope } = settings;
  const { hooks } = installed.read();
  const footing = hooks.find((hook) => hook.file === file)?.footing;
  const group = hookGroup(scope, statePath(LAUNCHER));
  const change = await planChange(settings, removalEdits(await files.settings(file), group, footing));
  if (change.diff.length === 0) return { status: "not-installed", change };
  if (!(await agree(["Claude Code will no longer precheck servers as they are added."], [change], flags))) {
    return { status: "unchanged", change };
  }
  const written = await writeChanges([change]);
  await installed.update((data) => ({ hooks: data.hooks.filter((hook) => hook.file !== file) }));
  if (footing && hooks.length === 1) deleteCopy();
  return { status: "removed", change, written };
}

/** Why a session that is started in this folder would not run the hook, though its file holds it. */
async function whyVoid({ file }: Settings): Promise<string | undefined> {
  const files = new Files(thisMachine());
  const off = await whyHooksAreOff(files);
  const start = "The hook is written, but Claude Code will not run it here:";
  if (off) return `${start} ${off.setting} is set in ${plainText(off.file, 2000)}.`;
  if (loadedSettingsFiles(files).includes(file)) return undefined;
  if (isIgnoredByClaude(file, files)) return whyIgnored(file);
  return `${start} started in a subfolder, it skips the project's settings.json. For every folder, run install-hook without --project.`;
}
