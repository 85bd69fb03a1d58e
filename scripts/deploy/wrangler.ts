import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, TOOLCHAIN } from "../setup.js";

const WRANGLER = join(ROOT, "node_modules/wrangler/bin/wrangler.js");

// A deploy starts wrangler some twenty times, and half of each start is spent compiling it.
process.env.NODE_COMPILE_CACHE ??= join(TOOLCHAIN, "bytecode");

export class StepFailed extends Error {
  override name = "StepFailed";
}

/** Runs wrangler where the operator can see and answer it. */
export function runWrangler(args: string[], input?: Uint8Array): void {
  const stdio = [input ? "pipe" : "inherit", "inherit", "inherit"] as const;
  const { status } = spawnSync(process.execPath, [WRANGLER, ...args], { cwd: ROOT, stdio: [...stdio], input });
  if (status !== 0) throw failure(args);
}

/** What wrangler prints. Its errors go to the terminal. */
export function askWrangler(args: string[]): string {
  const { status, stdout } = spawnSync(process.execPath, [WRANGLER, ...args], {
    cwd: ROOT,
    stdio: ["ignore", "pipe", "inherit"],
    encoding: "utf8",
  });
  if (status !== 0) throw failure(args);
  return stdout;
}

export function succeeds(args: string[]): boolean {
  return spawnSync(process.execPath, [WRANGLER, ...args], { cwd: ROOT, stdio: "ignore" }).status === 0;
}

/** Options are left out, since settings are among them. */
function failure(args: string[]): StepFailed {
  const end = args.findIndex((arg) => arg.startsWith("--"));
  return new StepFailed(`\`wrangler ${args.slice(0, end < 0 ? undefined : end).join(" ")}\` failed.`);
}
