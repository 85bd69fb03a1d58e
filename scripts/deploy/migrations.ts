import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asArray, asObject, asString, tryParseJson } from "../../src/model/json.ts";
import { ROOT } from "../setup.js";
import { LEDGER, missingMigrations } from "../start/migrate.ts";
import { askWrangler, runWrangler, StepFailed } from "./wrangler.ts";

const FOLDER = join(ROOT, "migrations");

/**
 * `wrangler d1 migrations apply` posts a migration to a route that splits it at semicolons, and has cut triggers in two.
 * A file goes by the import route, which runs it whole or not at all, here with its line in wrangler's own ledger.
 */
export function applyMigrations(database: string, scratch: string): void {
  const execute = ["d1", "execute", database, "--remote"];
  const answer = askWrangler([...execute, "--json", "--command", `${LEDGER}; select name from d1_migrations`]);
  const { results } = asObject(asArray(tryParseJson(answer)).at(-1));
  if (!Array.isArray(results)) throw new StepFailed("`wrangler d1 execute` did not list the applied migrations.");
  const missing = missingMigrations(
    FOLDER,
    results.map((row) => asString(asObject(row).name) ?? ""),
  );
  if (missing.length === 0) console.log("None is missing.");
  // An empty database has no rows to make a migration slow, so it takes them all in one import.
  const imports = results.length === 0 ? [missing] : missing.map((name) => [name]);
  for (const names of imports) {
    const file = join(scratch, names.at(-1) ?? "");
    writeFileSync(file, names.map(withLedgerLine).join(""));
    runWrangler([...execute, "--yes", "--file", file]);
  }
}

function withLedgerLine(name: string): string {
  return `${readFileSync(join(FOLDER, name), "utf8")}\ninsert into d1_migrations (name) values ('${name}');\n`;
}
