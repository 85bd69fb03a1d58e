import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { type Ended, type Launch, runInHost } from "./cli-pool.ts";
import { QUICK_NODE } from "./quick-start.ts";

export const BIN = fileURLToPath(new URL("../../bin/policylayer.js", import.meta.url));

/** What these commands do is start, feed and end other processes. */
const ABOUT_PROCESSES = ["guard", "learn"];
/** Node reads these only as it starts. */
const READ_AT_START = /^(?:NODE_|LC_|SSL_|OPENSSL_|LANG$|TZ$)/;

/** A home and a project that last for one test, and the built CLI run inside them with every upstream off. */
export function scratchMachine(settings: Record<string, string> = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "policylayer-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [home, project, state] = [join(root, "home"), join(root, "project"), join(root, "state")];
  mkdirSync(home);
  mkdirSync(project);
  const base = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, POLICYLAYER_HOME: state };
  const env = { ...base, ...QUICK_NODE, POLICYLAYER_UPSTREAMS: "none", ...settings };
  const runner =
    (start: (launch: Launch) => Promise<Ended>) =>
    async (args: string[], options: { env?: Record<string, string>; input?: string; cwd?: string } = {}) => {
      const { cwd = project, input = "" } = options;
      const ended = await start({ argv: [BIN, ...args], cwd, env: { ...env, ...options.env }, input });
      return {
        ...ended,
        json: ended.stdout.startsWith("{") && args[0] !== "guard" ? JSON.parse(ended.stdout) : undefined,
      };
    };
  return {
    root,
    home,
    project,
    state,
    env,
    /** Writes a file at a path under the root, such as `home/.claude.json`. */
    write(path: string, content: string | Uint8Array): string {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
      return join(root, path);
    },
    /** Runs the CLI in a shared process, unless the case needs one of its own. */
    run: runner(process.env.POLICYLAYER_TEST_SPAWN ? runAlone : runShared),
    /** Runs the bin in a process of its own, on pipes. */
    spawn: runner(runAlone),
  };
}

function runShared(launch: Launch): Promise<Ended> {
  const needsOwn =
    ABOUT_PROCESSES.includes(launch.argv[1]) ||
    Object.entries(launch.env).some(([name, value]) => READ_AT_START.test(name) && value !== QUICK_NODE[name]);
  return needsOwn ? runAlone(launch) : runInHost(launch);
}

function runAlone({ argv, input, ...options }: Launch): Promise<Ended> {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, argv, { ...options, maxBuffer: 2 ** 28 }, (_, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.on("error", () => {}).end(input);
  });
}
