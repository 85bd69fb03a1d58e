import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { PRESET_NAMES } from "../../policy/presets.ts";
import { chooseSource, SNAPSHOT_OPTION } from "../check/choose-source.ts";
import { parseArguments, UsageError, WAIT_OPTIONS, waitSeconds } from "../command.ts";
import { WRITE_OPTIONS } from "../confirm-and-write.ts";
import { POLICY_OPTION, readActivePolicies } from "../policy/active-policies.ts";
import { confirmAndApply } from "../protection/confirm-and-apply.ts";
import { planProtection } from "../protection/plan-protection.ts";
import { offerRemoval } from "../protection/remove.ts";
import { chooseClient } from "../stack/choose-items.ts";
import { createProgress } from "../terminal/progress.ts";

export const help = `Usage: policylayer protect [options]

Checks every MCP server of your clients, pins each to the version that was
checked, and makes a preset bind. Shows one diff and asks once. Run it again to
agree to tools that are new, or after adding a server.

Presets:
  balanced   Denies the critical, and asks before what is flagged, hard to take
             back or new (the default)
  strict     Denies what is flagged or new, and asks before any other write
  read-only  Denies all but the tools that read

Options:
  --preset <name>          By default a server keeps the one that it has
  --client <id>            Only in this client, such as claude-code or codex
  --keep <server>:<tool>   Leave this tool alone, whatever the preset says
  --ask <server>:<tool>    Ask before it runs
  --deny <server>:<tool>   Deny it. All three may be repeated, and are remembered
  --policy <file>          Apply this policy too, beside those that are found
  --no-pin                 Pin no version
  --remove                 Take out all that protect wrote
  --dry-run                Only show the diff
  --verbose                Show every tool, and the whole diff
  --yes                    Do not ask; a server with an alarm is switched off
  --timeout <secs>         How long to wait for a registry's scans (60)
  --registry <url>         Ask this registry, or "none" to scan in this process
  --snapshot <file>        Answer from a registry's export, with no network
  --json                   Print JSON`;

const OPTIONS = {
  ...WAIT_OPTIONS,
  ...WRITE_OPTIONS,
  ...SNAPSHOT_OPTION,
  ...POLICY_OPTION,
  preset: { type: "string" },
  client: { type: "string" },
  keep: { type: "string", multiple: true },
  ask: { type: "string", multiple: true },
  deny: { type: "string", multiple: true },
  "no-pin": { type: "boolean" },
  remove: { type: "boolean" },
  verbose: { type: "boolean" },
} as const;

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  const { keep, ask, deny } = values;
  const preset = PRESET_NAMES.find((name) => name === values.preset);
  if (positionals.length > 0)
    throw new UsageError("protect takes no name. To choose for one tool, use --keep, --ask or --deny.");
  if (values.preset !== preset) throw new UsageError(`--preset takes one of: ${PRESET_NAMES.join(", ")}.`);
  if (values.remove && (preset || keep || ask || deny || values["no-pin"]))
    throw new UsageError("--remove takes no preset, choice or pin.");
  const client = chooseClient(values.client)?.id;
  const files = new Files(thisMachine());
  if (values.remove) return confirmAndApply(await offerRemoval(client, files), files, values);
  const options = {
    ...values,
    company: await readActivePolicies(values.policy),
    client,
    preset,
    pin: !values["no-pin"],
    typed: { allow: keep, ask, deny },
  };
  // A server that is still queued would get no rules.
  const checking = {
    ...chooseSource(values),
    starter: true,
    waitSeconds: waitSeconds({ ...values, wait: true }),
    progress: createProgress(),
  };
  return confirmAndApply(await planProtection(options, files, checking), files, values);
}
