import type { Written } from "../../clients/edit/commit.ts";
import type { Files } from "../../clients/files.ts";
import type { JsonObject } from "../../model/json.ts";
import { counted, plainText } from "../../model/text.ts";
import { EXIT } from "../command.ts";
import { agree, changeJson, type WriteFlags } from "../confirm-and-write.ts";
import { firstProblem } from "../ledger/problems.ts";
import type { Problem } from "../report-error.ts";
import { statePath } from "../state/home.ts";
import { print, printJson } from "../terminal/output.ts";
import { dim } from "../terminal/style.ts";
import { applyChanges, hasWork, type Work } from "./apply-changes.ts";
import { changeLines } from "./print.ts";

/** What a command has worked out, ready to be shown and agreed to. */
export interface ChangeProposal {
  command: string;
  work: Work;
  opening: string[];
  /** Shown last, once the work is done or if there was none. */
  closing: string[];
  json: JsonObject;
  problems: Problem[];
}

/** Shows one diff, asks once, does the work and reports. Resolves to the exit code. */
export async function confirmAndApply(
  offer: ChangeProposal,
  files: Files,
  flags: WriteFlags & { verbose?: boolean },
): Promise<number> {
  const { work, opening, closing } = offer;
  const lines = [...opening, ...changeLines(work.changes, files, !!flags.verbose)];
  const isAgreed = hasWork(work) && (await agree(lines, [], flags));
  if (!hasWork(work) && !flags.json) print(lines);
  // With nothing to agree to, the ledger and the pinned copy are still brought up to date.
  const written = isAgreed || (!hasWork(work) && !flags["dry-run"]) ? await applyChanges(work) : [];
  const error = firstProblem([...offer.problems, ...work.updates.flatMap((update) => update.error ?? [])]);
  const changes = work.changes.map((change) => changeJson(change, written));
  if (flags.json) printJson({ ...offer.json, changes, written: isAgreed, error });
  else print([...doneLines(isAgreed, written), ...(isAgreed || flags["dry-run"] || !hasWork(work) ? closing : [])]);
  if (error) console.error(`${offer.command} did not run in whole: ${error.message}`);
  return error ? EXIT.didNotRun : EXIT.ran;
}

function doneLines(isAgreed: boolean, written: Written[]): string[] {
  if (!isAgreed) return ["Nothing was changed."];
  if (written.length === 0) return ["Remembered. No config was changed."];
  const backups = written.some(({ backup }) => backup)
    ? [dim(`Backups are in ${plainText(statePath("backups"), 2000)}`)]
    : [];
  return [`Changed ${counted(written.length, "file")}. A client that is running may need a restart.`, ...backups];
}
