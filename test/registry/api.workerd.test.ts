import {
  evictAllDurableObjects,
  listDurableObjectIds,
  runDurableObjectAlarm,
  runInDurableObject,
} from "cloudflare:test";
import { env } from "cloudflare:workers";
import { describe, expect, it } from "vitest";
import { EventPage } from "../../src/model/events.ts";
import { app } from "../../src/registry/app.ts";
import { runBatch } from "../../src/registry/db/batch.ts";
import { insertEvents } from "../../src/registry/records/events.ts";
import { openRegistry } from "../../src/registry/registry.ts";
import { DAY, HOUR, MINUTE } from "../../src/registry/runtime/time.ts";
import { NpmStandIn } from "../standins/npm.ts";
import { evidenceOf, NOW } from "../support/evidence.ts";
import { tableScans } from "./metered-database.ts";
import { FRESH, pass, Rig } from "./rig.ts";

const LOOKUP = "/v1/lookup?q=npm:anything";
const from = (address: string) => ({ headers: { "cf-connecting-ip": address } });
const batchOf = (count: number) => ({ queries: Array.from({ length: count }, (_, at) => ({ q: `npm:name-${at}` })) });

describe("the rate limit", () => {
  it("lets exactly the limit through of 200 lookups at once, from any number of isolates", async () => {
    const rigs = [1, 2, 3, 4].map(() => new Rig([], { POLICYLAYER_LIMIT_MINUTE: "50" }));
    const answers = await Promise.all(Array.from({ length: 200 }, (_, at) => rigs[at % 4].fetch(LOOKUP)));
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(50);
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(150);
  });

  it("covers every route but those that are free or need a token", async () => {
    const rig = new Rig([], { POLICYLAYER_LIMIT_MINUTE: "0" });
    const routes = app.routes.filter(
      ({ method, path }) => /GET|POST/.test(method) && !/operator|internal|\*/.test(path),
    );
    const unlimited = [];
    for (const { method, path } of routes) {
      const address = `${path.replace(/:\w+(?:\{.*\})?/, "x.svg")}?q=npm:x`;
      const { status } = await rig.fetch(address, {
        method,
        body: method === "POST" ? JSON.stringify(batchOf(1)) : null,
      });
      if (status !== 429) unlimited.push(path);
    }
    expect(routes.length).toBeGreaterThan(30);
    expect(unlimited.join(" ")).toBe("/v1/stats /openapi.json /healthz /rules /api /about /robots.txt /assets/:name");
  });

  it("costs one unit for each server, and refuses a batch that does not fit whole and for free", async () => {
    const rig = new Rig([new NpmStandIn()], { POLICYLAYER_LIMIT_MINUTE: "10" });
    const first = await rig.post("/v1/lookup", batchOf(6));
    expect(first.headers.get("ratelimit")).toMatch(/^"minute";r=4;t=60, "day";r=9994;t=\d+$/);
    expect(first.headers.get("ratelimit-policy")).toBe('"minute";q=10;w=60, "day";q=10000;w=86400');

    const refused = await rig.post("/v1/lookup", batchOf(8));
    expect(refused.status).toBe(429);
    expect(Object.fromEntries(refused.headers)).toMatchObject({
      "content-type": "application/problem+json",
      "retry-after": expect.stringMatching(/^(?:60|5\d)$/),
      "ratelimit-remaining": "4",
    });
    expect(rig.messages).toHaveLength(6);
    expect((await rig.post("/v1/lookup", batchOf(4))).headers.get("ratelimit-remaining")).toBe("0");
  });

  it("costs the database nothing once a client is known to be over it", async () => {
    const rig = new Rig([], { POLICYLAYER_LIMIT_MINUTE: "1" });
    await rig.fetch(LOOKUP);
    await rig.fetch(LOOKUP);
    expect((await rig.costOf(() => rig.fetch(LOOKUP))).roundTrips).toBe(0);
  });

  it("opens again each minute until the day's limit, which outlasts an eviction", async () => {
    const rig = new Rig([], { POLICYLAYER_LIMIT_MINUTE: "2", POLICYLAYER_LIMIT_DAY: "3" });
    const statuses = async (count: number) => (await rig.post("/v1/lookup", batchOf(count))).status;
    expect([await statuses(2), await statuses(1)]).toEqual([200, 429]);
    await evictAllDurableObjects();
    pass(MINUTE);
    expect([await statuses(2), await statuses(1)]).toEqual([429, 200]);
    expect(Number((await rig.fetch(LOOKUP)).headers.get("retry-after"))).toBeGreaterThan(23 * 3600);
    pass(DAY);
    expect(await statuses(2)).toBe(200);
  });

  it("takes an IPv4 address or an IPv6 /64 for one client, and frees exempt ranges", async () => {
    const rig = new Rig([], {
      POLICYLAYER_LIMIT_MINUTE: "1",
      POLICYLAYER_LIMIT_EXEMPT: "198.51.100.0/24, 2001:db8:ff::/48",
    });
    const cases = [
      ["192.0.2.1", 200],
      ["::ffff:192.0.2.1", 429],
      ["192.0.2.2", 200],
      ["2001:db8::1", 200],
      ["2001:db8:0:0:ffff::2", 429],
      ["2001:db8:0:1::1", 200],
      ["198.51.100.7", 200],
      ["198.51.100.7", 200],
      ["2001:db8:ff:9::1", 200],
      ["2001:db8:ff:9::1", 200],
    ];
    for (const [address, status] of cases)
      expect([address, (await rig.fetch(LOOKUP, from(address))).status]).toEqual([address, status]);
  });

  it("keeps no address, and nothing at all once the day is over", async () => {
    await new Rig().fetch(LOOKUP, from("192.0.2.77"));
    const limiters = (await listDurableObjectIds(env.CLIENT_LIMITER)).map((id) => env.CLIENT_LIMITER.get(id));
    const stored = (limiter) => runInDurableObject(limiter, (_, { storage }) => [...storage.kv.list()]);
    const kept = async () => (await Promise.all(limiters.map(stored))).flat();
    expect(await kept()).toHaveLength(1);
    expect(JSON.stringify(await kept())).not.toContain("192.0");

    pass(DAY + HOUR);
    await Promise.all(limiters.map(runDurableObjectAlarm));
    expect(await kept()).toEqual([]);
  });

  it("queues only so many scans an hour, and charges once for one asked for often", async () => {
    const rig = new Rig([new NpmStandIn()], { POLICYLAYER_LIMIT_SCANS: "3" });
    await Promise.all(Array.from({ length: 10 }, () => rig.lookUp("npm:name-0")));
    const { results } = await (await rig.post("/v1/lookup", batchOf(5))).json();
    expect(results.map(({ reason }) => reason)).toEqual(["queued", "queued", "queued", "scan-limit", "scan-limit"]);
    expect(await rig.rows("select id from scans")).toHaveLength(3);

    pass(HOUR);
    expect((await rig.lookUp("npm:name-4")).queued).toBe(true);
  });

  it("charges one unit for polling a batch that is still pending", async () => {
    const rig = new Rig([new NpmStandIn()]);
    await rig.post("/v1/lookup", batchOf(20), FRESH);
    expect((await rig.post("/v1/lookup", batchOf(20), FRESH)).headers.get("ratelimit-remaining")).toBe("279");
  });

  it("serves records but queues nothing while the limiter is down", async () => {
    const rig = new Rig([new NpmStandIn()]);
    await rig.seed(evidenceOf(["read_file"]));
    const down = { charge: () => Promise.reject(new Error("The Durable Object was reset.")) };
    rig.env.CLIENT_LIMITER = { idFromName: (name: string) => env.CLIENT_LIMITER.idFromName(name), get: () => down };

    expect((await rig.lookUp("@acme/files")).status).toBe("found");
    expect(await rig.lookUp("@acme/other")).toMatchObject({ queued: false, reason: "scan-limit" });
  });
});

