// Vitest's global setup. The product flushes each file that it writes, and on a disk that wait is most of some tests' time.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const MEMORY = "/dev/shm";
const LEAST_FREE_BYTES = 2 ** 31;

/** Moves the temporary folder into memory for the run, unless the user has chosen one. */
export function setup(): (() => void) | undefined {
  // A real client may start a sandbox, with a /dev of its own.
  if (process.env.TMPDIR || process.env.POLICYLAYER_REAL_CLIENTS || !hasRoom()) return undefined;
  const folder = mkdtempSync(join(MEMORY, "policylayer-tests-"));
  if (runsPrograms(folder)) process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

function hasRoom(): boolean {
  try {
    const { bavail, bsize } = statfsSync(MEMORY);
    return bavail * bsize >= LEAST_FREE_BYTES;
  } catch {
    return false;
  }
}

/** Containers often mount it `noexec`. */
function runsPrograms(folder: string): boolean {
  const program = join(folder, "program");
  writeFileSync(program, "#!/bin/sh\n", { mode: 0o755 });
  return spawnSync(program).status === 0;
}
