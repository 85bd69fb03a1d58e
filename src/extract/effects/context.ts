import type { Effect } from "../../model/effect.ts";
import { isOthersFile } from "./files.ts";
import { isChange, type Occurrence } from "./occurrence.ts";
import { wordsIn } from "./text.ts";
import { isUpkeep } from "./upkeep.ts";

const TEMPORARY = /^(?:te?mp|temporary|ephemeral)$/;
/** An API spells these as deletions, and nothing is lost by them. */
const TAKES_BACK =
  /^_?(?:dismiss|detach|leave|recreate|un(?:assign|block|follow|like|lock|mute|pin|star|subscribe|watch))(?![a-z])/i;

/** An effect as it is stored. Some mean something else beside another of the same handler. */
export function inContext(occurrence: Occurrence, all: readonly Occurrence[]): Effect {
  const {
    subject: _subject,
    operands: _operands,
    outputs: _outputs,
    programPath: _programPath,
    carriesCode: _carriesCode,
    freeParameters: _freeParameters,
    findsTable: _findsTable,
    branch: _branch,
    isCleanUp: _isCleanUp,
    isCallersPath: _isCallersPath,
    helpers: _helpers,
    ...effect
  } = occurrence;
  if (namesKnownTable(occurrence, all)) delete effect.controlled;
  if (isUpkeep(occurrence, all)) return { ...effect, internal: true };
  if (effect.kind === "process") return { ...effect, ...ofProcess(occurrence, all) };
  if (effect.kind === "file-delete" && isInPassing(occurrence, all)) effect.access = "write";
  if (effect.kind === "file-delete" || effect.kind === "file-write") return { ...effect, ...ofFile(occurrence, all) };
  // What a handler writes with no input, beside making its tables, is a database being set up or migrated.
  const isSetUp = effect.kind === "database" && !effect.fromInput && effect.access !== "read";
  if (isSetUp && all.some(({ target }) => target === "CREATE")) return { ...effect, internal: true };
  return effect.access === "delete" ? { ...effect, ...ofDeletion(occurrence, all) } : effect;
}

/** A name that the catalogue was first asked for is a table's. Code that makes or renames one asks in order to hear no. */
function namesKnownTable(statement: Occurrence, all: readonly Occurrence[]): boolean {
  const { freeParameters, target = "", branch = "" } = statement;
  if (!freeParameters || !/^(?:SELECT|PRAGMA|DESC(?:RIBE)?|SHOW|INSERT|UPDATE|DELETE|DROP)$/.test(target)) return false;
  const asked = all
    .slice(0, all.indexOf(statement))
    .filter((other) => other.findsTable && branch.startsWith(other.branch ?? ""));
  return freeParameters.every((name) => asked.some(({ parameters }) => parameters?.includes(name)));
}

/** Saving the caller's text to a file and starting it, or an interpreter on it, runs that text. A handler's clone is its own to reset. */
function ofProcess(
  { carriesCode, operands = [], programPath, target = "", controlled }: Occurrence,
  all: readonly Occurrence[],
): Partial<Effect> {
  if (!controlled && /^git (?:reset|clean)$/.test(target) && all.some((other) => other.target === "git clone"))
    return { internal: true };
  if (!controlled && target === "rm" && operands.length > 0 && operands.every((path) => isScratch(path, all)))
    return { internal: true };
  // "<>" is a path of which nothing is known, and so is like any other.
  const run = [programPath === "<>" ? undefined : programPath, carriesCode ? operands[0] : undefined];
  const saved = all.find(
    ({ kind, subject, carriesCode }) => kind === "file-write" && carriesCode && subject && run.includes(subject),
  );
  return saved ? { fromInput: true, controlled: true, parameters: saved.parameters } : {};
}

function ofFile(
  { kind, controlled, fromInput, internal, subject, isCleanUp, isCallersPath, branch }: Occurrence,
  all: readonly Occurrence[],
): Partial<Effect> {
  if (kind === "file-delete" && isScratch(subject ?? "", all)) return { internal: true };
  if (!controlled) {
    // A script that is saved under a name of the code's own, and then run, is judged as what it runs.
    if (kind === "file-write" && all.some((other) => other.carriesCode && other.operands?.[0] === subject))
      return { internal: true };
    // A file that is written and deleted is scratch. One that is read, and written with no input, is being made if missing.
    const twins = kind === "file-delete" ? ["file-write"] : ["file-delete", fromInput ? "" : "file-read"];
    const isSame = (other: Occurrence): boolean =>
      other.kind === "file-read" ? nameOf(other.subject) === nameOf(subject) : other.subject === subject;
    const isOwn = all.some((other) => twins.includes(other.kind) && isSame(other));
    return isOwn && !isOthersFile(subject ?? "") ? { internal: true } : {};
  }
  // So it is in the caller's folder too, if the code names it.
  const isTwin = (other: Occurrence): boolean =>
    other.subject === subject && other.branch === branch && other.kind !== kind && isChange(other);
  if (/\/[^/<][^/]*$/.test(subject ?? "") && all.some(isTwin)) return { internal: true };
  if (kind !== "file-delete") return {};
  // A name of the caller's in a temporary folder is the handler's own file only if the handler had it made, or it is a cache's entry or a session's.
  const isEntry = /cache|te?mp|session/i.test(subject ?? "");
  const made = all.flatMap((other) =>
    other.kind === "file-write" || (isEntry && other.kind === "file-read") ? [other.subject] : (other.operands ?? []),
  );
  const isOwn = made.some((path) => path === subject || path?.startsWith(`${subject}/`));
  if (!isCallersPath && all.some((other) => other.target === "git clone" && other.operands?.includes(subject ?? "")))
    return { internal: true };
  const isHalfWritten = isCleanUp && all.some((other) => other.kind === "file-write" && other.subject === subject);
  return { internal: isHalfWritten || (internal && isOwn) || undefined };
}