describe("bad input", () => {
  const endless = () =>
    new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(65_536).fill(32)) });
  const post = (body) => ({ method: "POST", body });

  it.each([
    ["no name", "/v1/lookup", {}, 400],
    ["a malformed name", "/v1/lookup?q=npm:../../etc/s3cret", {}, 400],
    ["a very long name", `/v1/lookup?q=${"s3cret".repeat(1000)}`, {}, 400],
    ["a broken escape", "/v1/lookup?q=%E0%A4%A", {}, 400],
    ["a malformed version", "/v1/lookup?q=files&version=1..2", {}, 400],
    ["a body that is not JSON", "/v1/lookup", post("{s3cret"), 400],
    ["a body of the wrong shape", "/v1/lookup", post('{"queries":["s3cret"]}'), 400],
    ["50,000 brackets", "/v1/lookup", post("[".repeat(50_000) + "]".repeat(50_000)), 400],
    ["an empty batch", "/v1/lookup", post('{"queries":[]}'), 400],
    ["a batch of 101", "/v1/lookup", post(JSON.stringify(batchOf(101))), 400],
    ["an oversized body", "/v1/lookup", post(" ".repeat(600_000)), 413],
    ["a body without end", "/v1/lookup", post(endless()), 413],
    ["the wrong method", "/v1/lookup", { method: "DELETE" }, 405],
    ["the wrong method for a record", "/v1/records/s3cret", { method: "DELETE" }, 405],
    ["an unknown route", "/v1/nothing", {}, 404],
    ["an unknown slug", "/v1/records/s3cret", {}, 404],
    ["an unknown slug's tools", "/v1/records/s3cret/tools", {}, 404],
    ["an unknown filter value", "/v1/search?grade=s3cret", {}, 400],
    ["a made-up cursor", "/v1/search?q=a&cursor=s3cret", {}, 400],
    ["too large a page", "/v1/events?limit=100000", {}, 400],
  ])("%s gets a problem that does not repeat it", async (_, path, init, status) => {
    const response = await new Rig().fetch(path, init);
    const text = await response.text();
    expect(response.status).toBe(status);
    expect(response.headers.get("content-type")).toBe("application/problem+json");
    expect(response.headers.get("access-control-allow-origin")).toBe("*");
    expect(JSON.parse(text)).toMatchObject({
      status,
      title: expect.any(String),
      detail: expect.stringMatching(/\w.*\.$/),
    });
    expect(text).not.toContain("s3cret");
  });

  it("is explained in plain words", async () => {
    const rig = new Rig();
    const details = {
      "/v1/lookup?q=": '"q" is missing.',
      "/v1/events?limit=999&cursor=x": '"cursor" is malformed. "limit" must be at most 200.',
      "/v1/search?grade=E&cursor=x": '"grade" must be one of A, B, C, D, F. "cursor" is malformed.',
    };
    for (const [path, detail] of Object.entries(details)) expect((await rig.get(path)).detail).toBe(detail);
    const refusal = async (body) => (await (await rig.post("/v1/lookup", body)).json()).detail;
    expect(await refusal(batchOf(101))).toBe('"queries" must have at most 100 items.');
    expect(await refusal([])).toBe("The body must be an object.");
  });

  it("does not include a trailing slash, or an identifier in the place of a slug", async () => {
    const rig = new Rig();
    await rig.seed(evidenceOf(["read_file"]));
    for (const path of ["/v1/records/npm-acme-files/", `/v1/records/${encodeURIComponent("npm:@acme/files")}`]) {
      expect((await rig.get(path)).report.slug).toBe("npm-acme-files");
    }
  });

  it("in a setting is named", async () => {
    const { detail } = await new Rig([], { POLICYLAYER_LIMIT_DAY: "lots" }).get("/healthz");
    expect(detail).toContain("POLICYLAYER_LIMIT_DAY must be a whole number.");
  });

  it("is not what a database fault is taken for", async () => {
    const rig = new Rig();
    rig.cost.failing = /./;
    for (const path of [LOOKUP, "/healthz", "/v1/records/x", "/v1/search?q=x"])
      expect((await rig.fetch(path)).status).toBe(503);
  });
});

