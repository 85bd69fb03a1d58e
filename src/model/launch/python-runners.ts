import { splitId, toId } from "../identifier.ts";
import { addFacts } from "./facts.ts";
import { type Download, keptPrivate, type Launcher, type Step, unidentified, type Variables } from "./launch.ts";
import { grammar, hasOption, type ParsedOptions, readOptions, valuesOf } from "./options.ts";
import { isForeignProgram, isInterpreter } from "./packaged-launchers.ts";
import { programName } from "./program-name.ts";
import { codeInOptions, extraRequirements, INDEX_OPTIONS, privateIndexesIn, resolvedBy } from "./python-settings.ts";
import { identifyPythonSpec } from "./python-spec.ts";
import { splitWords } from "./shell-words.ts";

export const UV_OPTIONS = grammar(
  `${INDEX_OPTIONS.join(" ")} --from -w --with --with-editable --with-requirements -p --python --directory --project
  -c --constraints --constraint -b --build-constraints --overrides --override --env-file --index-strategy --color
  --keyring-provider -P --upgrade-package --resolution --prerelease --fork-strategy --exclude-newer --link-mode
  --exclude-newer-package --reinstall-package --refresh-package -C --config-setting --config-settings --cache-dir
  --config-settings-package --no-build-isolation-package --no-build-package --no-binary-package --python-preference
  --python-platform --allow-insecure-host --trusted-host --config-file --extra --no-extra --group --no-group
  --only-group --package --torch-backend --preview-features --python-fetch --with-executables-from`,
  `-q --quiet -v --verbose -n --isolated --offline --refresh --reinstall -U --upgrade --native-tls --system-certs
  --compile-bytecode --managed-python --preview --frozen --locked --active --exact --all-extras --all-groups --dev
  --all-packages --only-dev -m --module -s --script --gui-script --lfs --pre --show-resolution -y`,
  "uncertain",
);
export const PIPX_OPTIONS = grammar(
  "--spec --python --pip-args -i --index-url --with --backend",
  "-q --quiet -v --verbose --path --pypackages --system-site-packages -e --editable --fetch-missing-python --global",
  "uncertain",
);
export const PYTHON_OPTIONS = grammar("-m -c -W -X");

export const PYTHON_RUNNERS: Record<string, Launcher> = {
  uvx: (args, env) => uvTool(readOptions(args, UV_OPTIONS), env),
  uv,
  pipx,
  python,
  py: python,
};

/** Its options may stand before, between and after the words of a subcommand. */
function uv(args: string[], env: Variables): Step {
  const start = readOptions(args, UV_OPTIONS);
  const next = afterSubcommand(start);
  if (start.operands[0] === "run") return uvRun(next, env);
  const isToolRun = start.operands[0] === "tool" && ["run", "uvx"].includes(next.operands[0] ?? "");
  return isToolRun ? uvTool(afterSubcommand(next), env) : unidentified("local");
}

function afterSubcommand({ options, operands }: ParsedOptions): ParsedOptions {
  const next = readOptions(operands.slice(1), UV_OPTIONS);
  return { ...next, options: [...options, ...next.options] };
}

function uvTool(parsed: ParsedOptions, env: Variables): Step {
  if (parsed.uncertain) return unidentified("unknownOption");
  return runTool("uvx", valuesOf(parsed.options, "--from").at(-1) ?? namesakeAmongExtras(parsed), parsed, env);
}

/** `uv run` starts the project's own program, unless `--with` brings a package of that very name. */
function uvRun(parsed: ParsedOptions, env: Variables): Step {
  const { options, operands, uncertain } = parsed;
  if (uncertain || hasOption(options, "-m", "--module", "-s", "--script")) return unidentified("local");
  const spec = namesakeAmongExtras(parsed);
  if (spec !== undefined) return runTool("uv", spec, parsed, env);
  if (/\.pyw?$/.test(operands[0] ?? "")) return unidentified("local");
  // What `--with` adds to the project's own program is among its dependencies, as is what its manifest names.
  const { folders, envFiles } = codeInOptions(options, env);
  return {
    inner: { words: operands, env },
    facts: { folders, envFiles, project: valuesOf(options, "--project").at(-1) ?? "." },
  };
}

