import type { Effect } from "../../model/effect.ts";
import { wordSet } from "../category/vocabulary/word-set.ts";
import { wordsOfName } from "../category/words.ts";

/** A client library spells any POST so, and every step by which a request is put together. */
const UNCLEAR_VERBS = wordSet("create add set append");
/** What stays there once it is made, for others to see or to pay for. */
const LASTING =
  wordSet(`account alert appointment attachment booking branch bucket calendar campaign card channel charge cluster
  comment commit contact container customer dashboard database deployment doc document domain draft entry event file folder fork
  gist group hook instance invitation invite invoice issue item key label lead member message milestone note object order
  page password payment permission playlist pod policy post project pull reaction record ref refund release reminder reply repo
  repository review role row rule secret sheet spreadsheet subscription tag team ticket topic track tweet user value volume webhook`);
const CONTENT = wordSet("title body text content message comment note description subject summary value");

/**
 * Whether a call of a service's library may only ask for something: `jobs.create(query)`, `content.create({ url })`.
 * It does more if it makes a lasting thing, or hands over what the caller has written.
 */
export function mayOnlyAsk({ kind, target = "", parameters = [] }: Effect): boolean {
  const operation = target.split(" ").at(-1) ?? "";
  const [verb = ""] = wordsOfName(operation.split(".").at(-1) ?? "");
  if (kind !== "network" || !UNCLEAR_VERBS.has(verb)) return false;
  const isLasting = (word: string): boolean =>
    LASTING.has(word) || LASTING.has(word.replace(/ies$/, "y").replace(/(?<=ch)es$|s$/, ""));
  return !wordsOfName(operation).some(isLasting) && !parameters.flatMap(wordsOfName).some((word) => CONTENT.has(word));
}
