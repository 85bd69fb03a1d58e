import { wordSet } from "./word-set.ts";

/** The last word of a parameter that chooses what the tool does. */
export const SELECTORS = wordSet("action operation op method mode command cmd subcommand verb");

/** Things that have an action as one of their fields: a firewall rule's is `allow` or `drop`. */
export const ACTION_HOLDERS = wordSet("rule policy filter trigger alert acl retention");

/** The last word of a parameter that holds something to run. */
export const RUNNABLE = wordSet("sql command cmd script javascript js cypher graphql bash shell applescript argv");

export const COMMANDS = wordSet("command cmd");

/** The last word of a parameter that holds something to run only if the text around it says so. */
export const SOURCES = wordSet("code snippet source expression function program statement query input arg");

/** Languages in which a statement can change or delete data. */
export const WRITING_QUERY_LANGUAGES = wordSet(`sql cypher graphql gremlin sparql aql surrealql ddl dml mysql postgres
  postgresql pg sqlite mssql mariadb duckdb snowflake bigquery clickhouse redshift trino athena oracle neo4j opencypher
  partiql libsql d1 hive presto databricks`);

/** What a tool must speak of for a claim of being read-only to count. */
export const QUERIES = wordSet(
  "query expression statement select sql cypher graphql api operation request contract eth view",
);

export const CODE_WORDS = wordSet("command cmd script code shell bash python javascript");

export const DATABASES = wordSet("database db warehouse");

export const PROGRAMMING_LANGUAGES = wordSet(`python javascript js typescript shell bash powershell lua ruby php
  applescript node groovy julia matlab`);

export const RUNNING = wordSet("run execute executed executing evaluate evaluated evaluating eval");

export const WRITING_METHODS = wordSet("post put patch delete");

export const AMOUNTS = wordSet("amount lamport sat satoshi wei investment");
export const PAYEES = wordSet(
  "to recipient destination payee beneficiary receiver address phone token currency asset mint",
);

/** Languages in which the caller's text can do anything that the server can. */
export const CODE_LANGUAGES = wordSet(`javascript js typescript python py shell bash sh zsh powershell lua ruby php perl
  applescript jxa groovy julia matlab elisp lisp clojure tcl vimscript gdscript csharp kotlin java apex vba extendscript
  maxscript mel bpy mongosh sql tsql plsql cypher gremlin sparql graphql surrealql aql ddl dml`);

export const SHELLS = wordSet("shell bash sh zsh powershell");

/** What a piece of code is called. */
export const CODE_FORMS = wordSet(`code script snippet source expression expr function predicate callback program
  statement stmt query mutation command cmd oneliner lambda`);

/** Words that add nothing to a name or a description: `sql_text`, "JavaScript function body". */
export const CODE_LABELS = wordSet("text string str body line content block");

/** These point to code or describe it, and hold none. */
export const CODE_REFERENCES = wordSet(`name id path file filename url uri version language lang dialect type kind
  timeout directory dir cwd folder package module library number index prefix description title`);

/** Parts of a language that hold no statement of their own. */
export const DATA_FORMS = wordSet("where filter like style regex regular glob pattern natural clause format cron");

export const UNRESTRICTED = wordSet("any arbitrary raw custom");

/** The last word of a parameter that may hold a database statement. */
export const STATEMENT_HOLDERS = wordSet("sql query statement stmt cypher text command");

export const DOCUMENT_STORES = wordSet("collection database db documentdb cosmos cosmosdb atlas");
