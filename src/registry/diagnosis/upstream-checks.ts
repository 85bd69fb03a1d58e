import type { UpstreamDiagnosis } from "../../model/diagnosis.ts";
import { ScanFailure } from "../../model/failure.ts";
import { askClawhub } from "../../sources/clawhub/client.ts";
import { discard, request, tokenRefused } from "../../sources/http.ts";
import { TOKEN_SETTINGS, tokenOf, UPSTREAM_NAMES, type Upstream, type UpstreamName } from "../../sources/upstreams.ts";
import { type Budget, gateOf, requestsPerHour } from "../crawl/budgets.ts";
import { gatedUpstreams, HeldBack } from "../crawl/gated-upstreams.ts";
import type { Registry } from "../registry.ts";

/** Null for an upstream that answered. One that its budget kept from being asked is left out. */
type Failures = Record<string, string | null>;

/** A mirror may lack the path, which still shows that it answers. */
const BRIEFLY = { expect: [404], timeoutMs: 8000 };

/** A small request to each, that needs its token if it has one. Endpoints have no one address. */
const TRIALS: Partial<Record<UpstreamName, (upstream: Upstream) => Promise<Response>>> = {
  npm: (npm) => request(npm, "/@modelcontextprotocol%2fserver-memory/latest", BRIEFLY),
  pypi: (pypi) => request(pypi, "/pypi/mcp-server-time/json", BRIEFLY),
  github: (github) => request(github, "/rate_limit", BRIEFLY),
  clawhub: (hub) => askClawhub(hub, hub.token ? "/whoami" : "/skills", { limit: 1 }, BRIEFLY),
  mcp: (mcp) => request(mcp, "/v0.1/servers?limit=1", BRIEFLY),
  osv: (osv) => request(osv, "/v1/vulns/MAL-2025-47604", BRIEFLY),
};

export async function tryUpstreams(registry: Registry): Promise<Failures> {
  const failures: Failures = {};
  const attempt = async (upstream: Upstream): Promise<void> => {
    try {
      await TRIALS[upstream.name]?.(upstream).then(discard);
      failures[upstream.name] = null;
    } catch (error) {
      if (!(error instanceof ScanFailure)) throw error;
      const wasAsked = !(error instanceof HeldBack) || error.message === tokenRefused(upstream).message;
      if (wasAsked) failures[upstream.name] = error.message;
    }
  };
  await Promise.all(Object.values(gatedUpstreams(registry, "demand")).map(attempt));
  return failures;
}

export function describeUpstreams(registry: Registry, failures: Failures): Promise<UpstreamDiagnosis[]> {
  const describe = async (name: UpstreamName): Promise<UpstreamDiagnosis> => {
    const budgets: Budget[] = name === "github" ? [name, "github-search", "github-graphql"] : [name];
    return {
      name,
      token: describeToken(registry, name, failures[name]),
      failure: failures[name] ?? null,
      budgets: await Promise.all(budgets.map((budget) => describeBudget(registry, budget))),
    };
  };
  return Promise.all(UPSTREAM_NAMES.filter((name) => registry.config.upstreams.includes(name)).map(describe));
}

function describeToken({ config }: Registry, name: UpstreamName, failure?: string | null): UpstreamDiagnosis["token"] {
  const setting = TOKEN_SETTINGS[name];
  if (!setting) return undefined;
  if (!tokenOf(name, config.settings)) return { setting, state: "missing" };
  if (failure === null) return { setting, state: "accepted" };
  return { setting, state: failure === tokenRefused({ name }).message ? "refused" : "untried" };
}

async function describeBudget(registry: Registry, name: Budget): Promise<UpstreamDiagnosis["budgets"][number]> {
  const { requestsThisHour, pausedUntil } = await gateOf(registry, name).health();
  return { name, used: requestsThisHour, most: requestsPerHour(registry.config, name), pausedUntil };
}
