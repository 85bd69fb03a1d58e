import { looksSecret } from "../../../../code/credentials.ts";
import { accessOfName } from "../../../../effects/occurrence.ts";
import { clientEffect } from "../../../../effects/requests.ts";
import { ObjectValue, Unknown } from "../../../../engines/javascript/evaluate/values.ts";
import { anyOf } from "../../../../text/patterns.ts";
import { environmentIn } from "../sources.ts";
import { fieldsOf } from "../texts.ts";
import { DATA_METHODS, isQuiet, LOGS, MODEL_CLIENTS, SERVICE_CLIENTS } from "./libraries.ts";
import type { ExternalCall, Table } from "./table.ts";

/** Calls that make or set up a client, and send nothing. */
const SETS_UP = anyOf([
  /^(?:[A-Z]|$|default$|on$|once$|off$|\w+Listeners?$|use$|close$|connect$|init|config|with[A-Z])/,
  /^(?:from[A-Z]|is[A-Z]|to[A-Z])/,
  /^(?:(?:get|create|make)\w*(?:Client|Api|API|Transport|Instance|Handler|Config\w*|Credentials?|Provider)$)/,
  /^(?:set(?:Credentials|\w*(?:Key|Token|Headers?|Config|Timeout|Url|Options?))$)/,
]);
const CREDENTIALS = ["apiKey", "accessToken", "apiToken", "token", "auth", "subscribeKey"];
const SENDS_MESSAGE = /^send(?:Mail|Email\w*)$/;

/** A service's client library is not read. Its calls are known by their names, which follow the service's API. */
export const clientCalls: Table = (call) => {
  const { run, library, name, names, args, chain } = call;
  const isSocket = library === "ws" || (call.isUnresolved && /^(?:ws|(?:web)?socket)$/i.test(names.at(-2) ?? ""));
  if (library === "net" && name === "write")
    return [{ ...clientEffect("net", name, fieldsOf(run, args)), access: undefined }];
  if (isSocket && name === "send") return [{ ...clientEffect("ws", name, fieldsOf(run, args)), access: undefined }];
  if (SETS_UP.test(name) || LOGS.test(name) || !(SENDS_MESSAGE.test(name) || isClient(call))) return undefined;
  const isOnResult =
    chain.some((link) => run.answers.has(link) && !SETS_UP.test(link.name ?? "")) || names.at(-2) === "headers";
  if (DATA_METHODS.has(name) && (isOnResult || !/^(?:search|find|create|update|add|set)$/.test(name))) return undefined;
  const [first] = args;
  const command =
    name === "send" && first instanceof Unknown && first.name?.endsWith("Command") ? first.name : undefined;
  const path = chain.slice(chain.findLastIndex((link) => link.args) + 1).flatMap((link) => link.name ?? []);
  const effect = clientEffect(library, command ?? path.slice(-2).join("."), fieldsOf(run, args));
  // Asking a model is spelled `create`, as is making a helper, and a bare `send` may carry any request.
  const isUnclear =
    chain.length < 2 ||
    (chain.length === 2 && name.startsWith("create")) ||
    MODEL_CLIENTS.test(library) ||
    (name === "send" && !command && !/mail|resend|sendgrid/.test(library));
  return [
    (effect.access === "write" && isUnclear) || (effect.access !== "read" && !effect.fromInput)
      ? { ...effect, access: undefined }
      : effect,
  ];
};

/** By its name or its package's, by being set up with a secret, or by calls shaped like `client.notes.delete()`. */
function isClient({ run, library, chain, isUnresolved }: ExternalCall): boolean {
  if (isUnresolved || isQuiet(library)) return false;
  if (SERVICE_CLIENTS.test(library) || MODEL_CLIENTS.test(library)) return true;
  const [instance, resource, operation] = chain.slice(-3);
  if (chain.some(({ name = "" }) => /(?:Client|Api|API|SDK)$/.test(name))) return true;
  if (instance?.args && !resource?.args && resource?.name?.endsWith("s") && accessOfName(operation?.name ?? ""))
    return true;
  const settings = chain.flatMap(({ args = [] }) => args);
  if (settings.some((each) => each instanceof ObjectValue && CREDENTIALS.some((key) => each.slots?.has(key))))
    return true;
  return environmentIn(run, settings, 60).some(({ name = "" }) => looksSecret(name));
}
