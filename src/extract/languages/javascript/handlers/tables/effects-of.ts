import { effectOf } from "../../../../effects/occurrence.ts";
import { clientCalls } from "./clients.ts";
import { codeCalls } from "./code.ts";
import { databaseCalls } from "./databases.ts";
import { fileCalls } from "./files.ts";
import { processCalls } from "./processes.ts";
import { requestCalls } from "./requests.ts";
import type { Table } from "./table.ts";

const secretCalls: Table = ({ library, name }) =>
  /^(?:keytar|@napi-rs\/keyring)$/.test(library) && /^(?:get|find)/.test(name)
    ? [effectOf("secret-read", [], { target: "the keychain" })]
    : undefined;

/** The first that knows a call decides. */
const TABLES: readonly Table[] = [
  processCalls,
  codeCalls,
  fileCalls,
  requestCalls,
  databaseCalls,
  secretCalls,
  clientCalls,
];

export const effectsOf: Table = (call) => {
  for (const table of TABLES) {
    const effects = table(call);
    if (effects) return effects;
  }
  return undefined;
};
