// Runs one of the project's tasks from a bare clone: finds a Node, installs, builds the CLI, then hands over.
import { spawn } from "node:child_process";
import {
  IS_TEMPORARY_CLONE,
  installDependencies,
  mendGlobalGitInstall,
  pathWith,
  QUIET_WRANGLER,
  ROOT,
  TOOLCHAIN,
  usableNode,
} from "./setup.js";

/** @type {Record<string, string[]>} */
const TASKS = {
  build: [],
  start: ["scripts/start.ts"],
  test: ["node_modules/vitest/vitest.mjs", "run"],
  check: ["scripts/check.ts"],
  docs: ["scripts/docs/generate.ts"],
  deploy: ["scripts/deploy.ts"],
  snapshot: ["scripts/snapshot.ts"],
  weights: ["scripts/weights.ts"],
  eval: ["eval/run.ts"],
  bench: ["bench/speed/run.ts"],
  "bench:accuracy": ["bench/accuracy/run.ts"],
};

/** Biome, Vitest and Chromium keep files under these. Other tasks may need the user's own, as a deploy does its login. */
const OWN_FOLDERS = { XDG_CACHE_HOME: TOOLCHAIN, XDG_CONFIG_HOME: TOOLCHAIN, XDG_DATA_HOME: TOOLCHAIN };

const [name = "", ...rest] = process.argv.slice(2);
const task = TASKS[name];
if (!task) {
  console.error(`Usage: node scripts/launch.js <${Object.keys(TASKS).join("|")}>`);
  process.exit(2);
}

// `npx policylayer` in a clone runs `prepare` first, with its output hidden. The bin builds for itself, and says so.
const { npm_command, npm_lifecycle_event } = process.env;
if (npm_command === "exec" && npm_lifecycle_event === "prepare" && !IS_TEMPORARY_CLONE) process.exit(0);

// The CLI builds on any supported Node, so `npm pack` and an install from git need no newer one.
const node = name === "build" ? process.execPath : usableNode();
mendGlobalGitInstall();
installDependencies(node);
const built = await runNode(["scripts/build.js"]);
process.exitCode = built !== 0 || task.length === 0 ? built : await runNode([...task, ...rest]);

/**
 * Passes stop signals on and waits, so that the task can end its own children first.
 * @param {string[]} args
 * @returns {Promise<number>}
 */
function runNode(args) {
  const folders = name === "test" || name === "check" ? OWN_FOLDERS : {};
  const env = { ...process.env, ...QUIET_WRANGLER, ...folders, PATH: pathWith(node) };
  const child = spawn(node, args, { cwd: ROOT, env, stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
    process.on(signal, () => child.kill(signal));
  return new Promise((resolve) => child.on("exit", (code) => resolve(code ?? 1)));
}