/** The requirement given by `--with` that has the program's name. It decides the version, or the source. */
function namesakeAmongExtras({ options, operands: [program = ""] }: ParsedOptions): string | undefined {
  const wanted = toId("pypi", program);
  return extraRequirements(options).find(
    (spec) => wanted !== null && toId("pypi", /^[\w.-]*/.exec(spec.trim())?.[0] ?? "") === wanted,
  );
}

function pipx(args: string[], env: Variables): Step {
  const [action, ...rest] = readOptions(args, PIPX_OPTIONS).operands;
  const parsed = readOptions(rest, PIPX_OPTIONS);
  const { options } = parsed;
  if (action !== "run" || hasOption(options, "--path", "--pypackages")) return unidentified("local");
  if (parsed.uncertain) return unidentified("unknownOption");
  const pip = readOptions(valuesOf(options, "--pip-args").flatMap(splitWords), UV_OPTIONS);
  const extras = pip.operands.map((value) => ({ name: "--with", value }));
  const all = [...options, ...pip.options, ...extras];
  return runTool("pip", valuesOf(options, "--spec").at(-1), { ...parsed, options: all }, env);
}

function python(args: string[], env: Variables): Step {
  const [module = "", ...rest] = moduleCommand(args);
  const isLauncher = ["uv", "pipx", "mcp_proxy"].includes(module);
  return isLauncher ? { inner: { words: [module.replace("_", "-"), ...rest], env } } : unidentified("local");
}

/** The module that Python's arguments run, followed by its own. Empty for a script. */
function moduleCommand(args: string[]): string[] {
  const end = args.findIndex((word) => word.startsWith("-m"));
  const length = args[end] === "-m" ? end + 2 : end + 1;
  const { options, operands } = readOptions(args.slice(0, length), PYTHON_OPTIONS);
  return end < 0 || operands.length > 0 ? [] : [...valuesOf(options, "-m"), ...args.slice(length)];
}

function runTool(
  installer: Download["installer"],
  from: string | undefined,
  { options, operands: [program, ...args] }: ParsedOptions,
  env: Variables,
): Step {
  if (program === undefined) return unidentified("unreadable");
  const target = identifyPythonSpec(from ?? program.replace(/\.exe$/i, ""));
  if (isInterpreter(program.split("@")[0] ?? "") && !runsOwnModule(target.id, args)) return unidentified("local");
  const facts = addFacts({ args }, codeInOptions(options, env, from));
  if (from !== undefined && isForeignProgram(program) && !isInterpreter(program)) {
    addFacts(facts, { sideCode: ["a program that is not the package's"], replaced: true });
  }
  if (!target.id?.startsWith("pypi:")) return { target, facts };
  const indexes = privateIndexesIn(options, env, installer === "pip");
  if (indexes.length > 0) {
    return { target: keptPrivate("privateIndex", resolvedBy(options, env, target), indexes), facts };
  }
  const prefersInstalled = installer === "uvx" && !hasOption(options, "--isolated", "--refresh", "-w", "--with");
  const download = {
    installer,
    name: splitId(target.id).name,
    prefersInstalled,
    wantsLatest: (from ?? program).endsWith("@latest"),
  };
  const named = from === undefined || isInterpreter(program) ? target : { ...target, program: programName(program) };
  return { target: resolvedBy(options, env, named), facts, download };
}

/** As in `uvx --from tides python -m tides.server`. Any other module may be the user's own. */
function runsOwnModule(id: string | null, args: string[]): boolean {
  const [topLevel = ""] = moduleCommand(args)[0]?.split(".") ?? [];
  return id !== null && toId("pypi", id.split(/[:/]/).at(-1) ?? "") === toId("pypi", topLevel);
}
