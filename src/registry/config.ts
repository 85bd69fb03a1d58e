import { InvalidName, parseIdentifier, type Source } from "../model/identifier.ts";
import { InvalidSetting, readUpstreams, type Settings, tokenOf, type UpstreamName } from "../sources/upstreams.ts";
import { type AddressRange, parseRange } from "./limit/address.ts";
import type { Limits } from "./limit/quota.ts";
import { HOUR } from "./runtime/time.ts";

export interface Config {
  settings: Settings;
  /** The upstreams that may be contacted. */
  upstreams: string[];
  maxRequestsPerHour: Record<UpstreamName, number>;
  limits: Limits;
  exempt: AddressRange[];
  /** How old a record may get, in milliseconds: one that people look up, and any other. */
  recheckWanted: number;
  recheckOther: number;
  crawl: boolean;
  /** Identifiers to hold records for, whether or not anything names them. */
  seeds: string[];
  privateMirror: boolean;
  operatorToken: string | undefined;
  /** They read internal records, and a closed registry. There are several while one replaces another. */
  readerTokens: string[];
  closed: boolean;
  /** Where the pages send someone who disputes a record. */
  contactUrl: string | undefined;
}

/** Reads the settings among a Worker's bindings or a process's variables. Throws `InvalidSetting`. */
export function readConfig(variables: object): Config {
  const settings: Settings = Object.fromEntries(
    Object.entries(variables)
      .filter(([, value]) => ["string", "number", "boolean"].includes(typeof value))
      .map(([name, value]) => [name, String(value)]),
  );
  const budget = (name: UpstreamName, usual: number): number =>
    wholeNumber(settings, `POLICYLAYER_${name.toUpperCase()}_MAX_REQUESTS_PER_HOUR`, usual);
  return {
    settings,
    upstreams: Object.keys(readUpstreams(settings, () => fetch)),
    maxRequestsPerHour: {
      npm: budget("npm", 6000),
      pypi: budget("pypi", 6000),
      github: budget("github", tokenOf("github", settings) ? 4500 : 60),
      clawhub: budget("clawhub", 6000),
      mcp: budget("mcp", 1800),
      osv: budget("osv", 12_000),
      remote: budget("remote", 6000),
    },
    limits: {
      minute: wholeNumber(settings, "POLICYLAYER_LIMIT_MINUTE", 300),
      day: wholeNumber(settings, "POLICYLAYER_LIMIT_DAY", 10_000),
      scans: wholeNumber(settings, "POLICYLAYER_LIMIT_SCANS", 100),
    },
    exempt: words(settings.POLICYLAYER_LIMIT_EXEMPT).map(exemptRange),
    recheckWanted: wholeNumber(settings, "POLICYLAYER_RECHECK_WANTED_HOURS", 24) * HOUR,
    recheckOther: wholeNumber(settings, "POLICYLAYER_RECHECK_OTHER_HOURS", 168) * HOUR,
    crawl: flag(settings, "POLICYLAYER_CRAWL"),
    seeds: words(settings.POLICYLAYER_SEEDS)
      .filter((word) => word !== "none")
      .map(seedId),
    privateMirror: flag(settings, "POLICYLAYER_PRIVATE_MIRROR"),
    operatorToken: settings.POLICYLAYER_OPERATOR_TOKEN || undefined,
    readerTokens: words(settings.POLICYLAYER_READER_TOKEN),
    closed: flag(settings, "POLICYLAYER_CLOSED"),
    contactUrl: webAddress(settings, "POLICYLAYER_CONTACT_URL"),
  };
}

/** The upstream without which a source cannot be read. An image is read from its source code. */
export function upstreamOf(source: Source | "mcp"): UpstreamName {
  return source === "oci" ? "github" : source;
}

export function canScan(config: Config, source: Source | "mcp"): boolean {
  return config.upstreams.includes(upstreamOf(source));
}

function wholeNumber(settings: Settings, name: string, usual: number): number {
  const text = settings[name]?.trim();
  if (!text) return usual;
  if (!/^\d{1,15}$/.test(text)) throw new InvalidSetting(`${name} must be a whole number.`);
  return Number(text);
}

function flag(settings: Settings, name: string): boolean {
  const text = settings[name]?.trim().toLowerCase() || "false";
  if (!["true", "1", "false", "0"].includes(text)) throw new InvalidSetting(`${name} must be true or false.`);
  return text === "true" || text === "1";
}

function webAddress(settings: Settings, name: string): string | undefined {
  const text = settings[name]?.trim();
  if (!text) return undefined;
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text))
    throw new InvalidSetting(`${name} must be an http(s) address.`);
  return new URL(text).href;
}

function words(text = ""): string[] {
  return text.match(/[^\s,]+/g) ?? [];
}

function exemptRange(text: string): AddressRange {
  const range = parseRange(text);
  if (!range) throw new InvalidSetting("POLICYLAYER_LIMIT_EXEMPT takes addresses or ranges, such as 192.0.2.0/24.");
  return range;
}

function seedId(text: string): string {
  try {
    const target = parseIdentifier(text);
    if (target?.version === null) return target.id;
  } catch (error) {
    if (!(error instanceof InvalidName)) throw error;
  }
  throw new InvalidSetting('POLICYLAYER_SEEDS takes "none" or identifiers without versions, such as npm:@acme/files.');
}
