import { READ_ONLY_MODE } from "../../../../../model/effect.ts";
import { effectOf, isChange, type Unplaced } from "../../../../effects/occurrence.ts";
import { codeEffect } from "../../../../effects/processes.ts";
import { IN_MEMORY, looksLikeQuery, queryEffect, storeEffect } from "../../../../effects/queries.ts";
import { hasFreeInput, sketchOf, type Text } from "../../../../effects/text.ts";
import {
  Closure,
  Joined,
  List,
  mapOptions,
  ObjectValue,
  type Value,
} from "../../../../engines/javascript/evaluate/values.ts";
import { anyOf } from "../../../../text/patterns.ts";
import { writtenCallee } from "../bundled.ts";
import { isVerbChecked } from "../checks.ts";
import { holesOf, textOf, textsOf } from "../texts.ts";
import { DATABASES, isInert, SERVICE_CLIENTS, STORES } from "./libraries.ts";
import { isKeptReadOnly } from "./read-only.ts";
import { type ExternalCall, isOptions, optionOf, type Table } from "./table.ts";

const TAKES_STATEMENT = anyOf([
  /^(?:query|exec|execute|executeQuery|prepare|run|all|get|each|raw|unsafe|batch|command|any|many|one|oneOrNone|none)$/,
  /^(?:runAndReadAll|createQueryJob|\$(?:query|execute)RawUnsafe|(?:or|and)?(?:[wW]here|[hH]aving|join|orderBy|groupBy)Raw)$/,
]);
/** For a receiver that is not known, what it and its method must be called for any text to be a statement. */
const SURELY_QUERIES = /^(?:query|prepare|execute|exec|unsafe)$/;
const CONNECTION = /^#?_?(?:db|database|pool|conn|connection|sqlite|knex|pg)$|(?:Db|DB|Database|Pool)$/;
const SPEAKS_SQL = /sql|db|data|pg|postgres|trino|presto|athena|redshift|spanner|hive|turso|druid|pinot/;
const STATEMENT_KEYS = ["sql", "text", "query", "sqlText", "statement"];
const NAMES_COLLECTION = /^(?:collection|from|table|model|deleteFrom|insertInto|updateTable|knex)$/;
const SETS_UP = anyOf([
  /^create(?:Client|Pool|Connection|QueryBuilder|Index(?:es)?)$/,
  /^(?:set(?:Timeout|TypeParser|Options?|ReadPreference)|add(?:Listener|Cursor\w+|Query\w+|Stage|Select|OrderBy|GroupBy)|remove(?:All)?Listeners?|destroy|push)$/,
]);

export const databaseCalls: Table = (call) => {
  const { library, name, isUnresolved, names } = call;
  const isDatabase = DATABASES.test(library);
  const isCalledAsFunction = library === "@neondatabase/serverless" && call.callee.args !== undefined;
  if (library.startsWith("@aws-sdk/") && /^(?:StartQueryExecution|ExecuteStatement)Command$/.test(name))
    return textsOf(call.run, optionOf(call, call.args, "QueryString", "Sql", "sql", "Statement")).map((text) =>
      queryEffect(text),
    );
  const isCondition = library === "typeorm" && /^(?:and|or)?[wW]here$/.test(name) && call.args[0] instanceof Joined;
  const given = STORES.test(library) ? commandEffects(call) : undefined;
  if (given) return given;
  const effects =
    (TAKES_STATEMENT.test(name) || isCalledAsFunction || isCondition) && !isPrepared(call)
      ? statementEffects(call, isDatabase)
      : undefined;
  if (effects) return withGuards(call, effects);
  if (isPrepared(call) && (isDatabase || isUnresolved)) return withGuards(call, preparedEffects(call));
  const isStore = STORES.test(library) || (isUnresolved && /^(?:(?:delete|insert|update)(?:One|Many))$/.test(name));
  if (isStore && (!SETS_UP.test(name) || isOfModel(call)) && !(names.at(-2) ?? "").startsWith("header"))
    return operationEffects(call);
  return undefined;
};

/** A store's way in for any command, and the ways to have it run code. */
function commandEffects(call: ExternalCall): Unplaced[] | undefined {
  const { run, name, args } = call;
  const [first, second] = args;
  const isCommand = /^(?:command|runCommand|sendCommand|call)$/.test(name);
  if (name === "rpc" && typeof first === "string" && /sql|query/.test(first) && /^(?:exec|run)/.test(first))
    return [queryEffect(textOf(run, optionOf(call, [second], ...STATEMENT_KEYS)))].flatMap((effect) => effect ?? []);
  const code = /^(?:find|count|delete|update)/.test(name) ? optionOf(call, [first], "$where") : undefined;
  if (code !== undefined) return [codeEffect(textOf(run, code), "$where")];
  if (!isCommand && name !== "rpc") return undefined;
  const verb = mapOptions(first, (command) => {
    if (command instanceof List) return command.items[0];
    return command instanceof ObjectValue ? (command.slots?.keys().next().value ?? command.unkeyed?.[0]) : command;
  });
  const given = args.map((value): Text => holesOf(run, value, "other"));
  const known = typeof verb === "string" ? storeEffect(verb, given) : undefined;
  return [
    known ?? effectOf("database", given, { target: name, controlled: isCommand && hasFreeInput(textOf(run, verb)) }),
  ];
}

