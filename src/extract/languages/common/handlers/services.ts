import { isHousekeeping } from "../../../effects/files.ts";
import { accessOfName, effectOf, type Unplaced } from "../../../effects/occurrence.ts";
import { IN_MEMORY, looksLikeQuery, queryEffect, readOnlyEffect, storeEffect } from "../../../effects/queries.ts";
import { clientEffect, type Request, requestEffect } from "../../../effects/requests.ts";
import { hasInput, namesIn, sketchOf, splitText } from "../../../effects/text.ts";
import { is, isScalar, optionsOf, type Value } from "../../../engines/machine/values.ts";
import type { ExternalCall } from "./external-call.ts";

const CONNECTION = /(?:^|_)(?:db|database|pool|conn|connection|cur|cursor|tx)$|(?:Db|DB|Pool|Conn)$/;
/** To set or make one of these only prepares a call. */
const PREPARES =
  /connection|context|viewport|timeout|cookie|listener|handler|consume(?!r)|middleware|interceptor|presigned|client$|transport|scanner/i;
const FILTERS = /^(?:n?eq|[gl]te?|in_|match|where)$/;
const OPENED_READ_ONLY = /mode=ro\b|read_?only=(?:true|on|1)|query_only/i;

/** A statement that is sent to a database. Where the library does not say so, the text or the receiver's name must. */
export function statementEffects(
  call: ExternalCall,
  statement: Value | undefined,
  isDatabase: boolean,
): (Unplaced | undefined)[] | undefined {
  const forms = call.forms(statement);
  const isNamedSo = CONNECTION.test(call.receiverName);
  if (statement === undefined || !(isDatabase || isNamedSo || forms.some(looksLikeQuery))) return undefined;
  const bound = call.fields(call.given.filter((value) => value !== statement)).map(({ text }) => text);
  const isInMemory = call.chain.some((step) => step.call?.args.includes(IN_MEMORY));
  const effects = forms
    .map((text) => queryEffect(text, bound))
    .map((effect) => (effect && isInMemory && !effect.controlled ? { ...effect, internal: true } : effect));
  return isOpenedReadOnly(call) ? [...effects, readOnlyEffect()] : effects;
}

/** A request. Deleting a part that the code itself picks, of what the caller names, only changes what the caller names. */
export function httpEffect(request: Request): Unplaced {
  const effect = requestEffect(request);
  const [path = []] = splitText(request.url, /\?/);
  // To purge a cache after a change loses nothing.
  if (effect.access === "delete" && /cache\/?$/i.test(sketchOf(path))) return { ...effect, internal: true };
  const last = path.findLast((part) => typeof part !== "string");
  const isBelow = last?.inputs === undefined || /…(?:\/+[^/…]+){2,}\/?$/.test(sketchOf(path));
  const isOfPart = request.method && sketchOf(request.method).toUpperCase() === "DELETE" && hasInput(path) && isBelow;
  return isOfPart ? { ...effect, access: "write" } : effect;
}

/** A service's client library is not read. Its calls are known by their names, which follow the service's API. */
export function clientEffects(call: ExternalCall): Unplaced[] {
  const { library, chain } = call;
  // A filter that follows `delete()` says what is deleted.
  const filtered = FILTERS.test(call.name) ? chain.findIndex((step) => step.call && accessOfName(step.name)) : 0;
  const names = [...new Set(chain.slice(Math.max(filtered, 0)).map(({ name }) => name))].filter((name) =>
    /^\w+$/.test(name),
  );
  // What is looked up by the caller's word and then deleted is what the caller names.
  const lookUps = accessOfName(call.name) === "delete" ? call.reaching().map((text) => ({ text })) : [];
  const effect = clientEffect(library, names.slice(0, 2).reverse().join("."), [...call.fields(), ...lookUps]);
  // Signing in and looking up settings take many calls, which are one fact: the library is used.
  if (!effect.fromInput && effect.access !== "delete" && !effect.recipients) return [clientEffect(library, "", [])];
  // To remove a genre from a film that was looked up only changes the film.
  const isOfFound = chain
    .slice(1)
    .some((step) => step.call && call.input.isIn(...step.call.args, ...step.call.named.values()));
  if (effect.access === "delete" && isOfFound && /^[rR]emove_?[A-Za-z]{3}/.test(call.name))
    return [{ ...effect, access: "write" }];
  // A browser's `send` carries any request.
  const isUnclear = PREPARES.test(call.name) || (call.name === "send" && /driver|playwright|pyppeteer/.test(library));
  return [effect.access === "write" && isUnclear ? { ...effect, access: undefined } : effect];
}

/** An operation of a store that has no query text. One whose name has no known verb is still an effect. */
export function operationEffects(call: ExternalCall, collection?: string): Unplaced[] {
  const key = call.given
    .slice(0, 2)
    .map((value) => namesIn(call.text(value)))
    .find((name) => /:/.test(name) && isHousekeeping(name));
  const given = call.reaching();
  return [
    storeEffect(call.name, given, key ?? collection) ?? effectOf("database", given, { target: call.name.slice(0, 40) }),
  ];
}

function isOpenedReadOnly(call: ExternalCall): boolean {
  const addresses = call.chain.flatMap((step) => step.call?.args.slice(0, 2) ?? []);
  const isRead = (value: Value | undefined): boolean => is(value, "foreign") && /^READ(?:_ACCESS)?$/.test(value.name);
  const own = call.argument(-1, "settings");
  const settings = optionsOf(
    call.setting("read_only", "readonly") ?? (is(own, "struct") ? own.slots.get("readonly") : undefined),
  );
  return (
    [...call.given, call.setting("default_access_mode")].some(isRead) ||
    (settings.length > 0 && settings.every((each) => each === true || /^[12]$/.test(String(isScalar(each) && each)))) ||
    addresses.some((address) => OPENED_READ_ONLY.test(sketchOf(call.text(address))))
  );
}
