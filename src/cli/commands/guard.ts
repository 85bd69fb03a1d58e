import { setFlagsFromString } from "node:v8";
import { Files } from "../../clients/files.ts";
import { thisMachine } from "../../clients/machine.ts";
import { isWebAddress } from "../../model/launch/address.ts";
import { identifyCommand } from "../../model/launch/identify-command.ts";
import { type Admission, violationText } from "../../policy/admission.ts";
import { DEFAULT_PRESET, PRESET_NAMES, type PresetName } from "../../policy/presets.ts";
import { CommandFailure, EXIT, parseArguments, UsageError } from "../command.ts";
import { keyOfLine, readFirstSeen, writeFirstSeen } from "../guard/first-seen.ts";
import { JUDGE, judgeInput } from "../guard/judge-subprocess.ts";
import { PolicyGate } from "../guard/policy-gate.ts";
import { relay } from "../guard/relay.ts";
import { hasWord } from "../hook/changed-entry.ts";
import { readActivePolicies } from "../policy/active-policies.ts";
import { withInstalledPackages } from "../policy/server-subject.ts";
import { subjectOfLaunch } from "../policy/subjects.ts";
import { ProcessTree } from "../process-tree.ts";
import { type Agreement, policyOf, readAgreements } from "../protection/agreements.ts";
import { print } from "../terminal/output.ts";

export const help = `Usage: policylayer guard [options] -- <launch line>

Runs a stdio server behind the policy: hides the tools that it denies, refuses
their calls, and passes everything else through. It cannot ask, so a flagged,
new or changed tool is denied. With no earlier protect, it judges the first
list that the server gives, and remembers it.

Options:
  --preset <name>  balanced (default), strict or read-only
  --server <key>   Follow what protect stored under this key, or remember the
                   list under it, and not under the launch line
  --reset          Start nothing, and forget the list that was remembered`;

const OPTIONS = { preset: { type: "string" }, server: { type: "string" }, reset: { type: "boolean" } } as const;

export async function run(argv: string[]): Promise<number> {
  if (process.env[JUDGE] && argv.length === 0) return judgeInput().then(() => EXIT.ran);
  const end = argv.indexOf("--");
  const words = end < 0 ? [] : argv.slice(end + 1);
  if (words.length === 0 && !argv.includes("--reset")) throw new UsageError("Give the server's launch line after --.");
  const { values, positionals } = parseArguments(end < 0 ? argv : argv.slice(0, end), OPTIONS);
  if (positionals.length > 0 || (words.length === 0 && !values.server))
    throw new UsageError("Give the server's launch line after --.");
  const asked = presetNamed(values.preset);
  const isManaged = values.server === "vscode";
  const agreement = isManaged ? managedAgreement(words) : readAgreements().get(values.server ?? keyOfLine(words));
  const key = agreement?.key ?? ((!isManaged && values.server) || keyOfLine(words));
  if (values.reset) return reset(key);
  const agreed = agreement && policyOf(agreement);
  // A line that names a preset may tighten what was agreed, and never loosen it.
  const presets = [asked, agreement?.preset, isManaged && !agreement?.hook && "read-only"];
  const preset = PRESET_NAMES.findLast((name) => presets.includes(name)) ?? DEFAULT_PRESET;
  const company = await admitOrRefuse(words, agreement);
  const gate = new PolicyGate({ ...agreed, preset, company }, agreement, readFirstSeen(key));
  // Messages are short-lived and their handling is brief. V8's growing nursery and its optimisers would only cost memory.
  for (const flag of ["--semi-space-growth-factor=1", "--no-opt", "--no-maglev"]) setFlagsFromString(flag);
  const code = await relay(await ProcessTree.start({ words }, "inherit"), gate);
  await gate.saved;
  return code;
}

/** See `MANAGED_GUARD`. Until `protect` has run there is none, and nothing asks where the policy would. */
function managedAgreement(words: string[]): Agreement | undefined {
  const fitting = [...readAgreements().values()].filter((each) => each.client === "vscode" && isOf(each, words));
  return (
    fitting.find(({ project }) => project === process.cwd()) ?? fitting.find(({ project }) => !project) ?? fitting[0]
  );
}

function isOf({ launchText }: Agreement, words: string[]): boolean {
  return !!launchText && hasWord(words.join(" "), launchText);
}

/** A server that the policy forbids is not started. Nothing is looked up, so only `protect` can have checked its identity. */
async function admitOrRefuse(words: string[], agreement: Agreement | undefined): Promise<Admission | undefined> {
  const company = await readActivePolicies();
  if (!company) return undefined;
  const launch = identifyCommand({ words, env: {} });
  const { target } = launch;
  const seen = subjectOfLaunch(
    launch,
    undefined,
    target.id !== null && target.version !== null,
    words.find(isWebAddress),
  );
  // A package from a private index has no identifier in its agreement, and here seems to have one.
  const isSameRelease = target.id === null || (target.version ?? agreement?.version) === agreement?.version;
  const isAsAgreed = agreement && (agreement.id ?? target.id) === target.id && isSameRelease && isOf(agreement, words);
  const subject = (isAsAgreed && agreement.subject) || seen;
  const admission = company.admit(withInstalledPackages(subject, launch, [process.cwd()], new Files(thisMachine())));
  const [violation] = admission.violations;
  if (violation) throw new CommandFailure("policy", `The server was not started. ${violationText(violation)}`);
  return admission;
}

function presetNamed(name: string | undefined): PresetName | undefined {
  const preset = PRESET_NAMES.find((known) => known === name);
  if (name !== undefined && !preset) throw new UsageError(`--preset takes one of: ${PRESET_NAMES.join(", ")}.`);
  return preset;
}

async function reset(key: string): Promise<number> {
  const isKnown = readFirstSeen(key).tools.length > 0;
  if (isKnown) await writeFirstSeen(key, undefined);
  print([
    isKnown ? "Forgotten. The next list that it gives is judged and remembered." : "No list was remembered for it.",
  ]);
  return EXIT.ran;
}
