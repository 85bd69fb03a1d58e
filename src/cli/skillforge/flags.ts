import type { Client } from "../../clients/client.ts";
import { CLIENTS, clientById } from "../../clients/list.ts";
import { keywordsOf, namesIn } from "../../rules/fitness/keywords.ts";
import type { Destination } from "../../skillforge/approval.ts";
import { Criteria } from "../../skillforge/settings-schema.ts";
import { NAME, NETWORKS, type Network } from "../../skillforge/store/records.ts";
import { UsageError } from "../command.ts";
import type { Session } from "./session.ts";
import { restrictionsOf, setupInputOf } from "./setup-input.ts";

const CRITERIA_FLAGS: Record<string, string> = {
  keywords: "--keywords takes words, such as postgres,sql.",
  runtime: "--runtime takes native, docker, wasm or any.",
  min_stars: "--min-stars takes a whole number.",
  max_age_days: "--max-age-days takes a whole number, 1 or more.",
  licenses: "--licenses takes SPDX identifiers, such as MIT,Apache-2.0.",
};

/** The saved criteria, with each flag in place of its setting. */
export function criteriaOf({ forge, values }: Session, words = ""): Criteria {
  const fromGap = values.gap === undefined ? [] : keywordsOf(values.gap);
  if (values.gap !== undefined && fromGap.length === 0) {
    throw new UsageError('--gap names nothing to look for. Say what was needed, as in "query a Postgres database".');
  }
  const keywords = [...fromGap, ...items([...(values.keywords ?? []), words])];
  const given = {
    keywords: keywords.length > 0 || values.keywords ? [...new Set(keywords)] : undefined,
    runtime: values.runtime,
    min_stars: wholeNumber(values["min-stars"]),
    max_age_days: wholeNumber(values["max-age-days"]),
    licenses: values.licenses && items(values.licenses),
  };
  const flags = Object.entries(given).filter(([, value]) => value !== undefined);
  const parsed = Criteria.safeParse({ ...forge.settings.criteria, ...Object.fromEntries(flags) });
  if (parsed.success)
    return { ...parsed.data, names: namesIn(values.gap ?? "").filter((name) => fromGap.includes(name)) };
  throw new UsageError(CRITERIA_FLAGS[String(parsed.error.issues[0]?.path[0])]);
}

/** `--client`, else the `client` setting. */
export function clientOf({ forge, values }: Session): Client | undefined {
  const id = values.client ?? forge.settings.client;
  const client = id === undefined ? undefined : clientById(id);
  if (id === undefined || client) return client;
  throw new UsageError(`--client takes one of: ${CLIENTS.map((each) => each.id).join(", ")}.`);
}

export function destinationOf(session: Session, client: Client): Destination {
  const { scope = "user", as: name } = session.values;
  if (scope !== "user" && scope !== "project") throw new UsageError("--scope takes user or project.");
  if (name !== undefined && !NAME.test(name)) {
    throw new UsageError("--as takes a name of up to 64 lower-case letters, digits and hyphens.");
  }
  return {
    client,
    scope,
    name,
    network: networkOf(session),
    given: setupInputOf(session),
    restrictions: restrictionsOf(session),
  };
}

export function networkOf({ values }: Session): Network | undefined {
  const network = NETWORKS.find((each) => each === values.network);
  if (values.network === undefined || network) return network;
  throw new UsageError("--network takes restricted or none.");
}

/** NaN for text that is no whole number. */
export function wholeNumber(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  return /^\d{1,9}$/.test(text) ? Number(text) : Number.NaN;
}

function items(texts: string[]): string[] {
  return texts.flatMap((text) => text.match(/[^\s,]+/g) ?? []);
}
