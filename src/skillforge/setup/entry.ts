import type { Client } from "../../clients/client.ts";
import type { Machine } from "../../clients/machine.ts";
import type { JsonObject } from "../../model/json.ts";
import { Refusal } from "../refusal.ts";
import type { Setup } from "../store/records.ts";
import { inClientSyntax, inShellSyntax, referencesIn, referenceTo } from "./references.ts";

/** The entry that starts `launch` with these settings, in the client's own spelling. */
export function programEntry(client: Client, launch: string[], setup: Setup, machine: Machine): JsonObject {
  if (Object.keys(setup.headers).length > 0) throw cannot("Only an endpoint takes --header.");
  if (client.id === "codex") return codexProgram(launch, setup, machine);
  const [command = "", ...args] = [...launch, ...setup.args.map((word) => spelled(client, word))];
  const server = { command, args, env: spelledTable(client, setup.env) };
  return withoutBlanks(client.newEntry?.(server) ?? server);
}

export function endpointEntry(client: Client, url: string, { args, env, headers }: Setup): JsonObject {
  if (args.length + Object.keys(env).length > 0)
    throw cannot("An endpoint takes --header, and no argument or variable.");
  const isSse = /\/sse\/?$/.test(url);
  if (client.id === "claude-desktop" || (isSse && ["codex", "prx"].includes(client.id)))
    throw cannot(`${client.name} cannot reach this kind of endpoint from its config.`);
  if (client.id === "codex") return withoutBlanks({ url, ...codexHeaders(headers) });
  const entry = (isSse && client.id === "gemini" ? undefined : client.newEntry?.({ url })) ?? { url };
  const transports = Object.entries(entry).filter(([key, value]) => key !== "url" && /http$/i.test(`${value}`));
  const sse = Object.fromEntries(isSse ? transports.map(([key]) => [key, "sse"]) : []);
  return withoutBlanks({ ...entry, ...sse, headers: spelledTable(client, headers) });
}

/** Codex fills in nothing. It passes on the variables named in `env_vars`, and a shell can put those among the arguments. */
function codexProgram(launch: string[], { args, env }: Setup, { platform }: Machine): JsonObject {
  const passed = Object.keys(env).filter((name) => env[name] === referenceTo(name));
  const fixed = Object.entries(env).filter(([name]) => !passed.includes(name));
  const [renamed] = fixed.find(([, value]) => referencesIn(value).length > 0) ?? [];
  if (renamed) throw cannot(`Codex passes a variable on only under its own name. Use --env ${renamed}.`);
  const inArguments = referencesIn(...args);
  if (inArguments.length > 0 && platform === "win32")
    throw cannot("On Windows, Codex puts no variable in an argument.");
  const script = `exec "$@" ${args.map(inShellSyntax).join(" ")}`;
  const [command, ...rest] = inArguments.length > 0 ? ["sh", "-c", script, "sh", ...launch] : [...launch, ...args];
  const names = [...new Set([...passed, ...inArguments])];
  return withoutBlanks({ command, args: rest, env: tableOf(fixed), env_vars: names.length > 0 ? names : undefined });
}

function codexHeaders(headers: Setup["headers"]): JsonObject {
  const [fixed, named]: [string[][], string[][]] = [[], []];
  let bearer: string | undefined;
  for (const [name, value] of Object.entries(headers)) {
    const [variable] = referencesIn(value);
    if (variable === undefined) fixed.push([name, value]);
    else if (value === referenceTo(variable)) named.push([name, variable]);
    else if (/^authorization$/i.test(name) && value === `Bearer ${referenceTo(variable)}`) bearer = variable;
    else throw cannot(`Codex takes the whole of a header from one variable. Put all of ${name} in it.`);
  }
  return { http_headers: tableOf(fixed), env_http_headers: tableOf(named), bearer_token_env_var: bearer };
}

function spelled(client: Client, text: string): string {
  const own = inClientSyntax(client, text);
  if (own !== undefined) return own;
  const fault = `${client.name} has no way to refer to a variable, and a secret is never written as a value.`;
  throw cannot(`${fault} Install it --without that setting, add it to the entry yourself, and run configure.`);
}

function spelledTable(client: Client, values: Record<string, string>): Record<string, string> | undefined {
  return tableOf(Object.entries(values).map(([name, value]) => [name, spelled(client, value)]));
}

function tableOf(pairs: string[][]): Record<string, string> | undefined {
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

function withoutBlanks(entry: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined));
}

function cannot(message: string): Refusal {
  return new Refusal("cannot-install", message);
}
