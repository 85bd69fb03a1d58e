import { readOnlyEffect, storeEffect } from "../../../effects/queries.ts";
import { is, optionsOf, trailOf, type Value } from "../../../engines/machine/values.ts";
import { oneOf } from "../../../text/patterns.ts";
import type { Table } from "../../common/handlers/external-call.ts";
import { operationEffects, statementEffects } from "../../common/handlers/services.ts";
import { isOnAnswer, SETS_UP } from "./services.ts";

const DATABASES = oneOf(
  "a?(?:io)?sqlite3? psycopg\\w* asyncpg aiopg pg8000 pymysql aiomysql asyncmy mysql MySQLdb mariadb pyodbc aioodbc pymssql",
  "oracledb cx_Oracle sqlalchemy sqlmodel databases duckdb chdb clickhouse_\\w+ snowflake trino neo4j cassandra singlestoredb",
  "databricks adbc_\\w+ libsql\\w* pyspark pyhive prestodb redshift_connector teradatasql hdbcli kuzu apsw ibm_db\\w* jaydebeapi",
);
const TAKES_STATEMENT = oneOf(
  "execute\\w* exec exec_driver_sql fetch(?:row|val|_all|_one)? (?:raw_)?query(?:_df)? sql run command read_sql(?:_query)? raw scalars?",
);
const STORES = oneOf(
  "a?(?:io)?redis valkey pymongo motor elasticsearch\\d? opensearchpy chromadb qdrant_client pinecone pymilvus lancedb weaviate tinydb",
);
const MAPPERS = /^(?:sqlalchemy|sqlmodel|django|peewee|tortoise|mongoengine|beanie)$/;
const MAPPER_OPERATIONS = oneOf(
  "add add_all merge save a?(?:create|update|delete)(?:_\\w+)? bulk_\\w+ get_or_create a?get all first one\\w* filter\\w* select count",
);

export const databaseCalls: Table = (call) => statementCalls(call) ?? mapperCalls(call) ?? storeCalls(call);

const statementCalls: Table = (call) => {
  const { name, library } = call;
  if (/^(?:execute_read|read_transaction)$/.test(name) && optionsOf(call.given[0]).some((each) => is(each, "closure")))
    return [readOnlyEffect()];
  if (/^(?:set_session|transaction)$/.test(name) && call.argument(-1, "readonly") === true) return [readOnlyEffect()];
  if (/^a?(?:io)?boto3$/.test(library) && /^(?:start_query_execution|execute_statement)$/.test(name))
    return statementEffects(call, call.argument(-1, "QueryString", "Sql", "sql", "Statement"), true);
  const statement = call.argument(
    /^(?:execute_(?:values|batch))$/.test(name) ? 1 : 0,
    "query",
    "sql",
    "statement",
    "operation",
  );
  if (!TAKES_STATEMENT.test(name) || optionsOf(statement).some((option) => is(option, "type"))) return undefined;
  // An expression that a library built is no text, and binds what it is given.
  const builders = optionsOf(statement).flatMap(builderOf);
  if (builders.length > 0) return builders.map((builder) => storeEffect(builder, call.reaching()));
  const isColumn = is(statement, "foreign") && MAPPERS.test(statement.origin) && name === "query";
  return isColumn ? [] : statementEffects(call, statement, DATABASES.test(library) || name.startsWith("read_sql"));
};

const mapperCalls: Table = (call) => {
  const { name, library, receiverName, chain } = call;
  const isSession =
    library === "" && /^(?:db_?)?session$|^db$/.test(receiverName) && /^(?:add|add_all|delete|merge)$/.test(name);
  const isOfQuery = library === "" && chain.slice(1).some((step) => /^(?:objects|query|filter_by)$/.test(step.name));
  if (!(MAPPERS.test(library) || isSession || isOfQuery)) return undefined;
  // A statement that is only built does nothing yet, unless it is a model's own.
  const isBuilder = library.startsWith("sql") && !chain.slice(1).some((step) => step.call || /Session/.test(step.name));
  if (name === "execute" && call.given.length === 0)
    return [storeEffect(builderOf(chain[0])[0] ?? "", call.reaching())];
  if (isBuilder || !MAPPER_OPERATIONS.test(name)) return undefined;
  const operation = /^(?:all|first|one|filter)/.test(name)
    ? "select"
    : name.replace(/^a(?=create|update|delete|get)/, "");
  return [storeEffect(operation, call.reaching())];
};

const storeCalls: Table = (call) => {
  const { name, library } = call;
  const isStore =
    (STORES.test(library) && !SETS_UP.test(name) && !isOnAnswer(call) && !/embed/.test(call.receiverName)) ||
    /^(?:delete|insert|update)_(?:one|many)$/.test(name);
  return isStore ? operationEffects(call, call.receiverName) : undefined;
};

/** The `delete` of `delete(Note).where(…)`. */
function builderOf(statement: Value | undefined): string[] {
  const steps = trailOf(statement).filter((step) => is(step, "foreign"));
  const builder = steps.find(({ name, call }) => call && /^(?:select|insert|update|delete)$/.test(name));
  return builder && !steps[0]?.parts ? [builder.name] : [];
}
