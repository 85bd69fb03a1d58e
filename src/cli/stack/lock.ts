import type { Files } from "../../clients/files.ts";
import { counted, plainText } from "../../model/text.ts";
import { NEWLY_ACCEPTED } from "../../rules/config/stack-rules.ts";
import { listNames } from "../terminal/layout.ts";
import { type Acceptance, covers, needsReason } from "./acceptance.ts";
import { driftOf } from "./drift.ts";
import { type Concern, type Item, openConcerns, type Stack } from "./item.ts";
import { isLockable, LOCK_NAME, type Lock, type Locked, lockedOf, lockPath, readLock, writeLock } from "./lock-file.ts";
import { wasFound } from "./lock-format-1.ts";
import { dependsOnEntry, hasSameContent, hasSameEntry, hasSameId } from "./subject.ts";

export interface LockOptions {
  write?: boolean;
  /** The path of the base branch's lock. */
  base?: string;
  /** Whether the run fails on drift and on no verdict. */
  isSoleGate?: boolean;
  /** Whether drift is asked for where only a lock could show it, as on a new CI runner. */
  isRequired?: boolean;
}

/** A lock's entries by file and name. One file may use a name twice, in two of its tables. */
type Index = Map<string, Locked[]>;

const NAMES_ROOM = 120;
const NO_BASELINE =
  "There is no such file, and this machine has no earlier check, so drift cannot be told. Run stack with --lock, and commit it.";
const OUTDATED =
  `${LOCK_NAME} is from an earlier release. It does not cover a package's arguments, an entry's variables and ` +
  "folder, linked files or command files, and accepts no alarm or secret without a reason. " +
  "To bring it up to date, run stack with --lock.";

/** Compares the project with its lock, or writes the lock. Resolves to whether the project has one. */
export async function applyLock(stack: Stack, { write, base, isRequired }: LockOptions): Promise<boolean> {
  const { files, notes } = stack;
  const path = lockPath(stack.items, files);
  const lock = await readLock(path, files);
  const baseLock = base === undefined ? undefined : await readBase(base, files);
  const items = stack.items.filter(isLockable);
  const known = lock ?? (baseLock?.entries.length ? baseLock : undefined);
  if (isRequired && !known && !write && items.length > 0 && !files.resolve(path)) files.report(path, NO_BASELINE);
  if (!lock && !baseLock && !write) return false;
  const [inLock, inBase] = [indexOf(lock), indexOf(baseLock)];
  const pairs = items.map((item) => ({ item, now: lockedOf(item, path, files) }));
  for (const { item, now } of pairs) markAccepted(item, entryFor(item, now, inLock));
  if (write) return writeIfWhole(stack, path, items);
  for (const { item, now } of pairs) {
    if (item.checked?.status === "failed") continue;
    const locked = entryFor(item, now, lock ? inLock : inBase);
    const isBeyondLock = known?.isFirstRevision && !locked && !wasFound(item, now.file);
    if (known && !isBeyondLock) item.concerns.push(...driftOf(item, locked, now));
    if (baseLock) item.concerns.push(...newlyAccepted(item, entryFor(item, now, inBase)));
  }
  const present = new Set(pairs.map(({ now }) => placeOf(now)));
  const gone = (lock?.entries ?? []).filter((locked) => !present.has(placeOf(locked))).map(({ name }) => name);
  if (gone.length > 0) notes.push(`In ${LOCK_NAME}, but no longer in use: ${listNames(gone, NAMES_ROOM)}.`);
  if (lock?.isFirstRevision) notes.push(OUTDATED);
  if (items.some((item) => openConcerns(item, "drift").length > 0))
    notes.push("Once you have reviewed what changed, run stack with --lock to accept it.");
  return lock !== undefined;
}

/** The base branch's lock is usually a copy outside the project. */
async function readBase(path: string, files: Files): Promise<Lock | undefined> {
  const anywhere = files.everywhere();
  const lock = await readLock(path, anywhere);
  const problem = anywhere.problems.find(({ file }) => file === path);
  if (!lock) files.report(path, problem?.message ?? "There is no such file.");
  return lock;
}

function writeIfWhole({ files, notes }: Stack, path: string, items: Item[]): boolean {
  if (files.problems.length > 0 || items.some(({ checked }) => checked?.status === "failed")) {
    notes.push(`${LOCK_NAME} was not written, because part of the check did not run.`);
    return false;
  }
  const concerns = items.flatMap((item) => item.concerns);
  for (const concern of concerns.filter((each) => !needsReason(each))) concern.accepted ??= { by: "lock" };
  writeLock(path, items, files);
  const entries = counted(items.length, "entry", "entries");
  const signals = counted(concerns.filter(({ accepted }) => accepted).length, "signal");
  notes.push(`Wrote ${LOCK_NAME}: ${entries}, ${signals} accepted. Review it, then commit it.`);
  const open = items.filter((item) => item.concerns.some(({ accepted }) => !accepted)).map(({ name }) => name);
  if (open.length > 0) {
    notes.push(
      `Still open, since an alarm or a secret needs a reason: ${listNames(open, NAMES_ROOM)}. Mend each, or run accept with --reason and lock again.`,
    );
  }
  return true;
}

function markAccepted(item: Item, locked: Locked | undefined): void {
  for (const concern of item.concerns) {
    const acceptance = acceptanceIn(locked, item, concern);
    if (acceptance) concern.accepted ??= { by: "lock", reason: acceptance.reason };
  }
}

/** An alarm is accepted for the bytes that were reviewed. Anything else stays accepted while it reads the same. */
function acceptanceIn(locked: Locked | undefined, item: Item, concern: Concern): Acceptance | undefined {
  if (!locked || !hasSameId(locked, item)) return undefined;
  if (dependsOnEntry(concern, item) && !hasSameEntry(locked, item)) return undefined;
  if (concern.kind === "alarm" && !hasSameContent(locked, item)) return undefined;
  return locked.accepted.find((each) => covers(each, concern) && (each.reason?.trim() || !needsReason(concern)));
}

function newlyAccepted(item: Item, base: Locked | undefined): Concern[] {
  return item.concerns.flatMap((concern): Concern[] => {
    if (!concern.accepted || acceptanceIn(base, item, concern)) return [];
    const tools = concern.tools ? ` Tools: ${listNames(concern.tools, NAMES_ROOM)}.` : "";
    const { reason } = concern.accepted;
    const why = reason ? `Reason given: ${plainText(reason)}` : "No reason is given.";
    return [
      { rule: NEWLY_ACCEPTED.id, kind: "newly-accepted", detail: `${concern.rule}: ${concern.detail}${tools} ${why}` },
    ];
  });
}

function entryFor(item: Item, now: Locked, index: Index): Locked | undefined {
  const namesakes = index.get(placeOf(now)) ?? [];
  return namesakes.find((locked) => hasSameId(locked, item) && hasSameEntry(locked, item)) ?? namesakes[0];
}

function indexOf(lock: Lock | undefined): Index {
  const index: Index = new Map();
  for (const locked of lock?.entries ?? []) index.set(placeOf(locked), [...(index.get(placeOf(locked)) ?? []), locked]);
  return index;
}

/** macOS and Linux spell an accented file name differently. */
function placeOf({ file, name }: Locked): string {
  return JSON.stringify([file, name]).normalize();
}
