// Everything that CI checks besides the tests. Every step runs, so that one run shows all that is wrong.
import { execFile } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { TOOLCHAIN } from "./setup.js";

interface Outcome {
  passed: boolean;
  output: string;
}

const TSC = "node_modules/typescript/bin/tsc";
const WRANGLER = "node_modules/wrangler/bin/wrangler.js";

const STEPS: Record<string, () => Promise<Outcome>> = {
  "Lint and format": () => run("node_modules/@biomejs/biome/bin/biome", "check", "--error-on-warnings", "."),
  "Types of the CLI": () => run(TSC),
  "Types of the Worker": () => run(TSC, "--project", "src/registry"),
  "Types of the speed benchmark": () => run(TSC, "--project", "bench/speed"),
  "Unused files, exports and dependencies": () => run("node_modules/knip/bin/knip.js", "--no-progress"),
  "Dry-run deploy": () => run(WRANGLER, "deploy", "--dry-run", "--outdir", join(TOOLCHAIN, "dry-run")),
  "Migrations match the schema": migrationsMatch,
  "Generated docs": () => run("scripts/docs/generate.ts", "--check"),
};

const waiting = Object.entries(STEPS);
const failed: string[] = [];
await Promise.all(Array.from({ length: availableParallelism() }, takeSteps));
console.log(failed.length > 0 ? `\nFailed: ${failed.join("; ")}` : "\nAll checks passed.");
process.exitCode = failed.length > 0 ? 1 : 0;

async function takeSteps(): Promise<void> {
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const [name, step] = next;
    const { passed, output } = await step();
    console.log(`\n== ${name}\n${output}`.trimEnd());
    if (!passed) failed.push(name);
  }
}

function run(...args: string[]): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, args, { maxBuffer: Infinity }, (error, stdout, stderr) =>
      resolve({ passed: !error, output: stdout + stderr }),
    );
    // A step that asks a question must fail, not wait.
    child.stdin?.end();
  });
}

/** Generates into a copy. drizzle-kit exits 0 even when it fails, so its own words are the proof. */
async function migrationsMatch(): Promise<Outcome> {
  const copy = ".toolchain/migrations-check";
  rmSync(copy, { recursive: true, force: true });
  cpSync("migrations", copy, { recursive: true });
  const options = ["--dialect", "sqlite", "--schema", "src/registry/db/schema.ts", "--out", copy];
  const { output } = await run("node_modules/drizzle-kit/bin.cjs", "generate", ...options);
  const passed = output.includes("No schema changes") && readdirSync(copy).length === readdirSync("migrations").length;
  return { passed, output: passed ? "" : `${output}\nThe schema has changed. Run: npx drizzle-kit generate` };
}
