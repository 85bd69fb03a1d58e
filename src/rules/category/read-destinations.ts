import type { ParsedTool } from "./parse-tool.ts";
import { type Reading, verbOf } from "./reading.ts";
import { CHAIN_WORDS, COINS, SIGN_IN_WORDS, VALUABLES } from "./vocabulary/nouns.ts";
import { AMOUNTS, PAYEES } from "./vocabulary/parameters.ts";
import { MOVING_VERBS, PRODUCING_VERBS } from "./vocabulary/verbs.ts";
import { firstIn } from "./vocabulary/word-set.ts";
import { singular, wordsOfName } from "./words.ts";

const OUTPUT_PATH =
  /^(?:out(?:put)?|save|dest(?:ination)?|download|local)_?(?:path|file(?:name)?|dir(?:ectory)?|folder)$/i;
const INTO_FILE =
  /\b(?:save|(?:to|into) (?:\w+ ){0,4}(?:folder|directory|disk|path)|to (?:an? )?(?:local |image )?file)\b/;
const OPENING_WORDS = 24;
const ANY_PATH = /^(?:file_?)?path$/i;

/** A verb of moving, with an amount and somewhere for it to go: `send(to, amount)`. */
export function readPayment({ tool, name, description }: ParsedTool): Reading | undefined {
  const verb = verbOf(name ?? description.lead);
  if (!MOVING_VERBS.has(verb) || name?.category === "Read" || description.lead?.category === "Read") return undefined;
  const words = tool.parameters.flatMap((parameter) => wordsOfName(parameter.name)).map(singular);
  const amount = firstIn(words, AMOUNTS);
  if (!amount || (verb === "send" && !firstIn(words, PAYEES))) return undefined;
  return { category: "Financial", firm: true, words: [verb, amount], object: [] };
}

/** `transfer` moves no money in a tool that is described, and never speaks of any. */
export function isMoneyInNameOnly(reading: Reading, parsed: ParsedTool): boolean {
  if (reading.category === "Financial" && isSignInToken(reading, parsed)) return true;
  const { tool, nameWords, description } = parsed;
  const isTransfer = reading.words[1] === "transfer" && verbOf(reading) !== "approve" && tool.parameters.length > 0;
  if (reading.category !== "Financial" || (reading.firm && !isTransfer) || !description.lead) return false;
  const parameters = tool.parameters.flatMap(({ name }) => wordsOfName(name)).filter((word) => word !== "position");
  return !firstIn([...nameWords, ...parameters, ...description.words, ...reading.object].map(singular), VALUABLES);
}

/** A token that is minted or exchanged is as often a credential as a coin. */
function isSignInToken(reading: Reading, { tool, nameWords, description }: ParsedTool): boolean {
  if (!["mint", "exchange"].includes(verbOf(reading))) return false;
  const inputs = tool.parameters.flatMap(({ name }) => wordsOfName(name));
  const words = [...nameWords, ...inputs, ...description.words].map(singular);
  const isValue = [AMOUNTS, COINS, CHAIN_WORDS].some((set) => firstIn(words, set));
  return !isValue && words.includes("token") && firstIn(words, SIGN_IN_WORDS) !== undefined;
}

/** `export_mesh(output_path)` writes a file, though `export_contacts()` only returns text. */
export function readOutputPath({ tool, name, description }: ParsedTool): Reading | undefined {
  const verb = verbOf(name);
  if (!PRODUCING_VERBS.has(verb)) return undefined;
  const writes = tool.parameters.some(
    (each) => OUTPUT_PATH.test(each.name) || (verb === "export" && ANY_PATH.test(each.name)),
  );
  return writes || INTO_FILE.test(description.words.slice(0, OPENING_WORDS).join(" "))
    ? { category: "Write", firm: true, words: [verb], object: [] }
    : undefined;
}
