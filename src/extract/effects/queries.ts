import { type Access, READ_ONLY_MODE } from "../../model/effect.ts";
import { anyOf } from "../text/patterns.ts";
import { isHousekeeping } from "./files.ts";
import { accessOfName, effectOf, type Unplaced, worstAccess } from "./occurrence.ts";
import { hasFreeInput, hasInput, inputsOf, sketchOf, type Text } from "./text.ts";

/** The address of a database that is gone when the server stops. */
export const IN_MEMORY = ":memory:";
const VERBS: Record<Access, RegExp> = {
  read: /^(?:SELECT|SHOW|DESCRIBE|DESC|EXPLAIN|PRAGMA|VALUES|MATCH|WITH)$/,
  write: /^(?:INSERT|UPDATE|UPSERT|MERGE|REPLACE|CREATE|ALTER|GRANT|REVOKE|COPY|RENAME)$/,
  delete: /^(?:DELETE|DROP|TRUNCATE)$/,
};
const SESSION = /^(?:BEGIN|START|COMMIT|ROLLBACK|SAVEPOINT|RELEASE|SET|USE|END)$/;
/** A statement that opens like a read may go on to change something. `FOR UPDATE` only locks. */
const LATER_VERB = /\b(DELETE(?= FROM| \w+ *$)|DETACH DELETE|INSERT(?= INTO)|UPDATE(?= \S+ SET))/;
const NOT_CODE = /--[^\n]*|\/\*.{0,2000}?\*\/|'[^']{0,2000}'/gs;
const TABLE = /\b(?:FROM|INTO|UPDATE|TABLE)(?: IF(?: NOT)? EXISTS)? ["`[]?([\w.]{1,80})/;
const SHAPE = anyOf([
  /^\(?(?:SELECT\b|WITH .{1,200} AS ?\(|(?:INSERT|REPLACE) (?:OR \w+ )?INTO |UPDATE \S+ SET |DELETE FROM )/,
  /^\(?(?:(?:DROP|CREATE|ALTER|TRUNCATE) (?:TABLE|INDEX|DATABASE|SCHEMA|VIEW|UNIQUE) |PRAGMA \w|MATCH ?\()/,
]);
const FINDS_TABLE =
  /^SELECT (?:EXISTS ?\( ?SELECT )?(?:1|(?:TABLE_?)?NAME|COUNT\([*1]\)(?: AS \w+)?)? ?FROM (?:SQLITE_(?:MASTER|SCHEMA)|INFORMATION_SCHEMA\.TABLES|PG_TABLES) WHERE .{0,200}NAME ?= ?[?$%:@]/;
const READ_ONLY = /\bREAD ONLY\b|\bQUERY_ONLY\b|TRANSACTION_READ_ONLY/;
/** An update that only notes when or how often a row was read. */
const NOTES_USE =
  /^UPDATE \S+ SET (?:\w{0,30}(?:ACCESS(?:ED)?|LAST_(?:USED|SEEN)|HITS?|(?:USE|USAGE|VIEW|ACCESS)_COUNT|UPDATED_AT)(?:_\w{1,12})? ?=[^,=]{1,80}?(?:, ?| (?=WHERE)))+WHERE /;
const STORE_DELETES = /^(?:findOneAndDelete|findByIdAnd(?:Delete|Remove)|flush(?:all|db)|[hx]del)$/i;
const STORE_WRITES =
  /^(?:findOneAnd(?:Update|Replace)|findByIdAndUpdate|bulkWrite|[hm]set|setex|[lr]p(?:ush|op)|[sz]rem|[sz]pop\w*|expire|[szx]add|incr|decr)$/i;

/** Whether a text reads as SQL, for a call whose receiver is not known to be a database. */
export function looksLikeQuery(statement: Text): boolean {
  return SHAPE.test(normalised(statement));
}

/** A statement in SQL or Cypher. `bound` are its parameters, which are data. Undefined for one that only manages a transaction. */
export function queryEffect(statement: Text, bound: readonly Text[] = []): Unplaced | undefined {
  const code = normalised(statement);
  const controlled = hasFreeInput(statement);
  if (!controlled && READ_ONLY.test(code) && !SHAPE.test(code.replace(/^PRAGMA/, ""))) return readOnlyEffect();
  const statements = code.split(/ ?; ?/).filter((each) => each !== "" && !SESSION.test(verbOf(each)));
  if (statements.length === 0 && !controlled) return undefined;
  const access = worstAccess(statements.map(accessOf));
  const worst = statements.find((each) => accessOf(each) === access) ?? "";
  const table = TABLE.exec(worst)?.[1]?.toLowerCase();
  return effectOf("database", [statement, ...bound], {
    target: verbOf(worst),
    controlled,
    access,
    internal:
      !controlled &&
      access !== "read" &&
      (isOwnTable(table, access, [statement, ...bound]) ||
        /^CREATE (?:TEMP|.*IF NOT EXISTS)/.test(worst) ||
        NOTES_USE.test(worst)),
    subject: table,
    freeParameters: inputsOf([statement.filter((part) => hasFreeInput([part]))]),
    findsTable: !controlled && FINDS_TABLE.test(code),
  });
}

/** The code keeps its queries from writing: it opens the database so, or checks each statement's verb. */
export function readOnlyEffect(): Unplaced {
  return effectOf("database", [], { target: READ_ONLY_MODE, access: "read" });
}

/** An operation of a store that has no query text, by its method's name. Undefined if that names no operation. */
export function storeEffect(method: string, given: readonly Text[], collection?: string): Unplaced | undefined {
  const access = STORE_DELETES.test(method) ? "delete" : STORE_WRITES.test(method) ? "write" : accessOfName(method);
  const internal = access !== "read" && isOwnTable(collection, access, given);
  return access && effectOf("database", given, { target: method.slice(0, 40), access, internal, subject: collection });
}

/** Rows of a log or of sessions that the caller picks out for deletion are someone's data, and those of a cache are not. */
function isOwnTable(table = "", access: Access | undefined, given: readonly Text[]): boolean {
  return access === "delete" && given.some(hasInput) ? /cache|te?mp/i.test(table) : isHousekeeping(table);
}

function normalised(statement: Text): string {
  return sketchOf(statement).replace(NOT_CODE, " ").replace(/\s+/g, " ").trim().toUpperCase();
}

function verbOf(statement: string): string {
  const first = /^\(?([A-Z]{1,20})\b/.exec(statement)?.[1] ?? "";
  const later = /^(?:WITH|MATCH)$/.test(first) ? LATER_VERB.exec(statement)?.[1] : undefined;
  return later?.replace("DETACH ", "") ?? first;
}

function accessOf(statement: string): Access | undefined {
  const verb = verbOf(statement);
  // These hold no data of their own.
  if (/^DROP (?:VIEW|INDEX|TRIGGER) /.test(statement)) return "write";
  if (verb === "ALTER" && / DROP COLUMN /.test(statement)) return "delete";
  return (["delete", "write", "read"] as const).find((access) => VERBS[access].test(verb));
}
