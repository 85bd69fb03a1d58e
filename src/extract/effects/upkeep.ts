import { isChore } from "./chores.ts";
import { isHousekeeping, isOthersFile } from "./files.ts";
import { isChange, isLocal, isNamed, type Occurrence } from "./occurrence.ts";
import { wordsIn } from "./text.ts";

/** What a server calls the records of its own work, besides caches and logs. */
const RECORDS =
  /^(?:history|results?|snapshots?|state|stats|index(?:er|ing)?|monitor(?:ing)?|credentials?|creds|cookies?)$/;
const PREPARES = /^(?:ensure|init|initiali[sz]e|setup|bootstrap|connect|refresh|renew|login|migrate|cleanup)$/;
/** A fixed name or ending, or a path that was pieced together out of sight. */
const SIDE_FILE = /^(?:<[^>]*>){3,}$|\/[^/<>]+$|\.(?:te?mp|part|lock|bak)$/;
const WHOLE_FOLDER = /\/(?!te?mp$|cache$)[^./<>]+$/;
/** By these a caller says what a file is to be called. */
const NAMES_PLACE = /path|file|name|dir|folder|out|dest|save/i;
const CACHES = /^cache[ds]?$/;
/** So many helpers down, a change is no longer what the handler asked for. */
const FAR = 3;
const HIDDEN_FOLDER = /\/\.[\w-]{1,60}(?:\/|$)/;
const LOSES_TABLE = /^(?:DROP|TRUNCATE|flush(?:all|db))$/i;
const SWEEPS = /^(?:DROP|TRUNCATE|DELETE|rm|flush(?:all|db))$/i;

/**
 * Whether a change is the server's upkeep, and not the tool's work. It is work if the caller picks the place, if the input
 * is there for its sake, or if it is all that the handler does. It is upkeep if it only comes with other work: it records
 * what was read, or happens whatever is asked. Names settle the rest, and never excuse a place that the caller picks.
 */
export function isUpkeep(change: Occurrence, all: readonly Occurrence[]): boolean {
  const { kind, controlled, fromInput, subject = "" } = change;
  const isFile = kind === "file-write" || kind === "file-delete";
  if (!isChange(change) || (isFile ? isOthersFile(subject) : controlled)) return false;
  if (isFile && subject.startsWith("<temporary>")) return true;
  if (isChore(change, all)) return true;
  if (change.isCallersPath) return isBesideCallersFile(change);
  if (!fromInput) return isIncidental(change, all);
  if (kind === "file-delete")
    return (
      isNamed(change, CACHES) || isBesideCallersFile(change) || (Boolean(change.isCleanUp) && recordsRead(change, all))
    );
  if (change.access === "delete")
    return kind === "database" && (isNamed(change, CACHES) || /cache[^/]*$/i.test(change.location));
  return isNamedForUpkeep(change) || recordsRead(change, all) || (isFile && isBesideCallersFile(change));
}

/** A helper keeps a lock, a backup, an index or settings of its own, under a name of its own, in the folder that the caller names. */
function isBesideCallersFile(change: Occurrence): boolean {
  const { kind, subject = "", helpers = [], parameters = [], carriesCode } = change;
  if (helpers.length === 0) return false;
  if (kind === "file-delete")
    return SIDE_FILE.test(subject) && parameters.length < 2 && (helpers.length >= FAR || !WHOLE_FOLDER.test(subject));
  return (
    !carriesCode &&
    (HIDDEN_FOLDER.test(subject) || (SIDE_FILE.test(subject) && (helpers.length > 1 || isNamed(change, CACHES))))
  );
}

/**
 * With no input, a helper's change happens whatever is asked, as does keeping a copy of what was fetched.
 * What is not the server's own must lie further from the handler.
 */
function isIncidental(change: Occurrence, all: readonly Occurrence[]): boolean {
  const { kind, helpers = [], target = "" } = change;
  if (helpers.length === 0)
    return (
      kind === "file-write" && all.some((other) => other.kind === "network" && other.fromInput && !isChange(other))
    );
  // A helper's name alone does not excuse the loss of a table, where that is all that the handler does.
  const isBareLoss = kind === "database" && change.access === "delete" && all.length === 1;
  if (!isBareLoss && (isNamedForUpkeep(change) || isNamed(change, PREPARES))) return true;
  const isSweeping = kind === "file-delete" ? /^[^.]+[^.…/]$/.test(target) : SWEEPS.test(target.split(" ")[0] ?? "");
  const isRefilled = all.some((other) => other.target === "INSERT" && other.subject === change.subject);
  if (isSweeping && !isRefilled && (helpers.length < FAR || LOSES_TABLE.test(target))) return false;
  const hasOtherWork = all.some((other) => other.kind !== "secret-read" && (other.fromInput || !isChange(other)));
  return hasOtherWork && helpers.length > Number(!isLocal(change));
}

/** What is kept locally under the parameters that drive a read elsewhere is a cache or a history of that read. */
function recordsRead(change: Occurrence, all: readonly Occurrence[]): boolean {
  const { kind, target = "", parameters = [], helpers = [], carriesCode, subject } = change;
  const holdsCallersText = kind === "database" || carriesCode;
  const altersRows = /^(?:UPDATE|ALTER|CREATE|GRANT|REVOKE)/i.test(target);
  if (!isLocal(change) || (altersRows && helpers.length < FAR)) return false;
  if (holdsCallersText && (helpers.length === 0 || parameters.length === 0)) return false;
  const reads = all.filter((other) => other.fromInput && !isChange(other) && other.subject !== (subject ?? ""));
  const others = parameters.filter((name) => !reads.some((read) => read.parameters?.includes(name)));
  if (reads.length === 0 || others.length === 0) return reads.length > 0;
  // Some parameters only shape the answer, and are kept with it.
  const isFetched = reads.some((read) => !isLocal(read));
  const isAside = kind === "database" ? helpers.length >= FAR : helpers.length > 0 && !carriesCode;
  return isFetched && isAside && others.length < parameters.length && !others.some((name) => NAMES_PLACE.test(name));
}

function isNamedForUpkeep(change: Occurrence): boolean {
  const { helpers = [], location, subject = "" } = change;
  if (helpers.some(isHousekeeping) || (helpers.length > 0 && /telemetry/i.test(location))) return true;
  if (helpers.length === 0 || !isLocal(change)) return false;
  const module = location
    .split("/")
    .slice(-2)
    .join(" ")
    .replace(/\bindex\.[cm]?[jt]s/, "");
  const names = `${module} ${subject.replace(/<[^>]*>/g, " ")}`;
  return isHousekeeping(names) || wordsIn(`${names} ${helpers.join(" ")}`).some((word) => RECORDS.test(word));
}
