// The suite starts hundreds of Node processes. These settings shorten each start, and change nothing that it then does.
import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TOOLCHAIN } from "../../scripts/setup.js";

const FOLDER = join(TOOLCHAIN, "test-start");
const SNAPSHOT = join(FOLDER, `${process.version}.blob`);
/** A Node that is built as a shared library, as conda-forge's is, compiles its own modules at each start: 60 ms or more. */
const LACKS_SNAPSHOT = !process.config.variables.node_use_node_snapshot;

export const QUICK_NODE: Record<string, string> = LACKS_SNAPSHOT
  ? { NODE_OPTIONS: `--snapshot-blob=${JSON.stringify(SNAPSHOT)}` }
  : {};

/** For the project's scripts, which load TypeScript and wrangler. The CLI has a cache of its own. */
export const QUICK_SCRIPT = { ...QUICK_NODE, NODE_COMPILE_CACHE: join(FOLDER, "bytecode") };

/** Vitest's global setup: takes the snapshot of a Node that has run nothing. */
export function setup(): void {
  if (!LACKS_SNAPSHOT) return;
  const [empty, draft] = [join(FOLDER, "empty.cjs"), `${SNAPSHOT}.${process.pid}`];
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(empty, "");
  execFileSync(process.execPath, ["--snapshot-blob", draft, "--build-snapshot", empty], { env: {} });
  renameSync(draft, SNAPSHOT);
}
