import { type FileEffectKind, fileEffect } from "../../../effects/files.ts";
import { accessOfName, type Unplaced } from "../../../effects/occurrence.ts";
import { codeEffect } from "../../../effects/processes.ts";
import { looksLikeQuery, queryEffect, storeEffect } from "../../../effects/queries.ts";
import { clientEffect } from "../../../effects/requests.ts";
import { secretEffect } from "../../../effects/secrets.ts";
import { argumentsAt, calleeName, lastName, type Use } from "../../../engines/braces/syntax/body.ts";
import { dottedName } from "../../../engines/machine/syntax.ts";
import { oneOf } from "../../../text/patterns.ts";
import { httpEffect } from "../../common/handlers/services.ts";
import { holesIn, isCall, receiverOf } from "./expressions.ts";
import { processCalls } from "./processes.ts";
import type { Table } from "./table.ts";
import type { Texts } from "./texts.ts";

/** By kind, the calls that take a path, and which of their arguments that is. */
const BY_PATH: [RegExp, FileEffectKind, number][] = [
  [
    oneOf(
      "(?:File|Directory)\\.Delete Files\\.delete(?:IfExists)? \\w*FileUtils\\.\\w*[dD]elete\\w* \\w*\\.remove_(?:file|dir(?:_all)?)",
    ),
    "file-delete",
    0,
  ],
  [
    oneOf(
      "File\\.(?:(?:Write|Append)All\\w+|OpenWrite|[cC]reate\\w*(?<!TempFile)) Files\\.(?:write\\w*|new(?:BufferedWriter|OutputStream))",
      "fs\\.write \\.(?:FileWriter|FileOutputStream|StreamWriter)",
    ),
    "file-write",
    0,
  ],
  [oneOf("(?:File|Directory)\\.(?:Move|Copy) Files\\.(?:move|copy) fs\\.(?:rename|copy)"), "file-write", 1],
  [
    oneOf(
      "File\\.(?:ReadAll\\w+|OpenRead|open) Files\\.(?:read\\w+|lines) fs\\.read(?:_to_string)? \\.(?:FileReader|FileInputStream)",
    ),
    "file-read",
    0,
  ],
];
const MAKES_FOLDER = /^(?:Directory\.CreateDirectory|Files\.createDirector(?:y|ies)|fs\.create_dir(?:_all)?)$/;
const ON_FILE: [RegExp, FileEffectKind][] = [
  [/^(?:[dD]elete|deleteRecursively|deleteIfExists|deleteExisting)$/, "file-delete"],
  [/^(?:write|append)(?:Text|Bytes)$/, "file-write"],
  [/^read(?:Text|Bytes|Lines)$/, "file-read"],
];
const EVALUATES =
  /^(?:CSharpScript\.(?:Evaluate|Run)Async|\w*(?:[eE]ngine(?:ByName)?|[sS]hell|[cC]ontext)\.(?:eval|evaluate)|\w+\.(?:AddScript|parseExpression|executeScript))$/;
const TAKES_STATEMENT =
  /^(?:[eE]xecute\w*|[qQ]uery\w*!?|update|prepare\w*|create(?:Native)?Query|FromSqlRaw|raw_sql|sql|CommandText|\w*(?:Sql|Sqlite|Npgsql)Command)$/;
