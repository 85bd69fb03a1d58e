import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Unstable_Config, Unstable_MiniflareWorkerOptions } from "wrangler";
import { BUILDS, buildIfChanged, writeWhole } from "../build-cache.js";
import { ROOT } from "../setup.js";

export interface WorkerConfig {
  name: string | undefined;
  /** From the root of the checkout. */
  main: string;
  cron: string | undefined;
  vars: Unstable_Config["vars"];
  runtimeOptions: Unstable_MiniflareWorkerOptions["workerOptions"];
}

const FILE = join(BUILDS, "wrangler-toml.json");

// Even reading its config makes wrangler start a log file in the home folder.
process.env.WRANGLER_WRITE_LOGS = "false";

/** wrangler.toml as wrangler reads it. That is kept on disk, since wrangler takes over a second to load. */
export async function workerConfig(): Promise<WorkerConfig> {
  await buildIfChanged("worker-config", async () => {
    writeWhole(FILE, JSON.stringify(await askWrangler()));
    return { read: ["wrangler.toml", "scripts/start/worker-config.ts"], written: [relative(ROOT, FILE)] };
  });
  return JSON.parse(readFileSync(FILE, "utf8"));
}

async function askWrangler(): Promise<WorkerConfig> {
  const { unstable_getMiniflareWorkerOptions, unstable_readConfig } = await import("wrangler");
  const config = unstable_readConfig({ config: join(ROOT, "wrangler.toml") });
  const { workerOptions, main = "" } = unstable_getMiniflareWorkerOptions(config);
  // Its bindings hold any secrets of .dev.vars, and the checkout may be moved.
  const runtimeOptions = { ...workerOptions, bindings: undefined, rootPath: undefined };
  const { name, vars, triggers } = config;
  return { name, main: relative(ROOT, main), cron: triggers.crons?.[0], vars, runtimeOptions };
}
