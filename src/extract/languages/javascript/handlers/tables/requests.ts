import type { Unplaced } from "../../../../effects/occurrence.ts";
import { HTTP_METHODS, requestEffect } from "../../../../effects/requests.ts";
import { sketchOf, type Text } from "../../../../effects/text.ts";
import {
  Joined,
  ObjectValue,
  oneOf,
  optionsOf,
  presentOptions,
  Unknown,
  type Value,
} from "../../../../engines/javascript/evaluate/values.ts";
import { pathOf } from "../input.ts";
import { noteWholeEnvironmentIn } from "../secrets.ts";
import { fieldsOf, textsOf } from "../texts.ts";
import { BROWSERS, HTTP_CLIENTS, isQuiet } from "./libraries.ts";
import { type ExternalCall, isOptions, optionOf, type Table } from "./table.ts";

const SENDS = /^(?:|default|fetch|\$fetch|ofetch|request|stream|axios|got|ky)$/;
const MAKES_INSTANCE = /^(?:create|extend|createClient)$/;
const BASE_KEYS = ["baseURL", "baseUrl", "prefixUrl"];
const ADDRESS = /^(?:https?:\/\/|…?\/)/;
/** Octokit takes the method and the route in one string. */
const ROUTE = /^(GET|POST|PUT|PATCH|DELETE) (\/.*)/;
const CLIENT_NAME = /(?:api|client|http|axios|instance|request|rest)\d*$/i;
const MOST_ADDRESSES = 4;

export const requestCalls: Table = (call) => {
  const { run, library, name, args, chain, isUnresolved } = call;
  const [first] = args;
  const verb = name === "del" ? "DELETE" : name.toUpperCase();
  const method = HTTP_METHODS.has(verb) ? verb : undefined;
  if (args.length === 0) return undefined;
  const [, routed, route] = (name === "request" && typeof first === "string" && ROUTE.exec(first)) || [];
  if (routed) return sent(call, routed, route?.replace(/\{[^}]*\}/g, "…"), args.slice(1));
  if (/^https?$/.test(library) && /^(?:request|get)$/.test(name)) return nodeRequest(call, args, []);
  if (/^https?$/.test(library) && /^(?:write|end)$/.test(name)) {
    const opened = chain.find((link) => link.name === "request" && link.args);
    return opened?.args && nodeRequest(call, opened.args, [first]);
  }
  if (/^(?:ws|WebSocket|EventSource|eventsource)$/.test(library) && !chain.some((link) => link.args))
    return sent(call, "GET", first, []);
  if (library === "dns" && /^(?:lookup|resolve)/.test(name))
    return sent(call, "GET", new Joined(["https://", first]), []);
  const navigates =
    name === "goto" ? BROWSERS.test(library) || isUnresolved : name === "get" && library === "selenium-webdriver";
  if (navigates) return sent(call, "GET", first, []);
  const isFetch =
    /^(?:fetch|globalThis|global|window)$/.test(library) && name === "fetch" && chain.every((link) => !link.args);
  const isClient =
    HTTP_CLIENTS.test(library) &&
    !chain.some((link) => link.args && !MAKES_INSTANCE.test(link.name ?? "") && link.name);
  if (isFetch || (isClient && (method || SENDS.test(name)))) return clientRequest(call, method);
  // Another object is an HTTP client if it is named and called like one. A cache, too, is asked to delete an address.
  const isNamedSo = (isUnresolved || !isQuiet(library)) && CLIENT_NAME.test(call.names.at(-2) ?? "");
  const isCalledSo =
    isNamedSo && (method || name === "fetch") && textsOf(run, first).some((text) => ADDRESS.test(sketchOf(text)));
  return isCalledSo ? clientRequest(call, method) : undefined;
};

/** `fetch(url, options)`, `axios(options)` or `client.post(url, body, options)`. */
function clientRequest(call: ExternalCall, verb: string | undefined): Unplaced[] {
  const { chain } = call;
  const [given] = call.args;
  const args =
    given instanceof Unknown && given.name === "Request" && given.args
      ? [...given.args, ...call.args.slice(1)]
      : call.args;
  const instances = chain.flatMap((link) => link.args ?? []);
  const [first] = args;
  const url = isOptions(first) ? optionOf(call, [first], "url", "uri") : first;
  const base = optionOf(call, [...instances, ...args], ...BASE_KEYS) ?? call.run.evaluation.baseUrls.get(call.library);
  intercept(call, isOptions(first) ? first : args[1]);
  const isAbsolute = base === undefined || textsOf(call.run, url).every((text) => /^https?:/.test(sketchOf(text)));
  const method =
    verb ??
    optionOf(call, args, "method") ??
    (args.slice(1).some((argument) => argument instanceof Unknown) ? new Unknown() : "GET");
  return sent(call, method, isAbsolute ? url : new Joined([base, "/", url]), isOptions(first) ? args : args.slice(1));
}

/** What the program has set to see each request before it is sent. One that sends a request itself is not run for that. */
function intercept({ run: { evaluation }, library, site }: ExternalCall, data: Value): void {
  const waiting = evaluation.listeners
    .get(`${library} request`)
    ?.filter((each) => !evaluation.stack.some(({ callee }) => callee === each));
  for (const interceptor of waiting ?? []) {
    const request = Object.assign(evaluation.objectValue({ data }), { prototype: new Unknown("JSON") });
    evaluation.maybe(() => evaluation.callClosure(interceptor, { self: undefined, args: [request], site }));
  }
}

function nodeRequest(call: ExternalCall, args: Value[], body: Value[]): Unplaced[] {
  const [first] = args;
  const host = optionOf(call, args, "hostname", "host");
  const parsed = presentOptions(host)
    .map((option) => (option instanceof Unknown && option.parent instanceof Joined ? option.parent : undefined))
    .find(Boolean);
  const url = isOptions(first)
    ? (parsed ?? new Joined(["https://", host ?? new Unknown(), "/", optionOf(call, args, "path")]))
    : first;
  return sent(call, optionOf(call, args, "method") ?? "GET", url, [...args.filter(isOptions), ...body]);
}

function sent(call: ExternalCall, method: Value, url: Value, rest: Value[]): Unplaced[] {
  const { run, site } = call;
  const fields = fieldsOf(run, [...rest, url]);
  noteWholeEnvironmentIn(run, rest, site);
  const urls = textsOf(run, url).slice(0, MOST_ADDRESSES);
  return methodsOf(call, method).flatMap((text) =>
    urls.map((address) => requestEffect({ method: text, url: address, fields })),
  );
}

/** A method that the caller chooses from a list is each of that list. */
function methodsOf({ run }: ExternalCall, method: Value): Text[] {
  const expanded = optionsOf(method).flatMap((option): Value[] => {
    const chosen = option instanceof Unknown && option.args && option.parent ? option.parent : option;
    return (
      (chosen instanceof Unknown && run.inputs.declared.get(pathOf(chosen) ?? "")?.enum) || [
        option instanceof ObjectValue ? new Unknown() : option,
      ]
    );
  });
  return expanded.slice(0, 8).flatMap((option) => (option === undefined ? [] : textsOf(run, oneOf([option]))));
}
