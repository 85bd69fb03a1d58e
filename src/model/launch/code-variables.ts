import { type CodePath, type LaunchFacts, type Variables, wordSet } from "./launch.ts";

/** Options of Node and Bun that load a file or a module before the program, or open its debugger to the network. */
export const NODE_LOADING = new RegExp(
  String.raw`(?:^|[\s"'])(?:-r|--(?:require|import|preload|(?:experimental[-_])?loader|env[-_]file|snapshot[-_]blob|` +
    "openssl[-_]config|experimental[-_](?:default[-_])?config[-_]file|config|" +
    String.raw`inspect(?:-\w+)?=(?!127\.|localhost|\d+(?:\s|$))[\w.[]+))(?![a-z])`,
);
const ANY = /\S/;
const A_PATH = /[\\/]|\.\w*sh$/;
const JVM_LOADING =
  /-(?:javaagent|agentpath|agentlib|Xbootclasspath|Xrun|XX:On\w*Error|XX:VMOptionsFile|-patch-module)/;
/** Any folder but the system's own, or a package manager's. */
const OTHER_LIBRARIES =
  /(?:^|:)(?!\/(?:usr|lib\d*|nix|opt\/(?:homebrew|local|oracle|cuda|rocm|conda))(?:[/:]|$)|\$|:|$)/;

/** Variables that make a loader, a runtime, a shell or an installer run code, and the values with which they do. */
const LOADING: [names: string, value: RegExp][] = [
  ["LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES GCONV_PATH OPENSSL_CONF OPENSSL_ENGINES OPENSSL_MODULES", ANY],
  ["LD_LIBRARY_PATH DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH", OTHER_LIBRARIES],
  ["NODE_OPTIONS NPM_CONFIG_NODE_OPTIONS PNPM_CONFIG_NODE_OPTIONS BUN_OPTIONS", NODE_LOADING],
  // The folder of global packages is what people set to make `npx` work.
  ["NODE_PATH", /^(?!.*(?:lib|npm)[\\/]node_modules[\\/]?$)./],
  ["BUN_INSPECT_PRELOAD NODE_REPL_EXTERNAL_MODULE NPM_CONFIG_ONLOAD_SCRIPT NPM_CONFIG_CALL NPM_CONFIG_PACKAGE", ANY],
  ["NPM_CONFIG_PNPMFILE NPM_CONFIG_GLOBAL_PNPMFILE YARN_YARN_PATH YARN_PLUGINS YARN_RC_FILENAME", ANY],
  ["PYTHONPATH PYTHONHOME PYTHONSTARTUP PYTHONUSERBASE PYTHONPLATLIBDIR PYTHONPYCACHEPREFIX", ANY],
  ["PIP_REQUIREMENT PIP_EDITABLE UV_OVERRIDE UV_PYTHON_INSTALL_MIRROR UV_PYTHON_DOWNLOADS_JSON_URL", ANY],
  // A category of warnings is imported by its dotted name.
  ["PYTHONWARNINGS", /(?:^|,)[^:,]*:[^:,]*:[^:,.]*\./],
  ["PYTHONBREAKPOINT", /\./],
  ["BASH_ENV ZDOTDIR PERL5LIB PERL5OPT PERLLIB RUBYLIB CLASSPATH", ANY],
  ["ENV", A_PATH],
  ["PS4", /\$\(|`/],
  ["RUBYOPT", /(?:^|\s)-[rI]/],
  ["JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JAVA_OPTS", JVM_LOADING],
  ["DOTNET_STARTUP_HOOKS DOTNET_ADDITIONAL_DEPS CORECLR_PROFILER_PATH COR_PROFILER_PATH", ANY],
  ["GOFLAGS", /-(?:toolexec|overlay|exec|modfile)\b/],
  ["RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER CARGO_BUILD_RUSTC_WRAPPER", /^(?!sccache$)./],
  ["GIT_SSH_COMMAND GIT_SSH", /^(?!ssh(?: |$))\S|Command|[;&|`]|\$\(/],
  ["GIT_PROXY_COMMAND GIT_EXTERNAL_DIFF GIT_EXEC_PATH GIT_TEMPLATE_DIR GIT_CONFIG_PARAMETERS", ANY],
  ["GIT_CONFIG_COUNT GIT_ASKPASS SSH_ASKPASS", /^(?!0$|echo$|true$)./],
];
const LOADS = new Map(LOADING.flatMap(([names, value]) => [...wordSet(names)].map((name) => [name, value] as const)));
/** Variables that name a program, or folders in which programs, modules or an installer's settings are looked for. */
const PLACES = wordSet(`PATH NODE_PATH HOME USERPROFILE XDG_CONFIG_HOME SHELL COMSPEC NPM_CONFIG_SCRIPT_SHELL
  NPM_CONFIG_SHELL NPM_CONFIG_GIT NPM_CONFIG_PREFIX NPM_CONFIG_CACHE COREPACK_HOME BUN_INSTALL_CACHE_DIR DENO_DIR
  UV_PYTHON UV_TOOL_DIR UV_CACHE_DIR UV_PYTHON_INSTALL_DIR PIPX_HOME PIPX_DEFAULT_PYTHON GIT_CONFIG_GLOBAL
  DOCKER_CONFIG GOROOT GOMODCACHE`);
const LISTS = wordSet("PATH NODE_PATH");

/** What an entry's variables load. Windows and npm ignore the case of a name, so it is ignored here. */
export function codeInVariables(env: Variables): Required<Pick<LaunchFacts, "sideCode" | "codePaths">> {
  const set = Object.entries(env).flatMap(([written, value]) => {
    const name = written.toUpperCase().replaceAll("-", "_");
    return value && !passesOn(name, value) ? [{ name, value, via: `the variable ${name}` }] : [];
  });
  const exportsFunction = set.some(({ name }) => name.startsWith("BASH_FUNC_"));
  return {
    sideCode: [
      ...set.flatMap(({ name, value, via }) => (LOADS.get(name)?.test(value) ? via : [])),
      ...(exportsFunction ? ["a shell function in a variable"] : []),
    ],
    codePaths: set.flatMap(({ name, value, via }): CodePath[] => {
      if (LISTS.has(name)) return splitSearchPath(value).map((path) => ({ path, via }));
      return PLACES.has(name) && /^\.|[\\/]/.test(value)
        ? [{ path: value, via, mayBeTemporary: name.includes("CACHE") }]
        : [];
    }),
  };
}

/** The folders of a `PATH` of any system. The colon of a drive or of `${env:NAME}` parts nothing. */
export function splitSearchPath(value: string): string[] {
  return value.match(/(?:^[a-z]:(?=[\\/])|(?<=;)[a-z]:|\{env:|[^:;])+/gi) ?? [];
}

/** `"PYTHONPATH": "${PYTHONPATH}"` hands on what the user has set, and adds nothing. */
function passesOn(name: string, value: string): boolean {
  return value.replace(/env:|[${}%]|:-(?=\}$)/g, "").toUpperCase() === name;
}