const CONNECTION = /^_?(?:db|database|conn\w*|stmt|statement|jdbc\w*|sqlx|createStatement|pool)$/i;
const DB_CONTEXT = /^(?:this\.)?_?(?:db|dbContext|context)(?:#\d+)?\.[A-Z]\w+s$/;
const HTTP_VERB = /^(get|post|put|patch|delete)(?:Async|\w+Json(?:Async)?|StringAsync|For(?:Object|Entity))?$/i;

const fileCalls: Table = ({ name, owner, args, use, texts, all }) => {
  if (MAKES_FOLDER.test(`${owner}.${name}`))
    return [fileEffect("file-write", texts.of(args[0]))].filter(({ isCallersPath }) => isCallersPath);
  const options = name === "open" ? chainOf(use, all).map(({ expression }) => calleeName(expression)) : [];
  if (options.includes("OpenOptions")) {
    const isWritten = options.some((option) => /^(?:write|append|create|truncate)/.test(option));
    return [fileEffect(isWritten ? "file-write" : "file-read", texts.of(args[0]))];
  }
  const [, kind, position = 0] = BY_PATH.find(([pattern]) => pattern.test(`${owner}.${name}`)) ?? [];
  if (kind)
    return [fileEffect(kind, texts.of(args[position]), kind === "file-write" ? texts.of(args[1 - position]) : [])];
  const receiver = receiverOf(use.expression);
  const made = receiver && (texts.body.locals.get(lastName(receiver)) ?? receiver);
  const onFile =
    made &&
    isCall(made) &&
    /^(?:(?:to)?File|Path|(?:File|Directory)Info|resolve|createTempFile)$/.test(calleeName(made));
  const [, method] = (onFile && ON_FILE.find(([pattern]) => pattern.test(name))) || [];
  return method && [fileEffect(method, texts.of(receiver), texts.of(args[0]))];
};

const codeCalls: Table = ({ name, owner, args, texts }) =>
  EVALUATES.test(`${owner}.${name}`)
    ? [codeEffect(texts.of(args.at(owner.endsWith("ontext") ? -1 : 0)), name)]
    : undefined;

const databaseCalls: Table = ({ name, owner, args: [first, ...bound], texts }) => {
  const statement = first && TAKES_STATEMENT.test(name) ? texts.of(first) : undefined;
  const isStatement = statement && (looksLikeQuery(statement) || CONNECTION.test(owner) || /Command|Raw/.test(name));
  // A prepared statement's values are bound by later calls.
  const values = statement?.some((part) => typeof part === "string" && /[?$@:]/.test(part)) ? texts.inputs : [];
  return isStatement ? [queryEffect(statement, [...bound.map((each) => texts.of(each)), values])] : undefined;
};

const requestCalls: Table = ({ name, owner, args, use, texts, all }) => {
  const isMessage = name === "HttpRequestMessage" || (name === "request" && /client|http/i.test(owner));
  const given = isMessage ? args[0] : name === "exchange" ? args[1] : undefined;
  const verb = given ? lastName(given) : HTTP_VERB.exec(name)?.[1];
  const chain = chainOf(use, all);
  const steps = chain.filter(({ expression }) => /^(?:ur[il]|newBuilder)$/.test(calleeName(expression)));
  const built = steps.flatMap((step) => argumentsAt(step).map(({ value }) => value));
  const isRequest = verb && (isMessage || built.length > 0 || /client|http|reqwest|^rest\w*$/i.test(owner));
  const [address, ...rest] = built.length > 0 ? built : args.slice(Number(isMessage));
  if (!isRequest || !address) return undefined;
  const url = texts.of(address);
  const fields = chain.flatMap((step) =>
    argumentsAt(step).map(({ name: key, value }) => ({ key, text: texts.of(value) })),
  );
  const variables = built.length > 0 || /^rest/i.test(owner) ? holesIn(rest.flatMap((each) => texts.of(each))) : [];
  const method = /^(?:get|post|put|patch|delete)$/i.test(verb) ? [verb] : texts.of(given);
  return [httpEffect({ method, url: [...url, ...variables], fields })];
};

/** A repository of a mapper's, or a set of rows in its context. */
const storeCalls: Table = ({ name, owner, args, use, texts, all }) => {
  const chain = chainOf(use, all);
  const isOnContext = chain.some(({ expression }) =>
    DB_CONTEXT.test(dottedName(receiverOf(expression) ?? expression) ?? ""),
  );
  if (!isOnContext && !/(?:Repo(?:sitory)?|Dao|ntityManager)$/.test(owner)) return undefined;
  // Rows are picked by a lambda, or were looked up before.
  const effect = storeEffect(name.replace(/^Execute/, ""), args.length > 0 || isOnContext ? [texts.inputs] : []);
  return effect && [effect];
};

/** A service's client library is known by its receiver's name, and its calls by theirs. */
const clientCalls: Table = ({ name, owner, args, texts }) => {
  const isOperation = /client$/i.test(owner) && /[a-z][A-Z_]/.test(name) && accessOfName(name) !== undefined;
  const effect = isOperation
    ? clientEffect(
        "",
        name,
        args.map((each) => ({ text: texts.of(each) })),
      )
    : undefined;
  return effect && [effect];
};

function chainOf(use: Use, all: readonly Use[]): Use[] {
  return all.filter(({ whole }) => whole === use.whole);
}

const secretCalls: Table = ({ name, owner, args, texts }) =>
  /^(?:System\.getenv|Environment\.GetEnvironmentVariable|env\.var)$/.test(`${owner}.${name}`)
    ? [secretEffect(texts.of(args[0]))]
    : undefined;

const TABLES = [processCalls, fileCalls, codeCalls, databaseCalls, requestCalls, storeCalls, clientCalls, secretCalls];

/** The effects of a call of the standard library or of a well-known one. Undefined for any other call. */
export function effectsOf(use: Use, texts: Texts, all: readonly Use[]): (Unplaced | undefined)[] | undefined {
  const receiver = receiverOf(use.expression);
  const owner = receiver ? (lastName(receiver) || calleeName(receiver)).replace(/#\d+$/, "") : "";
  const args = argumentsAt(use).flatMap(({ name, value }) => (name === "<>" ? [] : [value]));
  const call = { name: calleeName(use.expression), owner, args, use, texts, all };
  return TABLES.reduce<ReturnType<Table>>((found, table) => found ?? table(call), undefined);
}
