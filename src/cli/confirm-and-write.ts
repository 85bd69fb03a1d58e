import { commitChanges, type Written } from "../clients/edit/commit.ts";
import { EditRefused } from "../clients/edit/edit.ts";
import type { FileChange } from "../clients/edit/plan.ts";
import type { JsonObject } from "../model/json.ts";
import { plainText } from "../model/text.ts";
import { CommandFailure } from "./command.ts";
import { statePath } from "./state/home.ts";
import { confirm, YES_OPTION } from "./terminal/confirm.ts";
import { diffLines } from "./terminal/diff.ts";
import { print } from "./terminal/output.ts";
import { dim } from "./terminal/style.ts";

export const WRITE_OPTIONS = { ...YES_OPTION, "dry-run": { type: "boolean" } } as const;

export interface WriteFlags {
  yes?: boolean;
  "dry-run"?: boolean;
  json?: boolean;
}

/** Shows what would happen and asks once. With `--json`, only someone who is being asked sees it. */
export async function agree(summary: string[], changes: FileChange[], flags: WriteFlags): Promise<boolean> {
  const lines = [...summary, ...changes.flatMap((change) => ["", ...diffLines(change)]), ""];
  if (!flags.json) print(lines);
  else if (!flags.yes && !flags["dry-run"]) console.error(lines.join("\n"));
  return !flags["dry-run"] && (await confirm("Make these changes?", flags.yes));
}

export function writeChanges(changes: FileChange[]): Promise<Written[]> {
  return commitChanges(changes, statePath("backups")).catch(explainRefusal);
}

export function explainRefusal(error: unknown): never {
  throw error instanceof EditRefused ? new CommandFailure(error.code, error.message) : error;
}

export function backupLines(written: Written[]): string[] {
  return written.flatMap(({ backup }) => (backup ? [dim(`Backup: ${plainText(backup, 2000)}`)] : []));
}

export function changeJson({ file, target, diff }: FileChange, written: Written[]): JsonObject {
  return { file, target, diff: diff.join("\n"), backup: written.find((each) => each.file === file)?.backup ?? null };
}
