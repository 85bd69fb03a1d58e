import type { Access } from "../../model/effect.ts";
import { anyOf } from "../text/patterns.ts";
import { isHousekeeping } from "./files.ts";
import { accessOfName, effectOf, type Unplaced } from "./occurrence.ts";
import { HOLE, hasFreeInput, hasInput, sketchOf, splitText, type Text, wordsIn } from "./text.ts";

/** What is sent besides the address: each string of the body, the query or the headers, under its nearest key. */
export interface Field {
  key?: string;
  text: Text;
}

export interface Request {
  /** Absent for a GET. */
  method?: Text;
  url: Text;
  fields?: readonly Field[];
}

export const HTTP_METHODS: ReadonlyMap<string, Access | undefined> = new Map([
  ["GET", "read"],
  ["HEAD", "read"],
  ["OPTIONS", "read"],
  ["POST", undefined],
  ["PUT", "write"],
  ["PATCH", "write"],
  ["DELETE", "delete"],
]);

const HOST = /^(?:https?|wss?):\/\/(?:[^/@\s]{0,200}@)?([\w.…-]{1,253})/i;
const RECIPIENT_KEY = /^(?:to|b?cc|recipients?|(?:to|b?cc|forward|copy)_?(?:to|address(?:es)?|recipients|emails?))$/i;
const RECIPIENT_IN_TEXT = /(?:^|[\r\n&?"])(?:to|b?cc)"?[:=] ?"?([^\r\n&"]{1,300})/gi;
const ADDRESS = /[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,6}|^\+\d{8,15}$/g;
const MUTATION = /^\s*mutation\b[^{]{0,1000}\{\s*(?:\w{1,80}\s*:\s*)?(\w{1,80})/;
/** GraphQL spells these as mutations, though they only ask for a way in. */
const SIGNS_IN = /^(?:log[iI]n|signIn|authenticate|refreshToken)|^(?:get|generate)\w*(?:Url|URL)$/;
const ATTACHMENTS = anyOf([
  /^(?:label|tag|reviewer|assignee|reaction|star|watcher|follower|like|vote|pin|lock|favou?rite)s?$/,
  /^(?:property|emoji|avatar|starred|following|resolve|approve|watch|follow|mute)$/,
]);
/** Changes whose verb alone would mislead. */
const WRITES = /^(?:unlink \w|remove .+ from |post (?:message|ephemeral|comment))/;
/** Asking a model is spelled `create`, and changes nothing. */
export const MODEL_CLIENTS =
  /openai|anthropic|genai|generative|ollama|cohere|mistral|groq(?!-js)|litellm|voyage|elevenlabs|replicate|^@?ai(?:-sdk|$)/;
/** To create or add one of these is to ask a question, or to prepare one. */
const ASKS = anyOf([
  /\b(?:access reviews?|read stream|signed url|quer(?:y|ies))\b/,
  /\b(?:param|parameter|header|filter|option|token|search|completion|embedding|cursor|reader|iterator|builder)s?\b/,
  /\b(?:session|sandbox|report|export|preview|estimate)s?\b/,
]);
const MOST_RECIPIENTS = 5;

/** An HTTP request. */
export function requestEffect({ method = ["GET"], url, fields = [] }: Request): Unplaced {
  const written = sketchOf(method).toUpperCase();
  const verb = HTTP_METHODS.has(written) ? written : undefined;
  const address = sketchOf(url);
  const host = hostOf(address);
  const route = address.replace(HOST, "").split(/[?#]/, 1)[0] ?? "";
  return effectOf("network", [method, url, ...fields.map(({ text }) => text)], {
    target: [verb ?? [], host ?? []].flat().join(" "),
    host,
    controlled: hasFreeInput(method) || isHostChosen(url),
    access:
      verb === "POST"
        ? accessOfPost(route, fields)
        : softened(
            HTTP_METHODS.get(written),
            route.split("/").findLast((segment) => /[a-z]/i.test(segment)),
          ),
    internal:
      (verb === "POST" || verb === "DELETE") &&
      isHousekeeping(route.split("/").slice(-2).join(" ")) &&
      (verb === "POST" ? !route.includes(HOLE) : !hasInput(url)),
    recipients: recipientsIn([...fields, { text: url }]),
  });
}

/**
 * A call of a service through its client library, which is known only by its name: `octokit`, `repos.delete`.
 * `address` is where it was told to connect.
 */
export function clientEffect(
  library: string,
  operation: string,
  fields: readonly Field[],
  address: Text = [],
): Unplaced {
  const texts = fields.map(({ text }) => text);
  const name = operation.split(".").at(-1) ?? "";
  const access =
    accessOfMutation(fields) ??
    (WRITES.test(wordsIn(name).join(" ")) ? "write" : softened(accessOfName(name), operation));
  const onlyAsks = MODEL_CLIENTS.test(library) || ASKS.test(wordsIn(operation).join(" "));
  return effectOf("network", texts, {
    target: [library, operation]
      .map((each) => each.replace(/[^\w@/.:-]/g, ""))
      .join(" ")
      .trim()
      .slice(0, 80),
    host: hostOf(sketchOf(address).replace(/^(?![\w…]*:\/\/)(?=.*\w\.[a-z])/, "https://")),
    access: access === "write" && (onlyAsks || !texts.some(hasInput)) ? undefined : access,
    recipients: recipientsIn(fields),
  });
}

/** Taking a label or a reviewer off something is spelled as a deletion, and loses nothing. A PUT may only validate, and a DELETE end a search. */
function softened(access: Access | undefined, name = ""): Access | undefined {
  const last = wordsIn(name).at(-1) ?? "";
  if (access === "write" && /^(?:validate|preview|search|query|check)$/.test(last)) return undefined;
  if (access === "delete" && /^(?:scroll|pit|cursor)$/.test(last)) return undefined;
  return access === "delete" && ATTACHMENTS.test(last) ? "write" : access;
}

/** Only the fixed end of a host is given: `….example.com`. Credentials in the address are never kept. */
function hostOf(address: string): string | undefined {
  const host = HOST.exec(address)?.[1]?.toLowerCase().replace(/…$/, "");
  const fixed = host?.slice(Math.max(host.lastIndexOf(HOLE), 0));
  return fixed && /[a-z\d]/.test(fixed) ? fixed : undefined;
}

function isHostChosen(url: Text): boolean {
  const pieces = splitText(url, /[/?#]/);
  const [first = [], second = []] = pieces;
  const authority = sketchOf(first).endsWith(":") ? second : first;
  return !sketchOf(url).startsWith("/") && hasFreeInput(authority.slice(0, 1)) && !hostOf(sketchOf(url));
}

/** A POST may only search. It is taken to change something if it is a GraphQL mutation, or its route ends in a verb that does. */
function accessOfPost(route: string, fields: readonly Field[]): Access | undefined {
  const mutation = accessOfMutation(fields);
  if (mutation) return mutation;
  const last = route.split(/[/.:]/).findLast((segment) => /^[a-z]/i.test(segment) && segment !== "json") ?? "";
  // Before another word, these are as likely to be a prefix, as in a table called `rm_story`.
  const access = /^(?:rm|del)[_-]/.test(last) ? undefined : accessOfName(last);
  const onlyAsks = access === "write" && ASKS.test(wordsIn(route.split("/").slice(-2).join(" ")).join(" "));
  return access === "read" || onlyAsks || /^(?:commit|merge|patch|push|set|drop)$/.test(wordsIn(last)[0] ?? "")
    ? undefined
    : access;
}

function accessOfMutation(fields: readonly Field[]): Access | undefined {
  const mutation = holding(fields, /mutation/)
    .map(({ text }) => MUTATION.exec(sketchOf(text))?.[1])
    .find(Boolean);
  if (mutation === undefined || SIGNS_IN.test(mutation)) return undefined;
  return /^delete|Delete$/.test(mutation) ? "delete" : "write";
}

/** Most fields hold nothing of the kind, and need not be spelt out. */
function holding(fields: readonly Field[], sign: RegExp): Field[] {
  return fields.filter(({ text }) => text.some((part) => typeof part === "string" && sign.test(part)));
}

function recipientsIn(fields: readonly Field[]): string[] {
  const lists = holding(fields, /[@+]|%40/).flatMap(({ key = "", text }) => {
    const sketch = sketchOf(text);
    return RECIPIENT_KEY.test(key) ? [sketch] : Array.from(sketch.matchAll(RECIPIENT_IN_TEXT), ([, list = ""]) => list);
  });
  const addresses = lists.flatMap((list) => list.replaceAll("%40", "@").toLowerCase().match(ADDRESS) ?? []);
  return [...new Set(addresses)].sort().slice(0, MOST_RECIPIENTS);
}

/** Whether the strings below this key of a message are its recipients, whatever keys stand between. */
export function namesRecipients(key: string): boolean {
  return RECIPIENT_KEY.test(key);
}
