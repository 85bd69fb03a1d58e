import type { Access, Effect, EffectKind } from "../../model/effect.ts";
import { hasInput, inputsOf, type Text, wordsIn } from "./text.ts";

/** An effect, before the language says where it stands. */
export interface Unplaced extends Omit<Effect, "location" | "path"> {
  /** The file or the table that it acts on, to tell that two effects act on the same one. It is not stored. */
  subject?: string;
  /** The choices of the caller's, such as `action === "add"`, that it depends on. Effects of different choices never meet. */
  branch?: string;
  /** It stands where a failure is handled. */
  isCleanUp?: boolean;
  /** For a program: its arguments, spelled as a file's `subject` is. The one that it runs as a script comes first. */
  operands?: string[];
  /** For a program: those of them that it is told to make. */
  outputs?: string[];
  /** For a program: its own file, spelled in the same way. */
  programPath?: string;
  /** Whether a program runs its first operand, or whether the caller is free to write anything into a file. */
  carriesCode?: boolean;
  /** For a statement: the parameters that are free to put syntax into it. */
  freeParameters?: string[];
  /** For a statement: it only asks the catalogue whether a table of the caller's naming is there. */
  findsTable?: boolean;
  /** For a file: the path opens with the caller's input, so that it may lie anywhere. */
  isCallersPath?: boolean;
}

export interface Occurrence extends Unplaced, Pick<Effect, "location" | "path"> {
  /** The names of the functions between the handler and the effect, outermost first. */
  helpers?: readonly string[];
}

const DELETES = /^(?:delete|del|remove|destroy|drop|purge|truncate|erase|wipe|terminate|unlink|rm|rmdir)$/;
const WRITES =
  /^(?:create|insert|add|update|upsert|replace|put|patch|set|write|save|send|sendmail|upload|publish|edit|modify|rename|move|merge|append|commit|push)$/;
const READS =
  /^(?:get|list|find|search|read|fetch|describe|retrieve|count|select|scan|head|exists|aggregate|distinct)$/;
const QUALIFIERS = /^(?:batch|bulk|force)$/;

/** An effect that the given texts reach. Fields that say nothing are left out, since evidence is stored. */
export function effectOf(kind: EffectKind, reaching: readonly Text[], details: Partial<Unplaced> = {}): Unplaced {
  const parameters = inputsOf(reaching);
  const said = Object.entries({ ...details, parameters }).filter(([, value]) =>
    Array.isArray(value) ? value.length > 0 : Boolean(value),
  );
  return { kind, fromInput: reaching.some(hasInput), ...Object.fromEntries(said) };
}

/** What an operation does by the verb that opens its name: `deleteMany`, `batch_update`, `ListBuckets`. */
export function accessOfName(name: string): Access | undefined {
  const verb = wordsIn(name).find((word) => !QUALIFIERS.test(word)) ?? "";
  if (DELETES.test(verb)) return "delete";
  if (WRITES.test(verb)) return "write";
  return READS.test(verb) ? "read" : undefined;
}

export function isChange({ kind, access }: Unplaced): boolean {
  return kind === "file-write" || kind === "file-delete" || access === "write" || access === "delete";
}

export function worstAccess(accesses: readonly (Access | undefined)[]): Access | undefined {
  if (accesses.includes("delete")) return "delete";
  if (accesses.includes("write")) return "write";
  return accesses.length > 0 && accesses.every((access) => access === "read") ? "read" : undefined;
}

/** Whether a word of some helper's name on the way to it matches. */
export function isNamed({ helpers = [] }: Occurrence, word: RegExp): boolean {
  return wordsIn(helpers.join(" ")).some((each) => word.test(each));
}

export function isLocal({ kind }: Occurrence): boolean {
  return kind !== "network" && kind !== "process";
}
