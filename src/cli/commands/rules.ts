import type { ConfiguredServer, Scope } from "../../clients/client.ts";
import type { Written } from "../../clients/edit/commit.ts";
import type { FileChange } from "../../clients/edit/plan.ts";
import { preview } from "../../clients/edit/preview.ts";
import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { counted } from "../../model/text.ts";
import type { CheckOptions } from "../check/checked.ts";
import { chooseSource, SNAPSHOT_OPTION } from "../check/choose-source.ts";
import { EXIT, parseArguments, UsageError, WAIT_OPTIONS, waitSeconds } from "../command.ts";
import { agree, backupLines, changeJson, WRITE_OPTIONS } from "../confirm-and-write.ts";
import { firstProblem, unreadConfigs } from "../ledger/problems.ts";
import { commitUpdates, planUpdates } from "../ledger/update.ts";
import { confirmRemoval, confirmRules } from "../rules/confirm.ts";
import { type Choice, proposalsToApply, proposalsToRemove } from "../rules/gather.ts";
import { proposalJson, stillOpenLines, summaryLines } from "../rules/print.ts";
import type { Proposal } from "../rules/proposal.ts";
import { chooseClient } from "../stack/choose-items.ts";
import { type Choices, writeChoices } from "../state/tool-choices.ts";
import { print, printJson } from "../terminal/output.ts";
import { createProgress } from "../terminal/progress.ts";

export const help = `Usage: policylayer rules apply <server>|--all [options]
       policylayer rules remove <server>|--all [options]

apply writes a deny rule for each flagged tool into your client's config.
remove takes out the rules that apply wrote. Both show a diff and ask once.

<server> is a config key or an identifier. For presets, pins and tools that
come later, see policylayer protect.

Options:
  --client <id>      Only in this client, such as claude-code or codex
  --scope <name>     user, project or local; by default the server's own
  --except <tool>    Keep this tool, and remember that; may be repeated
  --deny <tool>      Deny this tool, flagged or not; may be repeated
  --force            remove: also rules that policylayer did not write
  --dry-run          Only show the diff
  --yes              Do not ask; needed where there is no terminal
  --wait             Wait for the registry to scan what it does not know
  --timeout <secs>   How long to wait (60)
  --registry <url>   Ask this registry, or "none" to scan in this process
  --snapshot <file>  Answer from a registry's export, with no network
  --json             Print JSON`;

const OPTIONS = {
  ...WAIT_OPTIONS,
  ...WRITE_OPTIONS,
  ...SNAPSHOT_OPTION,
  all: { type: "boolean" },
  client: { type: "string" },
  scope: { type: "string" },
  except: { type: "string", multiple: true },
  deny: { type: "string", multiple: true },
  force: { type: "boolean" },
} as const;
const SCOPES: Scope[] = ["user", "project", "local"];

type Values = ReturnType<typeof parseArguments<typeof OPTIONS>>["values"];

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  const choice = readChoice(positionals, values);
  const files = new Files(thisMachine());
  const isRemoval = positionals[0] === "remove";
  const checking = (): CheckOptions => ({
    ...chooseSource(values),
    starter: true,
    waitSeconds: waitSeconds(values),
    progress: createProgress(),
  });
  const { proposals, ledger } = isRemoval
    ? await proposalsToRemove(choice, values.force, files)
    : await proposalsToApply(choice, values, files, checking());
  const changes = await planUpdates(proposals, ledger, files);
  const after = preview(files, changes);
  await (isRemoval ? confirmRemoval(proposals, after) : confirmRules(proposals, after, choice.scope !== undefined));
  const written = await applyChanges(proposals, changes, values);
  const error = firstProblem([
    ...(choice.name === undefined ? await unreadConfigs(choice.client, files) : []),
    ...proposals.flatMap(({ error }) => error ?? []),
  ]);
  if (values.json) {
    const shown = changes.map((change) => changeJson(change, written ?? []));
    printJson({ servers: proposals.map(proposalJson), changes: shown, written: !!written?.length, error });
  } else
    print([
      ...outcomeLines(written),
      ...(isRemoval ? [] : stillOpenLines(proposals, !!written || changes.length === 0)),
    ]);
  if (error) console.error(`rules did not run in whole: ${error.message}`);
  return error ? EXIT.didNotRun : EXIT.ran;
}

function readChoice([verb, name, ...extra]: string[], values: Values): Choice {
  const { all = false, client, except, deny, force } = values;
  const scope = SCOPES.find((each) => each === values.scope);
  if (verb !== "apply" && verb !== "remove") throw new UsageError("Say what to do: rules apply, or rules remove.");
  if (all === (name !== undefined) || extra.length > 0) throw new UsageError("Name one server, or give --all.");
  if (values.scope !== scope) throw new UsageError(`--scope takes one of: ${SCOPES.join(", ")}.`);
  if (verb === "remove" && (except || deny)) throw new UsageError("--except and --deny belong to rules apply.");
  if (verb === "apply" && force) throw new UsageError("--force belongs to rules remove.");
  return { name, client: chooseClient(client)?.id, scope };
}

/** Resolves to undefined when nothing was saved. */
async function applyChanges(
  proposals: Proposal[],
  changes: FileChange[],
  values: Values,
): Promise<Written[] | undefined> {
  const summary = values.json && values.yes ? [] : summaryLines(proposals);
  const choices = proposals.flatMap(({ server, choices }): [ConfiguredServer, Choices][] =>
    server && choices ? [[server, choices]] : [],
  );
  if (changes.length === 0 && choices.length === 0) {
    // Rules of ours that someone has deleted are forgotten, or the same rule added by hand would pass for ours.
    if (!values["dry-run"]) await commitUpdates(proposals, []);
    if (!values.json) print([...summary, ""]);
    return undefined;
  }
  if (!(await agree(summary, changes, values))) return undefined;
  const written = await commitUpdates(proposals, changes);
  await writeChoices(choices);
  return written;
}

function outcomeLines(written: Written[] | undefined): string[] {
  if (!written) return ["Nothing was changed."];
  if (written.length === 0) return ["Remembered. No config was changed."];
  const done = `Changed ${counted(written.length, "file")}. A client that is running may need a restart.`;
  return [done, ...backupLines(written)];
}