describe("the API's description", () => {
  it("covers every JSON route, with references that resolve", async () => {
    const document = await new Rig().get("/openapi.json");
    const described = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{slug}", ":slug")}`),
    );
    const served = app.routes.filter(({ method, path }) => method !== "ALL" && /^\/(?:v1|healthz)/.test(path));
    expect(new Set(described)).toEqual(new Set(served.map(({ method, path }) => `${method} ${path}`)));

    const references = JSON.stringify(document).match(/(?<="\$ref":"#\/components\/schemas\/)[^"]+/g);
    expect(Object.keys(document.components.schemas)).toEqual(expect.arrayContaining(references));
    expect(document.components.schemas.Report.required).toContain("flaggedToolNames");
    expect(document.paths["/v1/lookup"].get.parameters[0]).toMatchObject({ name: "q", required: true });
  });

  it("lets a page elsewhere read, but not send a token", async () => {
    const { status, headers } = await new Rig().fetch("/v1/lookup", { method: "OPTIONS" });
    expect([status, headers.get("access-control-allow-headers")]).toEqual([204, "Content-Type,Cache-Control"]);
  });
});

describe("the change feed", () => {
  async function withEvents() {
    const rig = new Rig();
    await rig.seed(evidenceOf([]));
    const { db } = openRegistry(rig.env);
    const add = async (...severities: string[]) => {
      const changes = severities.map((severity) => ({
        rule: "r",
        severity,
        at: NOW,
        version: null,
        detail: crypto.randomUUID(),
      }));
      await runBatch(db, await insertEvents(db, "npm:@acme/files", changes));
    };
    await add("Low", "High", "Medium", "Critical", "Low");
    const page = async (query: string) => {
      const { events, ...rest } = EventPage.parse(await rig.get(`/v1/events?${query}`));
      return { seqs: events.map(({ seq }) => seq), ...rest };
    };
    return { rig, add, page };
  }

  it("is followed by a cursor that stays good after the last page", async () => {
    const { add, page } = await withEvents();
    expect(await page("limit=3")).toEqual({ seqs: [1, 2, 3], nextCursor: "3", hasMore: true });
    expect(await page("limit=3&cursor=3")).toEqual({ seqs: [4, 5], nextCursor: "5", hasMore: false });
    expect(await page("cursor=5")).toEqual({ seqs: [], nextCursor: "5", hasMore: false });
    await add("Low");
    expect((await page("cursor=5")).seqs).toEqual([6]);
  });

  it("is filtered by least severity, and read from either end", async () => {
    const { page } = await withEvents();
    expect((await page("severity=High")).seqs).toEqual([2, 4]);
    expect(await page("order=newest&limit=2")).toEqual({ seqs: [5, 4], nextCursor: "4", hasMore: true });
    expect(await page("order=newest&cursor=4")).toEqual({ seqs: [3, 2, 1], nextCursor: null, hasMore: false });
  });

  it("walks no table, and neither does any other read", async () => {
    const { rig } = await withEvents();
    const ofRecord = ["", "/tools", "/versions", "/events"].map((part) => `/v1/records/npm-acme-files${part}`);
    const paths = [
      "/v1/events",
      "/v1/events?order=newest&severity=High",
      "/v1/search",
      "/v1/search?q=fiels&grade=A",
      "/v1/stats",
      "/healthz",
      ...["/", "/registry?q=files", "/tools/npm-acme-files", "/badge/npm-acme-files.svg", "/changes", "/sitemap.xml"],
    ];
    const cost = await rig.costOf(async () => {
      for (const path of [...ofRecord, ...paths]) expect((await rig.fetch(path)).status).toBe(200);
    });
    expect(await tableScans(env.DB, cost)).toEqual([]);
  });
});

