import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { LAUNCHER } from "../../src/cli/hook/handler.ts";
import { RUNTIME_LAUNCHER } from "../../src/cli/protection/runtime.ts";
import type { Figure } from "../figure.ts";
import type { Measurement } from "../run-parts.ts";
import { identifiers } from "./asks.ts";
import { syntheticData } from "./database.ts";
import { withRegistry } from "./registry.ts";
import { ratioOf, type Samples } from "./rounds.ts";
import type { Setup } from "./setup.ts";
import type { Runs } from "./time-runs.ts";

export const BIN = join(import.meta.dirname, "../../bin/policylayer.js");
export const RECORDS = 36_000;
export const SERVERS = 20;
/** One start is short and noisy, so each round of the other parts is several here. */
export const STARTS_A_ROUND = 5;
const UNRELATED_CALL = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command: "git status" } };

/** Whole runs of the built CLI, from start to exit, against a registry on loopback. */
export async function measureCli(setup: Setup): Promise<Measurement> {
  const data = await syntheticData(RECORDS, setup.cache);
  const figures: Figure[] = [];
  await withRegistry("worker.ts", { data }, async ({ url }) => {
    for (const node of setup.nodes) figures.push(...(await figuresOn(node, url, setup)));
  });
  return { figures, misses: [], notRun: [] };
}

async function figuresOn(node: string, registry: string, { rounds, scratch }: Setup): Promise<Figure[]> {
  const ids = Array.from({ length: SERVERS }, identifiers(RECORDS));
  const { home, project } = machineWith(ids, scratch);
  // Nothing else is inherited: an extra CA file slows every start of Node 20, and would flatter each ratio.
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, POLICYLAYER_REGISTRY: registry };
  const run = async (program: string, ...args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { cwd: project, env })).stdout;
  // A protected stack is read otherwise, so the hook for MCP calls has a machine of its own.
  const guarded = machineWith(ids, scratch);
  await promisify(execFile)(node, [BIN, "protect", "--yes"], {
    cwd: guarded.project,
    env: { ...env, HOME: guarded.home, USERPROFILE: guarded.home },
  });
  const mcpCall = JSON.stringify({ cwd: guarded.project, tool_name: "mcp__server-7__added_later", tool_input: {} });
  const input = JSON.stringify(UNRELATED_CALL);
  const runs: Runs = {
    node,
    rounds: rounds * STARTS_A_ROUND,
    commands: {
      node: { args: ["-e", "0"] },
      precheck: { args: [BIN, "precheck", ids[0] ?? ""], prints: "synthetic MCP server" },
      stack: { args: [BIN, "stack"], prints: `${SERVERS} servers` },
      hook: { args: [BIN, "hook"], input },
      installed: { args: [join(home, ".policylayer", LAUNCHER), "hook"], input },
      mcp: {
        args: [join(guarded.home, ".policylayer", RUNTIME_LAUNCHER), "hook", "--client", "claude-code"],
        input: mcpCall,
        prints: "ask",
      },
    },
  };
  await run(node, BIN, "install-hook", "--yes");
  const times = await timeRuns(runs, { cwd: project, env });
  const baseline = `node -e 0 (${(await run(node, "--version")).split(".")[0]})`;
  return [
    ratioOf(`precheck / ${baseline}`, times.precheck, times.node, "ms", { atMost: 2.5 }),
    ratioOf(`stack of 20 / ${baseline}`, times.stack, times.node, "ms", { atMost: 1.8 }),
    ratioOf(`hook / ${baseline}`, times.hook, times.node, "ms", { atMost: 1.3 }),
    ratioOf(`installed hook / ${baseline}`, times.installed, times.node, "ms", { atMost: 1.3 }),
    ratioOf(`hook on an MCP call / ${baseline}`, times.mcp, times.node, "ms", { atMost: 1.3 }),
  ];
}

export async function timeRuns(runs: Runs, options: { cwd: string; env: NodeJS.ProcessEnv }): Promise<Samples> {
  const args = [join(import.meta.dirname, "time-runs.ts"), JSON.stringify(runs)];
  return JSON.parse((await promisify(execFile)(process.execPath, args, options)).stdout);
}

/** A home, and a project that has these servers. */
export function machineWith(ids: string[], scratch: string): { home: string; project: string } {
  const home = mkdtempSync(join(scratch, "home-"));
  const project = join(home, "project");
  const servers = ids.map((id, at) => [`server-${at}`, { command: "npx", args: ["-y", id.replace("npm:", "")] }]);
  mkdirSync(project);
  writeFileSync(join(project, ".mcp.json"), JSON.stringify({ mcpServers: Object.fromEntries(servers) }, null, 2));
  return { home, project };
}
