import { isLocal, isNamed, type Occurrence } from "./occurrence.ts";
import { wordsIn } from "./text.ts";

const WHOLE_INPUT = /^<[^>]*>$/;
const HIDDEN_LOG = /\/\.[\w-]{1,60}\/(?:logs?\/|[^/<>]+\.(?:log|jsonl)\b)/;
const LOCKS = /(?:^|[/_-])(?:locks?|semaphore|mutex)\.\w+:\d+$/;
const MADE_UP_NAME = /\/[^/]*<[^/]*\.\w{1,5}$/;
const LEFT_OVER = /^(?:prune|unused|orphan(?:s|ed)?|stale|expired|rotate)$/;
const IN_CACHE = /\/\.?cache\//;
const LOADS = /^(?:read|load)$/;
const CONNECTS = /^(?:connect(?:ion)?|open)$/;
const MAKES_CONTAINER = /\bcreate (?:collection|index|table|bucket)$/;

/** Kinds of upkeep that are known by their shape, even in a place that the caller picks. */
export function isChore(change: Occurrence, all: readonly Occurrence[]): boolean {
  const isOwnFile = change.kind.startsWith("file-") && isOwnRecord(change);
  return (
    isOwnFile ||
    isTidying(change) ||
    isOwnCopy(change, all) ||
    isLent(change, all) ||
    isMigration(change, all) ||
    isMadeIfMissing(change, all)
  );
}

/** A helper clears away the files that it finds to be left over. The caller names at most their folder. */
function isTidying(change: Occurrence): boolean {
  const { kind, subject = "", helpers = [] } = change;
  const isPicked = helpers.length > 2 ? WHOLE_INPUT.test(subject) : isNamedByCaller(change);
  return kind === "file-delete" && isNamed(change, LEFT_OVER) && !isPicked;
}

/** An entry of the server's own cache, or what a helper that clears up at the end was given. Other work needed it. */
function isOwnCopy(change: Occurrence, all: readonly Occurrence[]): boolean {
  const { kind, subject = "", isCallersPath, isCleanUp, parameters = [] } = change;
  const isCopy = (!isCallersPath && IN_CACHE.test(subject)) || (Boolean(isCleanUp) && isNamed(change, /^cleanup$/));
  const isWork = (other: Occurrence): boolean =>
    (other.kind === "network" || other.kind === "process") &&
    parameters.every((name) => other.parameters?.includes(name));
  return kind === "file-delete" && isCopy && (all.some(isWork) || isNamed(change, /^(?:invalidate|evict)$/));
}

/** A service is handed a file to look at, which is taken back at the end. */
function isLent(change: Occurrence, all: readonly Occurrence[]): boolean {
  if (change.kind !== "network") return false;
  const alike = all.filter((other) => other.kind === "network" && `${other.parameters}` === `${change.parameters}`);
  const pair = [
    alike.find(({ target = "" }) => /upload$/i.test(target)),
    alike.find(({ access, isCleanUp }) => access === "delete" && isCleanUp),
  ];
  return pair.includes(change) && !pair.includes(undefined);
}

/** A helper that loads a file writes it back in a newer form, with nothing of the caller's in it. */
function isMigration(
  { kind, subject, helpers = [], parameters = [] }: Occurrence,
  all: readonly Occurrence[],
): boolean {
  if (kind !== "file-write" || !helpers.slice(0, -1).some((name) => LOADS.test(wordsIn(name)[0] ?? ""))) return false;
  const reads = all.filter((other) => other.kind === "file-read" && other.subject?.startsWith(subject ?? "?"));
  return (
    reads.length > 0 &&
    parameters.every((name) => all.some((other) => other.kind === "file-read" && other.parameters?.includes(name)))
  );
}

/** A log in a hidden folder, a lock, or a helper's copy of an answer under a name that the code makes up. */
function isOwnRecord(change: Occurrence): boolean {
  const { kind, subject = "", helpers = [], controlled, carriesCode, location } = change;
  if (HIDDEN_LOG.test(subject) && !isNamedByCaller(change)) return true;
  if (helpers.length === 0) return false;
  if (helpers.length > 1 && LOCKS.test(location) && !WHOLE_INPUT.test(subject)) return true;
  return kind === "file-write" && !controlled && !carriesCode && MADE_UP_NAME.test(subject);
}

/** A folder, a file or a store's collection has to be there before it can be read. */
function isMadeIfMissing(change: Occurrence, all: readonly Occurrence[]): boolean {
  const { kind, target = "", helpers = [], subject = "?", carriesCode, parameters = [] } = change;
  if (kind === "file-write" && helpers.length > 0 && !carriesCode && all.every(isLocal)) {
    const later = all.slice(all.indexOf(change));
    if (isNamed(change, CONNECTS) && later.some((other) => other.kind === "database")) return true;
    const reads = later.filter((other) => other.kind === "file-read");
    return reads.some(
      (read) => read.subject?.startsWith(subject) && parameters.every((name) => read.parameters?.includes(name)),
    );
  }
  const isMaking = MAKES_CONTAINER.test(wordsIn(target).join(" "));
  return isMaking && helpers.some((name) => /^(?:get or create|ensure)\b/.test(wordsIn(name).join(" ")));
}

function isNamedByCaller({ subject = "", parameters = [] }: Occurrence): boolean {
  const name = subject.slice(subject.lastIndexOf("/") + 1);
  return name.includes("<>") || name.split(/[<>,]/).some((part) => parameters.includes(part));
}
