import { splitId, toId, USUAL_PATHS } from "../../model/identifier.ts";
import { DOUBTS } from "../../model/launch/launch.ts";
import { HOST_HAS_ENDPOINTS, type NoRecord } from "../../model/no-record.ts";
import type { AsServer, Query } from "../../model/query.ts";
import { BRANDS, isBrandHost } from "../../rules/brands/brands.ts";
import {
  type Candidate,
  type Choice,
  chooseByListing,
  chooseByName,
  lookupsFor,
  type NameQuery,
} from "../../rules/resolve-name.ts";
import { isRange, picksLatest } from "../../sources/versions.ts";
import { isPending } from "../db/scans.ts";
import type { Probe, State } from "./read-states.ts";
import { unknown } from "./unknown.ts";

/** What a query comes to: an answer, or the targets that it may mean, most likely first. */
export type Resolution =
  { result: NoRecord } | { states: State[]; note?: string; endpoints?: string[]; launch?: AsServer };

/** What to read for a query, and how to decide once it is read. */
export interface Plan {
  probes: Probe[];
  /** The identifier of a host whose endpoints are needed. */
  host?: string;
  resolve(states: State[], endpoints: string[]): Resolution;
}

type StateCandidate = Candidate & { state?: State };

export function planOf(query: Query, polling: boolean): Plan {
  if (query.type === "name") return namePlan(query, polling);
  if (query.type === "listing") return listingPlan(query);
  const { id, version } = query.target;
  if (query.doubt || query.cutoff) {
    const result = unknown(
      "not-readable",
      `${DOUBTS[query.doubt ?? "version"]} For the record alone, look up ${id}.`,
      id,
    );
    return { probes: [], resolve: () => ({ result }) };
  }
  if (id.startsWith("remote:")) return endpointPlan(id, query.path ?? "");
  if (version !== null && isRange(splitId(id).source, version)) return rangePlan(id, version);
  return { probes: [{ by: "id", name: id, version }], resolve: (states) => ({ states }) };
}

/** Most ranges come to the latest release, which the crawler keeps up to date. Any other is resolved by a scan. */
function rangePlan(id: string, range: string): Plan {
  return {
    probes: [null, range].map((version) => ({ by: "id", name: id, version })),
    resolve(states) {
      const report = states[0]?.stored?.prepared?.report;
      const isLatest = report !== undefined && picksLatest(splitId(id).source, range, JSON.parse(report));
      return { states: isLatest ? states.slice(0, 1) : states.slice(1) };
    },
  };
}

function namePlan(query: NameQuery, polling: boolean): Plan {
  const { version } = query;
  const { ids, slug } = lookupsFor(query);
  const bySlug: Probe[] = slug ? [{ by: "slug", name: slug, version }] : [];
  const host = slug && ids.find((id) => id.startsWith("remote:"));
  return {
    probes: [...bySlug, ...ids.map((id): Probe => ({ by: "id", name: id, version }))],
    host,
    resolve(states, listed) {
      const endpoints = (host ? endpointsOn(host, listed) : []).map((id): Candidate => ({ id, status: "listed" }));
      const choice = chooseByName<StateCandidate>("registry", query, [...states.map(candidateOf), ...endpoints]);
      // Which of two namesakes someone waiting is given must not depend on which scan ends first.
      const undecided = states.filter(({ record, scan }) => !record && scan?.state === "queued" && !scan.failures);
      const waits = polling && "chosen" in choice && undecided.length > 0 && states.some(({ record }) => record);
      return waits ? { states: undecided } : resolutionOf(choice);
    },
  };
}

function listingPlan({ name, version }: Extract<Query, { type: "listing" }>): Plan {
  return {
    probes: [
      { by: "id", name: `mcp:${name}`, version: null },
      { by: "listing", name: name.toLowerCase(), version },
    ],
    resolve(states) {
      const [entry, named] = [states.slice(0, 1), states.slice(1)];
      if (named.length === 0) return { states: entry };
      return resolutionOf(chooseByListing("registry", named[0]?.listed, named.map(candidateOf)));
    },
  };
}

/** A path is only ever matched against what is known already: it may hold a secret, so it is never stored or probed. */
function endpointPlan(host: string, path: string): Plan {
  const { name } = splitId(host);
  const exact = path ? toId("remote", name + path) : null;
  return {
    probes: [host, ...(exact ? [exact] : [])].map((id) => ({ by: "id", name: id, version: null })),
    host,
    resolve(states, listed) {
      const endpoints = endpointsOn(host, listed);
      const match = states.find(({ target, record }) => target.id === exact && (record || endpoints.includes(exact)));
      if (match) return { states: [match] };
      const ofHost = states.find(({ target }) => target.id === host);
      const speaksForPath = USUAL_PATHS.includes(path) || isBrandHost(name);
      if (ofHost && speaksForPath && (ofHost.record || isWorthProbing(ofHost, endpoints))) {
        return { states: [ofHost], endpoints };
      }
      const message = path
        ? "That path is not among the publicly listed endpoints on its host, and the registry probes no other."
        : HOST_HAS_ENDPOINTS;
      return { result: { ...unknown("not-found", message, host), endpoints } };
    },
  };
}

/** Anyone can list an odd path on a host, and that must not keep its usual ones from being probed. */
function isWorthProbing({ target, scan }: State, endpoints: string[]): boolean {
  if (endpoints.length === 0) return true;
  const covered =
    isBrandHost(splitId(target.id).name) || USUAL_PATHS.some((path) => endpoints.includes(target.id + path));
  return !covered && (!scan || (isPending(scan) && scan.failures === 0));
}

function endpointsOn(host: string, listed: string[]): string[] {
  const official = BRANDS.flatMap((brand) => brand.servers).filter((id) => id.startsWith(`${host}/`));
  return [...new Set([...official, ...listed])];
}

function candidateOf(state: State): StateCandidate {
  const { target, record, scan } = state;
  const status = record ? "found" : scan?.state === "absent" ? "absent" : "unchecked";
  return { id: target.id, slug: record?.slug, status, state };
}

function resolutionOf(choice: Choice<StateCandidate>): Resolution {
  return "result" in choice ? choice : { states: choice.chosen.flatMap(({ state }) => state ?? []), note: choice.note };
}
