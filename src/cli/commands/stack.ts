import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { asObject } from "../../model/json.ts";
import { chooseSource, SNAPSHOT_OPTION, sourceOptions } from "../check/choose-source.ts";
import { CommandFailure, EXIT, parseArguments, UsageError, WAIT_OPTIONS, waitSeconds } from "../command.ts";
import { POLICY_OPTION, readActivePolicies } from "../policy/active-policies.ts";
import type { Stack } from "../stack/item.ts";
import { scanStack } from "../stack/scan-stack.ts";
import { errorOf } from "../stack/summary.ts";
import { parseThresholds, thresholdsMet, VERDICT_THRESHOLDS } from "../stack/thresholds.ts";
import { hasHistory } from "../state/last-seen.ts";
import { print, printJson, toJson, warn } from "../terminal/output.ts";
import { createProgress } from "../terminal/progress.ts";

export const help = `Usage: policylayer stack [options]

Checks every MCP server and skill that your agent clients are configured with.
Nothing is run, and only identifiers and versions are sent.

Options:
  --list             Only list them, and send nothing
  --packages-only    Look up packages, but no hosts, images or repositories
  --project          Read only the project's files
  --verbose          Show each concern in full, and each entry with its file
  --rules            The same, with every missing rule, however many
  --wait             Wait for the registry to scan what it does not know
  --timeout <secs>   How long to wait (60)
  --all-tools        List every tool in --json
  --registry <url>   Ask this registry, or "none" to scan in this process
  --snapshot <file>  Answer from a registry's export, with no network
  --json             Print JSON

For CI:
  --fail-on <list>   Exit 1 on any of: alarm, ask-first, connect-with-rule,
                     unknown, drift, config, policy, newly-accepted
  --policy <file>    Apply this policy too, beside those that are found
  --format <name>    text, json, sarif, markdown, cyclonedx or csv
  --label <name>     Name this machine in the output, for policylayer fleet
  --sarif <file>     Also write SARIF to a file
  --lock             Write policylayer.lock; alarms and secrets need accept
  --base <file>      List what the lock accepts that this earlier lock did not`;

const OPTIONS = {
  ...WAIT_OPTIONS,
  ...SNAPSHOT_OPTION,
  ...POLICY_OPTION,
  list: { type: "boolean" },
  "packages-only": { type: "boolean" },
  project: { type: "boolean" },
  rules: { type: "boolean" },
  verbose: { type: "boolean" },
  "fail-on": { type: "string", multiple: true },
  format: { type: "string" },
  label: { type: "string" },
  sarif: { type: "string" },
  lock: { type: "boolean" },
  base: { type: "string" },
} as const;
const FORMATS = ["text", "json", "sarif", "markdown", "cyclonedx", "csv"];
const LIMITS = ["project", "packages-only"] as const;

type Values = ReturnType<typeof parseArguments<typeof OPTIONS>>["values"];

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  if (positionals.length > 0) throw new UsageError("stack takes no name. To check one server, use precheck.");
  const thresholds = parseThresholds(values["fail-on"] ?? []);
  checkUsage(values, thresholds);
  const company = await readActivePolicies(values.policy, { isOffline: values.list });
  if (thresholds.includes("policy") && !company)
    throw new UsageError("--fail-on policy needs a policylayer.toml, and none was found.");
  const { stack, isLocked } = await scanStack({
    company,
    list: values.list,
    packagesOnly: values["packages-only"],
    projectOnly: values.project || values.lock,
    lock: {
      write: values.lock,
      base: values.base && resolve(values.base),
      isRequired: thresholds.includes("drift") && values.project && !hasHistory(),
      isSoleGate: thresholds.includes("drift") && !thresholds.some((name) => VERDICT_THRESHOLDS.includes(name)),
    },
    ...chooseSource(values),
    repeated: {
      source: sourceOptions(values),
      limits: LIMITS.filter((name) => values[name]).map((name) => `--${name}`),
    },
    // A lock must not accept an old record that nobody chose, nor a gate pass on one.
    starter: !values.lock,
    mustBeLive: thresholds.length > 0,
    // A lock of servers that are still queued would be out of date within seconds.
    waitSeconds: waitSeconds({ ...values, wait: values.wait || values.lock }),
    allTools: values["all-tools"],
    progress: createProgress(),
  });
  const failedOn = thresholdsMet(thresholds, stack.items);
  await printStack({ ...stack, label: values.label }, values, failedOn);
  if (values.sarif !== undefined) await writeSarif(values.sarif, stack);
  if (thresholds.includes("drift") && !isLocked && !errorOf(stack))
    warn("There is no policylayer.lock, so drift is only what changed since this machine's last check.");
  return exitCode(stack, failedOn);
}

function checkUsage({ format, json, list, lock, base }: Values, thresholds: string[]): void {
  if (format !== undefined && !FORMATS.includes(format)) {
    throw new UsageError(`--format takes one of: ${FORMATS.join(", ")}.`);
  }
  if (json && format !== undefined && format !== "json") throw new UsageError("Give either --json or --format.");
  if (list && (lock || base !== undefined || thresholds.some((name) => name !== "config"))) {
    throw new UsageError("--list looks nothing up, so it cannot lock, compare, or fail on anything but config.");
  }
  if (thresholds.includes("newly-accepted") && !base) throw new UsageError("--fail-on newly-accepted needs --base.");
  if (lock && base !== undefined) throw new UsageError("Give either --lock or --base.");
}

async function printStack(
  stack: Stack,
  { json, format, rules, verbose, list }: Values,
  failedOn: string[],
): Promise<void> {
  if (json || format === "json") printJson((await import("../stack/json.ts")).stackJson(stack, failedOn));
  else if (format === "sarif") printJson((await import("../stack/sarif.ts")).stackSarif(stack));
  else if (format === "cyclonedx") printJson((await import("../stack/cyclonedx.ts")).stackCycloneDx(stack));
  else if (format === "csv") print((await import("../stack/csv.ts")).stackCsv(stack));
  else if (format === "markdown") print((await import("../stack/markdown.ts")).stackMarkdown(stack));
  else {
    const { stackText, verboseStackText } = await import("../stack/text/stack-text.ts");
    // A list is asked for in order to see where each entry is.
    print(verbose || rules || list ? verboseStackText(stack, !!rules) : stackText(stack));
  }
}

async function writeSarif(path: string, stack: Stack): Promise<void> {
  const { stackSarif } = await import("../stack/sarif.ts");
  try {
    writeFileSync(path, `${toJson(stackSarif(stack))}\n`);
  } catch (error) {
    throw new CommandFailure("unwritable", `The SARIF file could not be written (${asObject(error).code}).`);
  }
}

/** A check that did not run in whole outranks a threshold, since what is missing may be worse than what was found. */
function exitCode(stack: Stack, failedOn: string[]): number {
  const error = errorOf(stack);
  if (failedOn.length > 0) console.error(`Failing on: ${failedOn.join(", ")}.`);
  if (error) console.error(`stack did not run in whole: ${error.message}`);
  if (error) return EXIT.didNotRun;
  return failedOn.length > 0 ? EXIT.threshold : EXIT.ran;
}
