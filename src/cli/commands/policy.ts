import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { counted, plainText } from "../../model/text.ts";
import type { CheckOptions } from "../check/checked.ts";
import { chooseSource, SNAPSHOT_OPTION } from "../check/choose-source.ts";
import { CommandFailure, EXIT, parseArguments, UsageError, WAIT_OPTIONS, waitSeconds } from "../command.ts";
import { firstProblem, unreadConfigs } from "../ledger/problems.ts";
import { type ActivePolicies, POLICY_OPTION, readActivePolicies } from "../policy/active-policies.ts";
import { readCatalogue } from "../policy/compile/catalogue.ts";
import { COMPILERS, skillsNote } from "../policy/compile/managed-settings.ts";
import { explain } from "../policy/explain.ts";
import { createPolicy, startingPolicy } from "../policy/init.ts";
import { POLICY_NAME } from "../policy/paths.ts";
import { YES_OPTION } from "../terminal/confirm.ts";
import { layOut, showName } from "../terminal/layout.ts";
import { print, printJson, warn } from "../terminal/output.ts";
import { createProgress } from "../terminal/progress.ts";

export const help = `Usage: policylayer policy init [--project] [--dry-run]
       policylayer policy check [<file.toml>] [<server> [<tool>]]
       policylayer policy compile --client <id> [--file <number>]

init     writes a commented policylayer.toml that the present stack passes.
check    validates the policy, and explains its answer for a server or a tool.
compile  prints the managed settings to push to machines, for claude-code,
         codex, gemini, vscode or copilot-cli. What differs from the policy goes
         to standard error.

A policy is found in the project, in POLICYLAYER_HOME and in the system's
settings folder. All apply, and the strictest answer wins.

Options:
  --policy <file>    Apply this policy too
  --project          init: only from the project's own servers
  --dry-run          init: print it and write nothing
  --file <number>    compile: print this file, where a client needs two
  --registry <url>   Ask this registry, or "none" to scan in this process
  --snapshot <file>  Answer from a registry's export, with no network
  --json             Print JSON`;

const OPTIONS = {
  ...WAIT_OPTIONS,
  ...SNAPSHOT_OPTION,
  ...POLICY_OPTION,
  ...YES_OPTION,
  project: { type: "boolean" },
  "dry-run": { type: "boolean" },
  client: { type: "string" },
  file: { type: "string" },
  server: { type: "string" },
  tool: { type: "string" },
} as const;

type Values = ReturnType<typeof parseArguments<typeof OPTIONS>>["values"];

export async function run(argv: string[]): Promise<number> {
  const { values, positionals } = parseArguments(argv, OPTIONS);
  const [verb, ...operands] = positionals;
  const files = new Files(thisMachine(), verb === "init" && values.project);
  const [named, rest] = [
    operands.filter((each) => each.toLowerCase().endsWith(".toml")),
    operands.filter((each) => !each.toLowerCase().endsWith(".toml")),
  ];
  if (verb === "init" && operands.length === 0) await init(files, values);
  else if (verb === "check" && rest.length <= 2)
    await checkPolicy(await activePoliciesOf(named, values), rest, files, values);
  else if (verb === "compile" && rest.length === 0) await compile(named, files, values);
  else throw new UsageError("Say what to do: policy init, policy check or policy compile.");
  return EXIT.ran;
}

async function init(files: Files, values: Values): Promise<void> {
  const [path, text] = [files.path.join(files.projectRoot, POLICY_NAME), await startingPolicy(files, !!values.project)];
  await refuseUnread(files);
  if (!values["dry-run"]) createPolicy(path, text);
  if (values.json) printJson({ file: path, text, written: !values["dry-run"] });
  else
    print(
      values["dry-run"]
        ? text.trimEnd().split("\n")
        : [`Wrote ${plainText(path, 2000)}`, "Next: policylayer stack --fail-on policy"],
    );
}

async function checkPolicy(company: ActivePolicies, operands: string[], files: Files, values: Values): Promise<void> {
  const [server = values.server, tool = values.tool] = operands;
  if (tool !== undefined && server === undefined) throw new UsageError("Name the tool's server too.");
  const names = company.files.map(({ name }) => name);
  const answer = server === undefined ? undefined : await explain(company, { server, tool }, files, checkingOf(values));
  if (values.json) return printJson({ valid: true, files: names, ...answer });
  if (!answer)
    return print([
      `${counted(names.length, "policy file")}, all valid:`,
      ...names.map((name) => `  ${plainText(name, 2000)}`),
    ]);
  const lines = answer.because.map(({ policy, policyLine, rule, detail = "" }) =>
    `  ${plainText(policy, 2000)}:${policyLine}  ${rule}  ${detail}`.trimEnd(),
  );
  const subject = tool === undefined ? "The server" : `The tool ${showName(tool)}`;
  print([
    `${subject}: ${answer.decision}`,
    ...(lines.length > 0 ? lines : ["  No rule is about it."]),
    ...(answer.note ? layOut(answer.note) : []),
  ]);
}

async function compile(named: string[], files: Files, values: Values): Promise<void> {
  const id = values.client === "copilot" ? "copilot-cli" : (values.client ?? "");
  const compiler = Object.hasOwn(COMPILERS, id) ? COMPILERS[id] : undefined;
  if (!compiler) throw new UsageError(`--client takes one of: ${Object.keys(COMPILERS).join(", ")}.`);
  const company = await activePoliciesOf(named, values);
  const catalogue = await readCatalogue(company, files, checkingOf(values));
  await refuseUnread(files);
  const compiled = compiler(catalogue);
  const hasSkillRules = company.files.some(({ text: { skills } }) => skills?.allow || skills?.deny?.length);
  const differences = [...catalogue.differences, ...compiled.differences, ...skillsNote(hasSkillRules)];
  if (values.json) return printJson({ client: id, files: compiled.files, differences });
  const shown = compiled.files[Number(values.file ?? 1) - 1];
  if (!shown) throw new UsageError(`--file takes a number up to ${compiled.files.length}.`);
  print(shown.text.trimEnd().split("\n"));
  const others = compiled.files.flatMap((file, at) =>
    file === shown ? [] : `It also needs ${file.path}: add --file ${at + 1}.`,
  );
  for (const text of [`On Linux this is ${shown.path}.`, ...others, ...differences]) warn(text);
}

async function activePoliciesOf(named: string[], { policy = [] }: Values): Promise<ActivePolicies> {
  const company = await readActivePolicies([...named, ...policy]);
  if (!company)
    throw new CommandFailure("no-policy", `No ${POLICY_NAME} was found. To write one: policylayer policy init`);
  return company;
}

/** A list that is made from the stack would lack the servers of a config that does not parse. */
async function refuseUnread(files: Files): Promise<void> {
  const problem = firstProblem(await unreadConfigs(undefined, files));
  if (problem) throw new CommandFailure(problem.code, problem.message);
}

function checkingOf(values: Values): CheckOptions {
  return {
    ...chooseSource(values),
    starter: true,
    waitSeconds: waitSeconds({ ...values, wait: true }),
    progress: createProgress(),
  };
}
