import { storeEffect } from "../../../effects/queries.ts";
import { clientEffect } from "../../../effects/requests.ts";
import { sketchOf, type Text } from "../../../effects/text.ts";
import { is, trailOf, type Value } from "../../../engines/machine/values.ts";
import { oneOf } from "../../../text/patterns.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";
import { clientEffects, httpEffect, statementEffects } from "../../common/handlers/services.ts";
import { DATA_METHODS, QUIET_LIBRARIES } from "./harmless.ts";

const HTTP_LIBRARIES = oneOf("requests\\w* httpx aiohttp urllib3 curl_cffi niquests cloudscraper http");
const DATABASES = oneOf(
  "a?(?:io)?sqlite3? psycopg\\w* asyncpg aiopg pg8000 pymysql aiomysql asyncmy mysql MySQLdb mariadb pyodbc pymssql oracledb",
  "cx_Oracle sqlalchemy sqlmodel databases duckdb chdb clickhouse_\\w+ snowflake trino neo4j cassandra singlestoredb databricks",
);
const TAKES_STATEMENT =
  /^(?:execute\w*|exec_driver_sql|fetch(?:row|val|_all|_one)?|(?:raw_)?query(?:_df)?|sql|run|command|read_sql(?:_query)?)$/;
const STORES = oneOf(
  "a?(?:io)?redis valkey pymongo motor elasticsearch opensearchpy chromadb qdrant_client pinecone pymilvus",
);
const SERVICES = oneOf(
  "a?(?:io)?boto(?:3|core) google\\w* azure github gitlab atlassian jira slack_sdk stripe twilio sendgrid resend docker kubernetes\\w*",
  "openai anthropic notion_client supabase telethon telegram discord tweepy praw spotipy smtplib aiosmtplib xmlrpc \\w+_(?:sdk|client|api)",
);
const CLIENT = /(?:Client|Api|API|Service|Proxy)$/;
const ALSO_OPERATIONS = /^(?:get|update|add|remove|insert|set|search|append|keys|exists|count|clear|cancel)$/;

const CREDENTIALS = ["api_key", "token", "access_token", "client_secret", "credentials", "password"];
const SETS_UP =
  /^(?:[A-Z]|_|close$|connect$|aclose$|client$|resource$|build$|from_|with_|is_|to_|as_|model_|set_(?:default|timeout)|add_(?:header|argument)|mount$)/;

export const requestCalls: Table = (call) => {
  const { name, library } = call;
  if (library === "urllib") return urllibEffects(call);
  const takesMethod = name === "request" || name === "stream";
  if (!takesMethod && !/^(?:get|post|put|patch|delete|head)$/.test(name)) return undefined;
  const address = call.argument(takesMethod ? 1 : 0, "url", "path");
  const urls = call.forms(address);
  const isAddress = urls.some((url) => /^(?:https?:|…?\/)/.test(sketchOf(url)));
  const isClient = /client|session|http|api/i.test(call.receiverName);
  const isOnAnswer = call.chain.slice(1).some((step) => /^(?:json|headers|cookies|params)$/.test(step.name));
  const isRequest = HTTP_LIBRARIES.test(library)
    ? !isOnAnswer
    : isClient && (isAddress || (library === "" && /^(?:post|put|patch|request)$/.test(name)));
  if (!isRequest || address === undefined) return undefined;
  const base = call.setting("base_url");
  const whole = (url: Text): Text =>
    base === undefined || /^https?:/.test(sketchOf(url)) ? url : [...call.text(base), "/", ...url];
  const fields = call.fields(call.given.filter((value) => value !== address));
  const methods = takesMethod ? call.forms(call.argument(0, "method")) : [[name]];
  return methods.flatMap((method) => urls.map((url) => httpEffect({ method, url: whole(url), fields })));
};

function urllibEffects(call: ExternalCall): ReturnType<Table> {
  const [address] = call.given;
  if (call.name !== "Request" && !/^url(?:open|retrieve)$/.test(call.name)) return undefined;
  if (is(address, "foreign") && address.name === "Request") return [];
  const body = call.argument(call.name === "urlretrieve" ? -1 : 1, "data");
  const method = call.argument(-1, "method") ?? (body ? "POST" : "GET");
  return call
    .forms(method)
    .map((verb) => httpEffect({ method: verb, url: call.text(address), fields: call.fields([body]) }));
}

export const databaseCalls: Table = (call) => {
  const { name, library } = call;
  const statement = call.argument(0, "query", "sql", "statement", "operation");
  // An expression that a library built is no text, and binds what it is given.
  const isBuilt =
    is(statement, "foreign") &&
    /^sql(?:alchemy|model)$/.test(statement.origin) &&
    statement.name !== "text" &&
    !statement.parts;
  if (isBuilt && TAKES_STATEMENT.test(name))
    return [
      storeEffect(
        builderOf(statement),
        call.fields().map(({ text }) => text),
      ),
    ];
  const effects =
    TAKES_STATEMENT.test(name) && !is(statement, "type")
      ? statementEffects(call, statement, DATABASES.test(library))
      : undefined;
  if (effects) return effects;
  const isSession =
    /^sql(?:alchemy|model)$/.test(library) &&
    /^(?:add|add_all|delete|merge)$/.test(name) &&
    /session|db/i.test(call.receiverName);
  const isStore =
    isSession ||
    (STORES.test(library) && !SETS_UP.test(name) && !isOnAnswer(call)) ||
    /^(?:delete|insert|update)_(?:one|many)$/.test(name);
  return isStore
    ? [
        storeEffect(
          name,
          call.fields().map(({ text }) => text),
          call.receiverName,
        ),
      ]
    : undefined;
};

/** The `delete` of `delete(Note).where(…)`. */
function builderOf(statement: Value): string {
  const names = trailOf(statement).flatMap((step) => (is(step, "foreign") && step.call ? [step.name] : []));
  return names.at(-1) ?? "";
}

export const clientCalls: Table = (call) => {
  const { name, library, chain } = call;
  if (library === "socket" && /^send(?:all|to)?$/.test(name)) return [clientEffect(library, "", call.fields())];
  if (
    (call.receiverName === "" && !chain.slice(1).some((step) => step.call)) ||
    QUIET_LIBRARIES.test(library) ||
    HTTP_LIBRARIES.test(library)
  )
    return undefined;
  if (SETS_UP.test(name) || isOnAnswer(call)) return undefined;
  const isClient =
    library === ""
      ? call.isOnClient && !DATA_METHODS.test(name)
      : SERVICES.test(library) ||
        chain.slice(1).some((step) => CLIENT.test(step.name)) ||
        call.setting(...CREDENTIALS) !== undefined;
  return isClient ? clientEffects(call) : undefined;
};

/** Whether this is a dictionary's or a list's method, called on what a service has answered. */
function isOnAnswer({ name, chain, receiverName }: ExternalCall): boolean {
  if (DATA_METHODS.test(name) && (!ALSO_OPERATIONS.test(name) || /header|cookie|config|hook|param/i.test(receiverName)))
    return true;
  const calls = chain.slice(1).filter((step) => step.call && !SETS_UP.test(step.name));
  const isResource =
    calls[0]?.call?.args.length === 0 && calls[0].call.named.size === 0 && calls[0].name === receiverName;
  return DATA_METHODS.test(name) && calls.length > 0 && !isResource;
}
