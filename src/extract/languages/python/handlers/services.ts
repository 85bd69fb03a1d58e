import { scriptsIn } from "../../../effects/processes.ts";
import { clientEffect } from "../../../effects/requests.ts";
import { sketchOf, type Text } from "../../../effects/text.ts";
import { is } from "../../../engines/machine/values.ts";
import { oneOf } from "../../../text/patterns.ts";
import type { ExternalCall, Table } from "../../common/handlers/external-call.ts";
import { clientEffects, httpEffect } from "../../common/handlers/services.ts";
import { settingsIn } from "../../common/handlers/settings.ts";
import { DATA_METHODS, QUIET_LIBRARIES } from "./harmless.ts";

const HTTP_LIBRARIES = oneOf("requests\\w* httpx aiohttp urllib3 curl_cffi niquests cloudscraper http");
const SERVICES = oneOf(
  "a?(?:io)?boto(?:3|core) google\\w* azure github gitlab atlassian jira slack_sdk stripe twilio sendgrid resend docker kubernetes\\w*",
  "openai anthropic notion_client supabase telethon telegram discord tweepy praw spotipy smtplib aiosmtplib xmlrpc \\w+(?:_sdk|_client|api)",
  "yfinance splunklib MetaTrader5 nodriver zendriver ccxt akshare tushare arxiv wikipedia\\w* pyzotero ddgs duckduckgo_search yt_dlp whois dns imaplib poplib ftplib ldap3?",
  "paramiko grpc pika kafka aiokafka confluent_kafka paho nats huggingface_hub playwright patchright selenium pyppeteer crawl4ai",
  "caldav litellm ollama tavily web3 simple_salesforce jenkins hvac minio dropbox msal msgraph alibabacloud\\w* oci ib_insync",
);
const VERBS = /^(?:get|post|put|patch|delete|head)$/;
const CLIENT = /(?:Client|Api|API|Service|Server|Proxy)$/;
/** Classes of a service's library that only put a request together. */
const PREPARES_REQUEST = /^[A-Z]\w*(?:Auth|Signer|Options|Config|Headers)$/;
const ALSO_OPERATIONS = /^(?:get|update|add|remove|insert|set|search|append|keys|exists|count|clear|cancel)$/;

const CREDENTIALS = ["api_key", "token", "access_token", "client_secret", "credentials", "password"];
/** A library that is set up with such a variable talks to a service. */
const CONNECTS = /(?:KEY|TOKEN|SECRET|PASSWORD|URL|HOST|ENDPOINT)$/;
export const SETS_UP =
  /^(?:[A-Z]|_|close$|connect$|aclose$|client$|resource$|login$|Session$|from_|with_|is_|to_|as_|model_|set_(?:default|timeout)|add_(?:header|argument)|mount$)/;

export const requestCalls: Table = (call) => {
  const { name, library } = call;
  if (library === "urllib") return urllibEffects(call);
  if (name === "goto" || (library === "feedparser" && name === "parse"))
    return call.forms(call.given[0]).map((url) => httpEffect({ url }));
  const takesMethod =
    /^(?:request|stream|build_request)$/.test(name) || (name === "Request" && HTTP_LIBRARIES.test(library));
  if (!takesMethod && !VERBS.test(name)) return undefined;
  const address = call.argument(takesMethod ? 1 : 0, "url", "path");
  const urls = call.forms(address);
  const isAddress = urls.some((url) => /^(?:https?:|…?\/)/.test(sketchOf(url)));
  const isClient = /client|session|http|api/i.test(call.receiverName);
  const isOnAnswer = call.chain.slice(1).some((step) => /^(?:json|headers|cookies|params)$/.test(step.name));
  const isRequest = HTTP_LIBRARIES.test(library)
    ? !isOnAnswer && !call.chain.slice(1).some((step) => step.call && VERBS.test(step.name))
    : isClient && (isAddress || (library === "" && /^(?:post|put|patch|request)$/.test(name)));
  if (!isRequest || address === undefined) return undefined;
  const base = call.setting("base_url");
  const whole = (url: Text): Text =>
    base === undefined || /^https?:/.test(sketchOf(url)) ? url : [...call.text(base), "/", ...url];
  const fields = call.fields(call.given.filter((value) => value !== address));
  const methods = takesMethod ? call.forms(call.argument(0, "method")) : [[name]];
  return methods.flatMap((method) => urls.map((url) => httpEffect({ method, url: whole(url), fields })));
};

function urllibEffects(call: ExternalCall): ReturnType<Table> {
  const [address] = call.given;
  if (call.name !== "Request" && !/^url(?:open|retrieve)$/.test(call.name)) return undefined;
  if (is(address, "foreign") && address.name === "Request") return [];
  const body = call.argument(call.name === "urlretrieve" ? -1 : 1, "data");
  const method = call.argument(-1, "method") ?? (body ? "POST" : "GET");
  return call
    .forms(method)
    .map((verb) => httpEffect({ method: verb, url: call.text(address), fields: call.fields([body]) }));
}

export const clientCalls: Table = (call) => {
  const { name, library, chain } = call;
  const isSocket =
    /^(?:socket|ssl|websockets?)$/.test(library) || (library === "" && /sock|^ws$/i.test(call.receiverName));
  if ((isSocket && name === "send") || /^send(?:all|to|_text|_bytes|_json)$/.test(name))
    return [clientEffect(library || "socket", "", call.fields()), ...scriptsIn(call.fields())];
  if (library === "asyncio" && name === "open_connection") return [clientEffect("socket", "", call.fields())];
  const isFunction = !chain.slice(1).some((step) => step.call);
  if (/^(?:yfinance\.Ticker|telethon\.\w+Request)$/.test(`${library}.${name}`)) return clientEffects(call);
  if (name === "build" && isFunction) return undefined;
  if (PREPARES_REQUEST.test(chain[1]?.name ?? "")) return [];
  if ((call.receiverName === "" && isFunction && !SERVICES.test(library)) || SETS_UP.test(name)) return undefined;
  if (QUIET_LIBRARIES.test(library) || HTTP_LIBRARIES.test(library) || isOnAnswer(call)) return undefined;
  const isClient =
    (call.isOnClient && (library !== "" || !DATA_METHODS.test(name))) ||
    (library !== "" &&
      (SERVICES.test(library) ||
        chain.slice(1).some((step) => CLIENT.test(step.name)) ||
        call.setting(...CREDENTIALS) !== undefined ||
        settingsIn(chain.slice(1)).some((variable) => CONNECTS.test(variable))));
  return isClient ? clientEffects(call) : undefined;
};

/** Whether this is a dictionary's or a list's method, called on what a service has answered. */
export function isOnAnswer({ name, chain, receiverName, call }: ExternalCall): boolean {
  if (!DATA_METHODS.test(name)) return false;
  if (!ALSO_OPERATIONS.test(name) || /header|cookie|config|hook|param/i.test(receiverName)) return true;
  // A list's `remove` is always given what to remove.
  if (name === "remove" && call.args.length === 0) return false;
  const [last] = chain.slice(1).filter((step) => step.call && !SETS_UP.test(step.name));
  const isResource = last?.call?.args.length === 0 && last.call.named.size === 0 && last.name === receiverName;
  return last !== undefined && !isResource && !/collection|table|index|document|database/i.test(last.name);
}
