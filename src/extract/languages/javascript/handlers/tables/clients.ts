import { looksSecret } from "../../../../code/credentials.ts";
import { accessOfName } from "../../../../effects/occurrence.ts";
import { scriptsIn } from "../../../../effects/processes.ts";
import { clientEffect, MODEL_CLIENTS } from "../../../../effects/requests.ts";
import { sketchOf, type Text } from "../../../../effects/text.ts";
import { ObjectValue, presentOptions, Unknown, type Value } from "../../../../engines/javascript/evaluate/values.ts";
import { skipBrackets } from "../../../../engines/javascript/syntax/skip-brackets.ts";
import type { Site } from "../../../../engines/javascript/syntax/source.ts";
import { anyOf } from "../../../../text/patterns.ts";
import { environmentIn } from "../sources.ts";
import { fieldsOf, textsOf } from "../texts.ts";
import { DATA_METHODS, isQuiet, LOGS, SERVICE_CLIENTS } from "./libraries.ts";
import { type ExternalCall, optionOf, type Table } from "./table.ts";

/** Calls that make or set up a client, and send nothing. */
const SETS_UP = anyOf([
  /^(?:[A-Z]|$|default$|on$|once$|off$|\w+Listeners?$|use$|close$|connect$|init|config|with[A-Z])/,
  /^(?:from[A-Z]|is[A-Z]|to[A-Z])/,
  /^(?:(?:get|create|make)\w*(?:Client|Api|API|Transport|Instance|Handler|Config\w*|Credentials?|Provider)$)/,
  /^(?:set(?:Credentials|\w*(?:Key|Token|Headers?|Config|Timeout|Url|Options?))$)/,
]);
/** What a client is made with: who is asking, and where. */
const CONNECTS =
  /credential|^auth|(?:key|token|secret)$|password|^(?:host|endpoint|(?:base|api|server|instance|login)?_?url)$/i;
