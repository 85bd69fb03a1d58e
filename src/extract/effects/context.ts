import type { Effect } from "../../model/effect.ts";
import { isOthersFile } from "./files.ts";
import type { Occurrence } from "./occurrence.ts";
import { isUpkeep } from "./upkeep.ts";

/** An effect as it is stored. Some mean something else beside another of the same handler. */
export function inContext(occurrence: Occurrence, all: readonly Occurrence[]): Effect {
  const {
    subject: _subject,
    operands: _operands,
    carriesCode: _carriesCode,
    branch: _branch,
    isCleanUp: _isCleanUp,
    isCallersPath: _isCallersPath,
    helpers: _helpers,
    ...effect
  } = occurrence;
  if (isUpkeep(occurrence, all)) return { ...effect, internal: true };
  if (effect.kind === "process") return { ...effect, ...ofProcess(occurrence, all) };
  if (effect.kind === "file-delete" || effect.kind === "file-write") return { ...effect, ...ofFile(occurrence, all) };
  // What a handler writes with no input, beside making its tables, is a database being set up or migrated.
  const isSetUp = effect.kind === "database" && !effect.fromInput && effect.access !== "read";
  if (isSetUp && all.some(({ target }) => target === "CREATE")) return { ...effect, internal: true };
  return effect.access === "delete" ? { ...effect, ...ofDeletion(occurrence, all) } : effect;
}

/** Saving the caller's text to a file and starting an interpreter on it runs that text. */
function ofProcess({ carriesCode, operands = [] }: Occurrence, all: readonly Occurrence[]): Partial<Effect> {
  const saved = all.find((other) => other.kind === "file-write" && other.carriesCode && other.subject === operands[0]);
  return carriesCode && saved ? { fromInput: true, controlled: true, parameters: saved.parameters } : {};
}

function ofFile(
  { kind, controlled, fromInput, internal, subject, isCleanUp }: Occurrence,
  all: readonly Occurrence[],
): Partial<Effect> {
  if (!controlled) {
    // A file that is written and deleted is scratch. One that is read, and written with no input, is being made if missing.
    const twins = kind === "file-delete" ? ["file-write"] : ["file-delete", fromInput ? "" : "file-read"];
    const isSame = (other: Occurrence): boolean =>
      other.kind === "file-read" ? nameOf(other.subject) === nameOf(subject) : other.subject === subject;
    const isOwn = all.some((other) => twins.includes(other.kind) && isSame(other));
    return isOwn && !isOthersFile(subject ?? "") ? { internal: true } : {};
  }
  // A name of the caller's in a temporary folder is the handler's own file only if the handler had it made, or reads it, as from a cache.
  const made = all.flatMap((other) =>
    /^file-(?:write|read)$/.test(other.kind) ? [other.subject] : (other.operands ?? []),
  );
  const isOwn = made.some((path) => path === subject || path?.startsWith(`${subject}/`));
  if (kind !== "file-delete") return {};
  const isHalfWritten = isCleanUp && all.some((other) => other.kind === "file-write" && other.subject === subject);
  return { internal: isHalfWritten || (internal && isOwn) || undefined };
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
  if (kind === "network" && all.some((other) => isPartOfUpdate(deletion, other))) return { access: "write" };
  if (kind !== "network" || fromInput) return {};
  const earlier = all.slice(0, at).filter((other) => other.kind === "network" && !other.internal);
  // Some APIs answer a query with an object of its own, which has to be deleted afterwards.
  if (earlier.some((other) => other.target?.startsWith("POST"))) return { internal: true };
  // What is looked up by the caller's word and then deleted by its id is what the caller names.
  const lookUp = earlier.at(-1);
  return lookUp?.access === "read" && lookUp.fromInput ? { fromInput: true, parameters: lookUp.parameters } : {};
}

/** A helper may clear a part of what the same call goes on to update with more of the caller's input. */
function isPartOfUpdate({ helpers = [], branch, parameters = [], controlled }: Occurrence, other: Occurrence): boolean {
  const written = other.kind === "network" && other.access === "write" ? (other.parameters ?? []) : [];
  const isWider =
    written.length >= Math.max(parameters.length, 2) && parameters.every((name) => written.includes(name));
  return !controlled && helpers.length > 1 && other.branch === branch && parameters.length > 0 && isWider;
}
