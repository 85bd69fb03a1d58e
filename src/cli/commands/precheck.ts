import { parseQuery } from "../../model/query.ts";
import type { Result } from "../../model/result.ts";
import { checkOne } from "../check/check.ts";
import { chooseSource, SNAPSHOT_OPTION, sourceOptions } from "../check/choose-source.ts";
import { missedLiveCheck } from "../check/snapshot/snapshot-age.ts";
import { EXIT, parseArguments, UsageError, WAIT_OPTIONS, waitSeconds } from "../command.ts";
import { POLICY_OPTION, readActivePolicies } from "../policy/active-policies.ts";
import { subjectOfQuery } from "../policy/subjects.ts";
import { printResult } from "../report/print-result.ts";
import { RULES_OPTIONS, wantsRules } from "../report/rules-option.ts";
import { kindsMet, parseThresholds, VERDICT_THRESHOLDS } from "../stack/thresholds.ts";
import { sinceLastSeen } from "../state/last-seen.ts";
import { createProgress } from "../terminal/progress.ts";

export const help = `Usage: policylayer precheck <name> [options]

Looks up one MCP server or skill. Nothing of it is run.

<name> is any of:
  a package         @playwright/mcp, pypi:mcp-server-git@0.6.2
  a brand or slug   github
  an identifier     github:owner/repo, oci:mcp/fetch, clawhub:owner/slug
  a URL             https://mcp.example.com/mcp (only its host is sent)
  a launch line     "npx -y some-server"

Options:
  --rules            Add deny rules for its flagged tools
  --as <key>         The config key that the rules bind to
  --client <id>      Show the rules in this client's syntax, such as gemini
  --wait             Wait for the registry to scan a name that it does not know
  --timeout <secs>   How long to wait (60)
  --all-tools        List every tool, with the rule that classified it
  --registry <url>   Ask this registry, or "none" to scan in this process
  --snapshot <file>  Answer from a registry's export, with no network
  --fail-on <list>   Exit 1 on any of: alarm, ask-first, connect-with-rule,
                     unknown, policy
  --policy <file>    Apply this policy too, beside those that are found
  --json             Print JSON`;

const OPTIONS = {
  ...RULES_OPTIONS,
  ...WAIT_OPTIONS,
  ...SNAPSHOT_OPTION,
  ...POLICY_OPTION,
  "fail-on": { type: "string", multiple: true },
} as const;
const PATH = /^(?:[./~\\]|[a-z]:[\\/])\S*$/i;

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  if (positionals.length === 0) throw new UsageError("Name a server or skill to check.");
  const typed = positionals.join(" ");
  if (PATH.test(typed)) throw new UsageError("precheck looks up what is published. For a file or folder, use inspect.");
  const query = parseQuery(typed);
  const rules = wantsRules(values);
  const thresholds = parseThresholds(values["fail-on"] ?? [], VERDICT_THRESHOLDS);
  const company = await readActivePolicies(values.policy);
  if (thresholds.includes("policy") && !company)
    throw new UsageError("--fail-on policy needs a policylayer.toml, and none was found.");
  const checked = await checkOne(query, {
    ...chooseSource(values),
    starter: true,
    waitSeconds: waitSeconds(values),
    allTools: values["all-tools"],
    progress: createProgress(),
  });
  const missed = missedLiveCheck(checked);
  // A gate must not pass on an old record that nobody chose.
  const error = thresholds.length > 0 ? missed : undefined;
  const violations = company?.admit(subjectOfQuery(query, checked)).violations;
  const shown = { violations, json: values.json, allTools: values["all-tools"], error };
  if (checked.status !== "found") printResult(checked, shown);
  else {
    const [since] = missed ? [] : await sinceLastSeen([checked.report]);
    const result = rules ? await (await import("../report/with-rules.ts")).withRules(checked, values) : checked;
    printResult(result, { ...shown, source: sourceOptions(values), sinceLastSeen: since });
  }
  if (!error) return gate(checked, thresholds, !!violations?.length);
  console.error(`precheck did not run live, as --fail-on needs: ${error.message}`);
  return EXIT.didNotRun;
}

function gate({ verdict }: Result, thresholds: string[], isViolation: boolean): number {
  const failedOn = kindsMet(thresholds, [
    ...(verdict?.signals.map(({ kind }) => kind) ?? ["unknown" as const]),
    ...(isViolation ? ["policy" as const] : []),
  ]);
  if (failedOn.length === 0) return EXIT.ran;
  console.error(`Failing on: ${failedOn.join(", ")}.`);
  return EXIT.threshold;
}