const HELD_IN_MEMORY = /^(?:cache|headers|searchParams)$/;
const SOCKETS = /^(?:ws|WebSocket|net|tls|socket\.io.*)$/;
const IS_AWAITED = /(?:\b(?:await|return|yield)|=>)[^;{}]*$/;
const GOES_ON_BUILDING = /^\s*\.(?!then|catch|finally|promise|do\b|exec|send|toPromise|withData)\w+\(/;
const SENDS_MESSAGE = /^send(?:Mail|Email\w*)$/;

/** A service's client library is not read. Its calls are known by their names, which follow the service's API. */
export const clientCalls: Table = (call) => {
  const { run, library, name, names, args, chain } = call;
  const isSocket = SOCKETS.test(library) || (call.isUnresolved && /^(?:ws|(?:web)?socket)$/i.test(names.at(-2) ?? ""));
  if (isSocket && /^(?:send|write|emit)$/.test(name)) {
    const fields = fieldsOf(run, args);
    return [{ ...clientEffect(library || "ws", name, fields), access: undefined }, ...scriptsIn(fields)];
  }
  if (SETS_UP.test(name) || LOGS.test(name) || !(SENDS_MESSAGE.test(name) || isClient(call))) return undefined;
  if (HELD_IN_MEMORY.test(names.at(-2) ?? "")) return undefined;
  const isOnResult = chain.some((link) => run.answers.has(link) && !SETS_UP.test(link.name ?? ""));
  if (
    DATA_METHODS.has(name) &&
    (isOnResult || !(/^(?:search|find|create|update|add|set)$/.test(name) || isAwaited(call.site)))
  )
    return undefined;
  const [first] = args;
  const command =
    name === "send" && first instanceof Unknown && first.name?.endsWith("Command") ? first.name : undefined;
  const path = chain.slice(chain.findLastIndex((link) => link.args) + 1).flatMap((link) => link.name ?? []);
  const defaults = library === "nodemailer" ? (chain.find((link) => link.args)?.args?.slice(1) ?? []) : [];
  const named =
    /^(?:call|apiCall|invoke|request|execute)$/.test(name) && typeof first === "string" && /^[\w.]{1,60}$/.test(first)
      ? first
      : undefined;
  const effect = clientEffect(
    library,
    command ?? named ?? path.slice(-2).join("."),
    fieldsOf(run, [...args, ...pickedBy(call), ...defaults]),
    addressOf(call),
  );
  // Making a helper is spelled `create`, and a bare `send` may carry any request.
  const isUnclear =
    chain.length < 2 ||
    (chain.length === 2 && name.startsWith("create")) ||
    (name === "send" && !command && !/mail|resend|sendgrid|discord|kafka/.test(library)) ||
    onlyBuilds(call);
  return [
    (effect.access === "write" && isUnclear) || (effect.access === "delete" && !effect.fromInput)
      ? { ...effect, access: undefined }
      : effect,
  ];
};

function isAwaited({ source, at }: Site): boolean {
  return /\bawait [\w$#.?!]+$/.test(source.text.slice(Math.max(at - 100, 0), at));
}

function addressOf(call: ExternalCall): Text {
  const settings = call.chain.find(({ args }) => args)?.args ?? [];
  const address = optionOf(call, settings, "baseUrl", "baseURL", "host", "endpoint");
  return textsOf(call.run, address).find((text) => /\w\.[a-z]/.test(sketchOf(text))) ?? [];
}

/** In `bucket.file(name).delete()` the object was picked earlier. One that the handler has just made is its own to delete. */
function pickedBy({ name, chain }: ExternalCall): Value[] {
  const links = /^(?:delete|del|remove|drop|update|edit|patch|put)$/.test(name) ? chain.filter(({ args }) => args) : [];
  const isOwn = links.slice(1).some((link) => /^(?:create|start|open|upload)/.test(link.name ?? ""));
  return isOwn ? [] : links.slice(1).flatMap(({ args = [] }) => args);
}

/** `query.setLimit(n)` prepares a request: nothing waits for its answer, or more is added to it. */
function onlyBuilds({ name, site: { source, at } }: ExternalCall): boolean {
  if (!/^(?:set|add|append)/.test(name)) return false;
  const end = source.text[at] === "(" ? skipBrackets(source.text, at) : -1;
  return (
    !IS_AWAITED.test(source.text.slice(Math.max(at - 200, 0), at)) ||
    (end > 0 && GOES_ON_BUILDING.test(source.text.slice(end, end + 80)))
  );
}

/** By its name or its package's, by being set up with a secret or an address, or by calls shaped like `client.notes.delete()`. */
function isClient({ run, library, chain, isUnresolved, site }: ExternalCall): boolean {
  if (isUnresolved || isQuiet(library)) return false;
  if (SERVICE_CLIENTS.test(library) || MODEL_CLIENTS.test(library)) return true;
  const [instance, resource, operation] = chain.slice(-3);
  if (chain.some(({ name = "" }) => /(?:Client|Api|API|SDK)$/.test(name))) return true;
  const isResource =
    resource?.name?.endsWith("s") || (isAwaited(site) && !/File|Buffer|destroy/.test(operation?.name ?? ""));
  if (instance?.args && !resource?.args && isResource && accessOfName(operation?.name ?? "")) return true;
  const settings = chain.find(({ args }) => args)?.args ?? [];
  if (settings.flatMap(presentOptions).some(saysHowToConnect)) return true;
  return environmentIn(
    run,
    chain.flatMap(({ args = [] }) => args),
    60,
  ).some(({ name = "" }) => looksSecret(name));
}

function saysHowToConnect(setting: Value): boolean {
  if (setting instanceof Unknown) return !setting.traced && CONNECTS.test(setting.name ?? "");
  return setting instanceof ObjectValue && [...(setting.slots?.keys() ?? [])].some((key) => CONNECTS.test(key));
}