describe("operator routes", () => {
  const ids = ["npm:@acme/files"];

  async function operated() {
    const npm = new NpmStandIn();
    await npm.publish({ name: "@acme/files", tools: ["read_file"] });
    const rig = new Rig([npm], { POLICYLAYER_OPERATOR_TOKEN: "operator-test-token" });
    const operate = async (route: string) => {
      const answer = await (
        await rig.post(`/v1/operator/${route}`, { ids }, { authorization: "Bearer operator-test-token" })
      ).json();
      await rig.crawl();
      return answer;
    };
    return { npm, rig, operate };
  }

  it("are off without a token, and closed to a wrong one", async () => {
    const { rig } = await operated();
    for (const authorization of ["", "Bearer ", "Bearer undefined", "Bearer operator-test-toke"]) {
      expect((await new Rig().post("/v1/operator/retry", {}, { authorization })).status).toBe(404);
      expect((await rig.post("/v1/operator/retry", {}, { authorization })).status).toBe(401);
    }
  });

  it("force a rescan", async () => {
    const { npm, rig, operate } = await operated();
    await rig.scanned("@acme/files");
    await npm.publish({ name: "@acme/files", version: "1.1.0", tools: ["read_file"] });
    expect(await operate("rescan")).toEqual({ count: 1 });
    expect((await rig.lookUp("@acme/files")).report.version).toBe("1.1.0");
  });

  it("retry dead letters", async () => {
    const { npm, rig, operate } = await operated();
    npm.fail("500", { times: 3 });
    expect((await rig.scanned("@acme/files")).reason).toBe("scan-failed");
    expect(await operate("retry")).toEqual({ count: 1 });
    expect((await rig.lookUp("@acme/files")).status).toBe("found");
  });

  it("delist a record everywhere, for good, until it is relisted", async () => {
    const { npm, rig, operate } = await operated();
    await rig.scanned("@acme/files");
    await operate("delist");
    const requests = npm.count();
    pass(30 * DAY);
    await operate("rescan");

    for (const q of ["@acme/files", "@acme/files@1.0.0", "npm-acme-files"]) {
      expect(await rig.lookUp(q)).toMatchObject({ status: "unknown", queued: false, reason: "delisted" });
    }
    expect((await rig.fetch("/v1/records/npm-acme-files")).status).toBe(404);
    expect([await rig.search("files"), (await rig.get("/v1/stats")).records, npm.count()]).toEqual([[], 0, requests]);

    await operate("relist");
    expect([await rig.search("files"), (await rig.get("/v1/stats")).records]).toEqual([ids, 1]);
  });

  it("rebuild the search index from the records", async () => {
    const { rig, operate } = await operated();
    for (let at = 0; at < 55; at++) await rig.seed(evidenceOf([], { id: `npm:files-${at}` }), { discovered: true });
    const before = await rig.search("files", { limit: "100" });
    await rig.rows("insert into search (search) values ('delete-all')");
    expect(await rig.search("files")).toEqual([]);

    await operate("reindex");
    expect(await rig.search("files", { limit: "100" })).toEqual(before);
    expect(before).toHaveLength(55);
  });
});
