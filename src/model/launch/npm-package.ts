import { splitId } from "../identifier.ts";
import { NODE_LOADING } from "./code-variables.ts";
import { addFacts } from "./facts.ts";
import {
  type Download,
  type Identified,
  type LaunchFacts,
  type Option,
  type Step,
  sideCodeOptions,
  unidentified,
  type Variables,
  wordSet,
} from "./launch.ts";
import { identifyNpmSpec, npmVersion } from "./npm-spec.ts";
import { hasOption, type ParsedOptions, valuesOf } from "./options.ts";
import { isForeignProgram, isInterpreter, isInterpreterPackage } from "./packaged-launchers.ts";
import { programName } from "./program-name.ts";
import { splitWords } from "./shell-words.ts";
import { readScript } from "./shells.ts";

export type Runner = Pick<Download, "installer" | "prefersInstalled">;

const SETTING_VARIABLE = /^(?:(?:npm|pnpm|bun)_config_|(?:yarn|corepack)_(?:npm_)?)(.*?)(?:_server)?$/i;
const LOADING = wordSet("--preload -r --require --npm --config.pnpmfile --config.global-pnpmfile");
const PROGRAM_OPTIONS = ["--shell", "--script-shell", "--git", "--cache", "--store-dir"];
/** Settings that make an installer pass over the newest releases, each with the unit of its value. */
const CUTOFF_UNITS = { before: "", "min-release-age": " days", "minimum-release-age": " minutes" };
const OTHER_PACKAGE = "another package that is installed with it";

/** Reads the operands of `npx` and its kin: a package and its arguments, or a program and the packages that bring it. */
export function runPackage(runner: Runner, parsed: ParsedOptions, env: Variables): Step {
  if (parsed.uncertain) return unidentified("unknownOption");
  const { options, operands } = parsed;
  const isShellLine = hasOption(options, "-c", "--call", "--shell-mode");
  const line = isShellLine ? readScript([...valuesOf(options, "-c", "--call"), ...operands].join(" "), env) : undefined;
  const facts = addFacts(codeInOptions(options), line?.facts);
  if (line && "target" in line) return { target: line.target, facts: addFacts(facts, { runsOtherCommands: true }) };
  const command = line?.inner ?? { words: separated(operands), env };
  // With a shell line and no `--package`, npm fetches nothing.
  const fetchesNothing = valuesOf(options, "-c", "--call").length > 0 && !hasOption(options, "-p", "--package");
  const step = fetchesNothing ? { inner: command } : runProgram(runner, command.words, options, command.env);
  return { ...step, facts: addFacts(facts, step.facts) };
}

function runProgram(runner: Runner, [program, ...args]: string[], options: Option[], env: Variables): Step {
  if (program === undefined) return unidentified("unreadable");
  const packages = valuesOf(options, "-p", "--package");
  const servers = packages.filter((spec) => !isInterpreterPackage(identifyNpmSpec(spec).id ?? ""));
  if (packages.length > 0 && (isInterpreter(program) || servers.length === 0)) {
    const sideCode = servers.length > 0 ? [OTHER_PACKAGE] : [];
    return { inner: { words: [program, ...args], env }, facts: { sideCode } };
  }
  const spec = packages.length > 0 ? packageProviding(program, servers) : program;
  if (spec === undefined) return unidentified("hidden");
  const facts: LaunchFacts = { args, sideCode: servers.length > 1 ? [OTHER_PACKAGE] : [] };
  if (packages.length > 0 && (isForeignProgram(program) || !mayBeProgramOf(spec, program))) {
    addFacts(facts, { sideCode: ["a program that is not the package's"], replaced: true });
  }
  const target = identifyNpmSpec(spec);
  if (!target.id?.startsWith("npm:")) return { target, facts: { ...facts, program: target.id ? undefined : program } };
  const settings = settingsOf(options, env);
  // Another settings file may name any registry.
  if (settings.userconfig || settings.globalconfig) return unidentified("privateIndex");
  const { name } = splitId(target.id);
  const download: Download = {
    installer: runner.installer,
    name,
    registry: settings.registry,
    scopeRegistry: settings[`${name.split("/")[0]}:registry`],
    prefersInstalled: runner.prefersInstalled,
    wantsLatest: spec.endsWith("@latest"),
  };
  const named = packages.length > 0 ? { ...target, program: programName(program) } : target;
  return { target: chosenBy(settings, named, download), facts, download };
}

/** Settings can change which release a name without an exact version comes to. */
export function chosenBy(settings: Variables, named: Identified, { wantsLatest }: Download): Identified {
  if (named.version !== null) return named;
  const [cutoff] = Object.entries(CUTOFF_UNITS).flatMap(([key, unit]) => (settings[key] ? settings[key] + unit : []));
  const target = cutoff ? { cutoff, ...named } : named;
  const tag = settings.tag || "latest";
  if (tag === "latest" || tag === target.range || wantsLatest || target.doubt) return target;
  return target.range ? { ...target, doubt: "version" } : { ...target, ...npmVersion(tag) };
}

function codeInOptions(options: Option[]): LaunchFacts {
  const loads = valuesOf(options, "--node-options", "--node-arg", "-n").some((value) => NODE_LOADING.test(value));
  return {
    sideCode: [...sideCodeOptions(options, LOADING), ...(loads ? ["its options for Node"] : [])],
    codePaths: PROGRAM_OPTIONS.flatMap((name) =>
      valuesOf(options, name)
        .filter((path) => /^\.|[\\/]/.test(path))
        .map((path) => ({ path, via: `the option ${name}`, mayBeTemporary: /cache|store/.test(name) })),
    ),
    folders: valuesOf(options, "--prefix", "-C", "--dir", "--cwd"),
    envFiles: valuesOf(options, "--env-file"),
  };
}

/** The package may share one argument with its own: "tides --stdio". A path or a range may have spaces of its own. */
function separated([first, ...rest]: string[]): string[] {
  if (first === undefined) return [];
  const isRange = /^\S+@\d\S* (?:- |\|\||[<>])/.test(first);
  const isSeveral = /^\s*"?[\w@][\w@./-]*"?(?:\s|$)|^\S+@[\^~]\S+ --?\w/.test(first);
  return isSeveral && !isRange ? [...splitWords(first), ...rest] : [first, ...rest];
}

/** npx runs any program of the system under `--package`. A package's own is named after it, or after what it is. */
function mayBeProgramOf(spec: string, program: string): boolean {
  const words = program.toLowerCase().match(/[a-z\d]{2,}/g) ?? [];
  return /mcp|serve|stdio/i.test(program) || words.some((word) => spec.toLowerCase().includes(word));
}

function packageProviding(program: string, specs: string[]): string | undefined {
  const named = specs.filter((spec) => identifyNpmSpec(spec).id?.split(/[:/]/).at(-1) === program);
  const candidates = named.length > 0 ? named : specs;
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** What the entry's variables and options set, keyed as in `.npmrc`. */
function settingsOf(options: Option[], env: Variables): Variables {
  const keyOf = (variable: string): string | undefined =>
    SETTING_VARIABLE.exec(variable)?.[1]
      ?.toLowerCase()
      .replace(/^[^@]+$/, (key) => key.replaceAll("_", "-"));
  return Object.fromEntries([
    ...Object.entries(env).map(([name, value]) => [keyOf(name), value]),
    ...options.map(({ name, value }) => [name === "--reg" ? "registry" : name.replace(/^--(?:config\.)?/, ""), value]),
  ]);
}