function expires(args: Value[]): boolean {
  return args.some(
    (each) =>
      /^[EP]X$/i.test(typeof each === "string" ? each : "") || (each instanceof ObjectValue && each.slots?.has("EX")),
  );
}

/** Elsewhere `destroy` closes a connection. */
function isOfModel({ library, name }: ExternalCall): boolean {
  return library === "sequelize" && name === "destroy";
}

/** A statement of the caller's only reads if its connection was opened so, or if its verb was checked on the way here. */
function withGuards(call: ExternalCall, effects: ReturnType<Table>): ReturnType<Table> {
  const isGuarded = (effect: Unplaced): boolean =>
    Boolean(effect.controlled) &&
    (isKeptReadOnly(call) || (!isChange(effect) && isVerbChecked(call.run, effect.parameters ?? [])));
  const isInMemory = call.chain.some(({ args }) => args?.[0] === IN_MEMORY);
  return effects?.map((effect) => {
    if (effect && isGuarded(effect)) return { ...effect, target: READ_ONLY_MODE, access: "read" };
    return effect && isInMemory && !effect.controlled ? { ...effect, internal: true } : effect;
  });
}

function statementEffects(call: ExternalCall, isDatabase: boolean): (Unplaced | undefined)[] | undefined {
  const { run, name, library, isUnresolved, args } = call;
  const [first, ...rest] = args;
  if (first === undefined || first instanceof Closure) return undefined;
  const statement = isOptions(first) ? optionOf(call, [first], ...STATEMENT_KEYS) : first;
  if (statement === undefined || isOptions(statement)) return undefined;
  const texts = textsOf(run, statement);
  // A service that is searched in something like SQL cannot be changed through it.
  if (!isDatabase && SERVICE_CLIENTS.test(library) && !SPEAKS_SQL.test(library)) return undefined;
  const isNamedSo =
    (isUnresolved || !isInert(library)) &&
    SURELY_QUERIES.test(name) &&
    CONNECTION.test(writtenCallee(call.site).at(-2) ?? "");
  const isKeyed = STORES.test(library) && /^(?:get|all|exec)$/.test(name);
  if (!((isDatabase && !isKeyed) || isNamedSo || texts.some(looksLikeQuery))) return undefined;
  const bound = [...rest, optionOf(call, [first], "values", "args", "params", "binds")].map((value) =>
    holesOf(run, value, "other"),
  );
  return texts.map((text) => queryEffect(text, name === "prepare" ? [] : bound));
}

/** `db.prepare(sql).run(values)` takes values, and `db.query(sql).all(values)` too. */
function isPrepared({ chain }: ExternalCall): boolean {
  return chain.slice(0, -1).some(({ name, args }) => args && (name === "prepare" || name === "query"));
}

function preparedEffects({ run, chain, args, name }: ExternalCall): (Unplaced | undefined)[] | undefined {
  if (!/^(?:run|get|all|iterate|execute|bind|first)$/.test(name)) return undefined;
  const prepared = chain.findLast((link) => link.args && (link.name === "prepare" || link.name === "query"));
  const bound = args.map((value) => holesOf(run, value, "other"));
  return textsOf(run, prepared?.args?.[0]).map((text) => queryEffect(text, bound));
}

/** A builder's filter comes after its verb, as in `from("a").delete().eq("id", id)`, so each later link counts for that verb. */
function operationEffects({ run, chain, args, name, library }: ExternalCall): Unplaced[] | undefined {
  const links = [...chain.slice(0, -1).filter((link) => link.args), { name, args }];
  const given = links
    .slice(1)
    .flatMap((link) => link.args ?? [])
    .map((value): Text => holesOf(run, value, "other"));
  const named = chain.find((link) => link.args && NAMES_COLLECTION.test(link.name ?? ""))?.args?.[0];
  const key = /redis/.test(library)
    ? `${sketchOf(textOf(run, args[0]))} ${/^p?setex$/i.test(name) || expires(args) ? "cache" : ""}`
    : undefined;
  const collection = key ?? (typeof named === "string" ? named : chain.at(-2)?.name);
  const own = links.length === 1 ? args.map((value): Text => holesOf(run, value, "other")) : given;
  const verbs = /^(?:eq|in|match|where\w*|filter)$/.test(name) ? links.map((link) => link.name ?? "") : [name];
  const effects = verbs
    .filter((verb) => !SETS_UP.test(verb) || verb === name)
    .flatMap((verb) => storeEffect(verb, own, collection) ?? []);
  return effects.length > 0 ? effects : undefined;
}
