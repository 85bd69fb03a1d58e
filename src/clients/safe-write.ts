import { chmodSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { asObject } from "../model/json.ts";

const LOCK_TIMEOUT_MS = 15_000;
const LOCK_RETRY_MS = 20;
/** A lock is created and then filled with its owner's process id. One still empty after this was abandoned. */
const EMPTY_LOCK_MS = 2000;

/**
 * Writes a file so that a reader, or a kill at any moment, sees either all the old content or all the new. `draft` is
 * where the content waits meanwhile, on the same file system.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  mode = 0o600,
  draft = `${path}.${process.pid}.tmp`,
): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, content, { mode, flush: true });
    chmodSync(draft, mode);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Runs `work` while no other process holds the lock for `path`. A lock whose owner has died is taken over. */
export async function withFileLock<Value>(path: string, work: () => Value | Promise<Value>): Promise<Value> {
  const lock = `${path}.lock`;
  const deadline = Date.now() + LOCK_TIMEOUT_MS;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  while (!tryLock(lock)) {
    if (Date.now() > deadline) {
      throw Object.assign(new Error(`Another command holds ${lock}. If none is running, delete it.`), {
        code: "ELOCKED",
      });
    }
    if (isAbandoned(lock)) breakLock(lock);
    await new Promise((resolve) => setTimeout(resolve, LOCK_RETRY_MS));
  }
  try {
    return await work();
  } finally {
    rmSync(lock, { force: true });
  }
}

function tryLock(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: "wx" });
    return true;
  } catch (error) {
    if (asObject(error).code === "EEXIST") return false;
    throw error;
  }
}

/** Two waiters may both find a lock abandoned. Taking turns keeps the second from removing the first one's new lock. */
function breakLock(lock: string): void {
  const turn = `${lock}.break`;
  if (isAbandoned(turn)) rmSync(turn, { force: true });
  if (!tryLock(turn)) return;
  if (isAbandoned(lock)) rmSync(lock, { force: true });
  rmSync(turn, { force: true });
}

function isAbandoned(lock: string): boolean {
  try {
    const owner = Number(readFileSync(lock, "utf8"));
    if (!(owner > 0)) return Date.now() - statSync(lock).mtimeMs > EMPTY_LOCK_MS;
    // An owner that ends normally removes its lock first, so the lock must still be the dead owner's.
    return !isRunning(owner) && Number(readFileSync(lock, "utf8")) === owner;
  } catch {
    return false;
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return asObject(error).code !== "ESRCH";
  }
}
