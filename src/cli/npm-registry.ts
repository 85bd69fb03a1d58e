import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

export type Env = Readonly<Record<string, string | undefined>>;

/**
 * The npm upstream's address: `POLICYLAYER_NPM_URL`, else the registry that npm reports at user level, so that
 * company mirrors work. A project's `.npmrc` has no say. Undefined when npm cannot be asked.
 */
export function npmRegistryUrl(env: Env): string | undefined {
  return env.POLICYLAYER_NPM_URL || askNpmForRegistry(env).address;
}

/** With the two settings files that the answer depends on. */
export function askNpmForRegistry(env: Env): { address?: string; files: string[] } {
  const answer = npmConfig("get registry userconfig globalconfig", env);
  const valuesOf = (pattern: RegExp): string[] => [...answer.matchAll(pattern)].map(([, value = ""]) => value.trim());
  return { address: plainAddress(valuesOf(/^registry=(.*)/gm)[0]), files: valuesOf(/^(?:user|global)config=(.*)/gm) };
}

/** The registries whose packages count as public: the user's default, and npm's own where a mirror overrides that. */
export function publicNpmRegistries(env: Env): string[] {
  // The long listing shows an overridden default as a comment.
  const listed = [...npmConfig("list --long", env).matchAll(/^(?:; )?registry = "(.*?)"/gm)];
  return [env.POLICYLAYER_NPM_URL, ...listed.map(([, address]) => address)].flatMap((each) => plainAddress(each) ?? []);
}

function npmConfig(command: string, env: Env): string {
  // In global mode npm reads no project file. The shell is for Windows, where npm is a batch file, and the folder
  // is Node's own because Windows looks for a command in the current one first.
  const { stdout } = spawnSync(`npm config ${command} --global --no-update-notifier --logs-max=0`, {
    cwd: dirname(process.execPath),
    env: withoutProjectSettings(env),
    shell: true,
    encoding: "utf8",
    timeout: 20_000,
  });
  return stdout ?? "";
}

function plainAddress(address = ""): string | undefined {
  if (!/^https?:\/\/\S+$/.test(address) || !URL.canParse(address)) return undefined;
  const { origin, pathname } = new URL(address);
  return origin + pathname;
}

/** Under `npx` and `npm run`, npm copies a project's `.npmrc` into the environment and its `.bin` into the path. */
export function withoutProjectSettings(env: Env): Env {
  const file = join(env.npm_config_local_prefix ?? "", ".npmrc");
  const text = env.npm_config_local_prefix && existsSync(file) ? readFileSync(file, "utf8") : "";
  const fromProject = ["registry", "userconfig", "globalconfig", "prefix"].filter((key) => text.includes(key));
  const clean = Object.entries(env).filter(([name]) => !fromProject.some((key) => name === `npm_config_${key}`));
  const separator = process.platform === "win32" ? ";" : ":";
  return Object.fromEntries(
    clean.map(([name, value]) => {
      if (name.toUpperCase() !== "PATH") return [name, value];
      return [
        name,
        value
          ?.split(separator)
          .filter((folder) => !/node_modules[\\/]\.bin$/.test(folder))
          .join(separator),
      ];
    }),
  );
}
