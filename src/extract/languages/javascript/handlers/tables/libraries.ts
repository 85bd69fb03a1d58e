import { MODEL_CLIENTS } from "../../../../effects/requests.ts";

/** What is known of libraries by their names. Any other library that is given the input leaves a handler `partial`. */

const anyOf = (...lists: string[]): RegExp => new RegExp(`^(?:${lists.join(" ").split(/\s+/).join("|")})$`);

export const HTTP_CLIENTS = anyOf(
  "axios node-fetch cross-fetch isomorphic-fetch undici got ky ofetch superagent needle openapi-fetch gaxios make-fetch-happen",
);
export const BROWSERS = anyOf(
  "puppeteer.* playwright.* @playwright/.* patchright.* selenium-webdriver chrome-remote-interface",
);
export const DATABASES = anyOf(
  `pg pg-promise postgres mysql2? mariadb mssql tedious oracledb sqlite3? better-sqlite3.* odbc bun:sqlite sql\\.js duckdb
  @duckdb/.* @libsql/client @clickhouse/client @neondatabase/serverless @planetscale/database @vercel/postgres snowflake-sdk
  slonik @google-cloud/bigquery neo4j-driver cassandra-driver knex sequelize typeorm @prisma/client drizzle-orm kysely`,
);
/** Databases that are asked through methods, and not only in text. */
export const STORES = anyOf(
  `mongodb mongoose redis ioredis @upstash/redis @prisma/client knex sequelize typeorm drizzle-orm kysely @supabase/supabase-js
  firebase firebase-admin @google-cloud/firestore`,
);
export const SERVICE_CLIENTS = anyOf(
  `.*(?:sdk|client|[-/]api|-rest)(?:[-/_].*)? @?octokit.* googleapis @googleapis/.* @google-cloud/.* @azure/.* @slack/.*
  @gitbeaker/.* stripe twilio kafkajs amqplib mqtt nats graphql-request postmark viem ethers web3 tronweb starknet ccxt xrpl algosdk @solana/.*
  nodemailer resend @sendgrid/.* mailgun.* discord\\.js telegraf jira\\.js airtable cloudflare dockerode
  contentful-management algoliasearch @elastic/elasticsearch @pinecone-database/.* chromadb jsforce
  @jsforce/.* @salesforce/core`,
);
export const TABLED = anyOf("execa cross-spawn simple-git shelljs rimraf fs-extra graceful-fs ws open");

/** The language's own functions and Node's modules that only compute. What they give back is made from what they are given. */
export const COMPUTES = anyOf(
  `Object Array String Number Boolean BigInt Math Date JSON RegExp Symbol Intl Reflect Promise \\w*Error Buffer buffer
  parseInt parseFloat isNaN isFinite (?:en|de)codeURI(?:Component)? atob btoa structuredClone URL URLSearchParams Headers
  FormData form-data Blob File Request Response Text(?:En|De)coder (?:Uint|Int|Float)\\d+Array ArrayBuffer DataView path url
  querystring qs util crypto zlib`,
);
/** Libraries that reach nothing outside the process, or only report on it. */
export const QUIET = anyOf(
  `process os fs child_process prom-client console performance perf_hooks events stream readline timers assert async_hooks
  string_decoder tty import\\.meta set(?:Timeout|Interval|Immediate) clear(?:Timeout|Interval|Immediate) queueMicrotask
  Abort(?:Controller|Signal) https? fetch document window globalThis global zod.* bson tinyglobby valibot ajv.* joi yup
  @sinclair/typebox lodash.* es-toolkit ramda remeda date-fns.* dayjs moment.* luxon uuid nanoid (?:js-)?yaml json5
  jsonc-parser toml csv.* papaparse .*xml.* cheerio jsdom linkedom .*html.* turndown.* @mozilla/readability marked
  markdown-it gray-matter remark.* diff minimatch picomatch micromatch ignore glob fast-glob globby semver mime.* fuse\\.js
  minisearch chalk picocolors dedent slugify shell-quote shescape sqlstring pg-format .*tiktoken gpt-tokenizer jsonwebtoken
  jose winston.* pino.* debug loglevel bunyan consola log4js @opentelemetry/.* @sentry/.* dotenv lru-cache node-cache p-\\w+
  bottleneck async-mutex .*retry.* .*-proxy-agent typescript graphql graphql-tag jmespath jsonpath.* @toon-format/.*
  neverthrow @turf/.* mathjs parse5 re2 safe-regex2? diagnostics_channel dns net node-notifier nunjucks handlebars mustache
  decimal\\.js pdf-lib pdf-parse pdfjs-dist unpdf mammoth docx exceljs xlsx pptxgenjs jszip pizzip fflate pako sharp jimp pngjs
  qrcode crypto-js iconv-lite @babel/.* acorn.* postcss.* @mcp-ui/.* .*-logger natural fastest-levenshtein`,
);
/** What comes out of these is often an object of the server's own. */
export const HOLDS_OWN_OBJECTS = anyOf("tsyringe inversify typedi @nestjs/.*");

export const LOGS = anyOf(
  "log debug info warn warning error trace verbose fatal notice child sendNotification reportProgress",
);
export const TRANSFORMS =
  /^(?:parse|format|resolve|normali[sz]e|expand|decode|encode|render|stringify|escape|quote|saniti[sz]e|to[A-Z])|^(?:[A-Z]\w+Command|eq|and|or|inArray|ObjectId|doc|ref|astify)$/;

/** Methods of strings, numbers, lists, dates and responses. */
export const DATA_METHODS: ReadonlySet<string> = new Set([
  ...`at charAt charCodeAt codePointAt concat endsWith includes indexOf lastIndexOf localeCompare match matchAll
    normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr substring
    toLowerCase toUpperCase toLocaleLowerCase toLocaleUpperCase trim trimEnd trimStart`.split(/\s+/),
  ...`entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach join keys map pop push
    reduce reduceRight reverse shift some sort splice toReversed toSorted unshift values`.split(/\s+/),
  ...`toString valueOf toJSON toFixed toPrecision toLocaleString toISOString toDateString toLocaleDateString
    toLocaleTimeString getTime getFullYear getMonth getDate getDay getHours getMinutes`.split(/\s+/),
  ...`has add set next append clear test hasOwnProperty json text arrayBuffer blob isDirectory isFile abort
    addEventListener removeEventListener throwIfAborted unref`.split(/\s+/),
]);

/** Whether what comes from there is mere data, such as a setting or a parsed answer. */
export function isInert(library: string): boolean {
  return COMPUTES.test(library) || (QUIET.test(library) && !/^(?:fs|child_process|https?|globalThis)$/.test(library));
}

export function isQuiet(library: string): boolean {
  return (
    QUIET.test(library) ||
    COMPUTES.test(library) ||
    BROWSERS.test(library) ||
    DATABASES.test(library) ||
    STORES.test(library) ||
    HTTP_CLIENTS.test(library) ||
    TABLED.test(library)
  );
}

/** Whether a copy of it in a bundle is better recognised than followed. */
export function isKnownLibrary(library: string): boolean {
  return (
    !/mcp|modelcontext/.test(library) &&
    (isQuiet(library) || SERVICE_CLIENTS.test(library) || MODEL_CLIENTS.test(library))
  );
}
