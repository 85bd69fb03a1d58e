import { getDomain } from "tldts";
import type { Effect } from "../../model/effect.ts";
import type { JudgedTool } from "../../model/report.ts";
import { hostnameOf } from "../identity/domains.ts";

/** What some tools' code reaches, wherever in the code it stands. */
export interface Reach {
  hosts: Set<string>;
  /** The hosts' registrable domains. Two customers of a shared host are two sites. */
  sites: Set<string>;
  recipients: Set<string>;
  secrets: Set<string>;
  /** The empty name stands for a program that the code does not fix. */
  programs: Set<string>;
  kinds: Set<Effect["kind"]>;
  /** It makes a request whose host the code does not show. */
  hasUnnamedHost: boolean;
}

const LOOPBACK = /^(?:localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\])(?::\d+)?$/;

export function reachOf(tools: readonly JudgedTool[]): Reach {
  const effects = tools.flatMap(effectsOf);
  const of = (kind: Effect["kind"]): Effect[] => effects.filter((effect) => effect.kind === kind);
  const hosts = of("network").flatMap((effect) => hostOf(effect) ?? []);
  return {
    hosts: new Set(hosts),
    sites: new Set(hosts.map(siteOf)),
    recipients: new Set(effects.flatMap(({ recipients = [] }) => recipients.map((each) => each.toLowerCase()))),
    secrets: new Set(of("secret-read").flatMap(({ target }) => target ?? [])),
    programs: new Set(of("process").map(programOf)),
    kinds: new Set(effects.map(({ kind }) => kind)),
    hasUnnamedHost: of("network").some(({ host }) => !host),
  };
}

/** A server's own temporary files and logs are no part of what it reaches. A request always is. */
export function effectsOf({ effects = [] }: JudgedTool): Effect[] {
  return effects.filter(({ internal, kind }) => !internal || !kind.startsWith("file-"));
}

export function hostOf({ host }: Effect): string | undefined {
  return host?.toLowerCase();
}

export function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true }) ?? hostnameOf(host);
}

export function isLoopback(host: string): boolean {
  return LOOPBACK.test(host);
}

/** `git`, for `/usr/bin/git log`. */
export function programOf({ target = "" }: Effect): string {
  return (target.trim().split(/\s/, 1)[0] ?? "").replace(/^.*[\\/]|\.exe$/gi, "");
}