/** A file is deleted on the way to other work: it is made anew, or the code picks it, or a helper clears up. */
function isInPassing(deletion: Occurrence, all: readonly Occurrence[]): boolean {
  const { subject = "", helpers = [], branch = "" } = deletion;
  const work = all.filter(
    (other) =>
      other.fromInput && (other.branch ?? "") === branch && (other.kind === "file-write" || other.kind === "process"),
  );
  const isRemade = work.some(
    (other) => all.indexOf(other) > all.indexOf(deletion) && other.subject?.startsWith(`${subject}/`),
  );
  const isPicked = helpers.length > 0 && /\/[^/<>]+$/.test(subject);
  // A path that so many parameters go into was pieced together out of sight.
  const isPieced = /^(?:<[^>]*>){3,}$/.test(subject);
  const clearsUp = helpers.length > 1 && helpers.slice(1).some((name) => /^_?clean_?up/i.test(name));
  return isRemade || (work.length > 0 && (isPicked || isPieced || clearsUp));
}

/** The code has a part in its name, and has a program make it. In a temporary folder, any use of it by a program will do. */
function isScratch(path: string, all: readonly Occurrence[]): boolean {
  if (!/\w/.test(nameOf(path).replace(/<[^>]*>/g, "")) || isOthersFile(path)) return false;
  const isMadeBy = ({ outputs = [], operands = [], access }: Occurrence): boolean =>
    outputs.includes(path) || (path.startsWith("/tmp/") && access !== "delete" && operands.includes(path));
  return all.some(isMadeBy);
}

function nameOf(path = ""): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function ofDeletion(deletion: Occurrence, all: readonly Occurrence[]): Partial<Effect> {
  const { kind, target, subject, fromInput } = deletion;
  const at = all.indexOf(deletion);
  // Rows are often replaced by deleting them and inserting them again.
  const isReplaced = all.some(
    (other) => other.target === "INSERT" && other.subject === subject && other.branch === deletion.branch,
  );
  if (target === "DELETE" && kind === "database" && subject !== undefined && isReplaced) return { access: "write" };
  if (kind === "network" && all.some((other) => isPartOfUpdate(deletion, other) && !isUpkeep(other, all)))
    return { access: "write" };
  if (kind === "network" && deletion.helpers?.some((name) => TAKES_BACK.test(name))) return { access: "write" };
  // A remote file has to be out of the way before another is given its name.
  if (kind === "network" && all.slice(at + 1).some((other) => takesPlaceOf(deletion, other)))
    return { access: "write" };
  // What the handler makes for its own use and then deletes, such as a login for one connection, is nobody's loss.
  const isTemporary = wordsIn(deletion.helpers?.join(" ") ?? "").some((word) => TEMPORARY.test(word));
  if (kind === "network" && isTemporary && all.slice(0, at).some(isPost)) return { access: "write" };
  if (kind !== "network" || fromInput) return {};
  const earlier = all.slice(0, at).filter((other) => other.kind === "network" && !other.internal);
  // Some APIs answer a query with an object of its own, which has to be deleted afterwards.
  if (earlier.some(isPost)) return { internal: true };
  // What is looked up by the caller's word and then deleted by its id is what the caller names.
  const lookUp = earlier.at(-1);
  return lookUp?.access === "read" && lookUp.fromInput ? { fromInput: true, parameters: lookUp.parameters } : {};
}

/** A helper may clear a part of what the same call goes on to update with more of the caller's input. */
function isPartOfUpdate(deletion: Occurrence, other: Occurrence): boolean {
  const { helpers = [], branch, parameters = [], controlled, path } = deletion;
  // One request whose method is a choice is either of them, and not both.
  if (`${path}` === `${other.path}` && deletion.location === other.location) return false;
  const written = other.kind === "network" && other.access === "write" ? (other.parameters ?? []) : [];
  const isWider =
    written.length >= Math.max(parameters.length, 2) && parameters.every((name) => written.includes(name));
  return !controlled && helpers.length > 1 && other.branch === branch && parameters.length > 0 && isWider;
}

function takesPlaceOf({ parameters = [], branch, path }: Occurrence, other: Occurrence): boolean {
  const isRenaming = other.kind === "network" && /\.rename$/i.test(other.target ?? "");
  const isBeside = other.branch === branch && other.path?.length === path?.length;
  return isRenaming && isBeside && parameters.every((name) => other.parameters?.includes(name));
}

function isPost({ target = "" }: Occurrence): boolean {
  return target.startsWith("POST");
}
