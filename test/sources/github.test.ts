import { beforeEach, describe, expect, test } from "vitest";
import { placeOf } from "../../src/sources/github/client.ts";
import { discoverRepositories } from "../../src/sources/github/discover.ts";
import { fetchIssueResponseHours } from "../../src/sources/github/issues.ts";
import { refreshRepositories } from "../../src/sources/github/refresh.ts";
import { fetchRepository, fetchVerifiedDomain } from "../../src/sources/github/repository.ts";
import { searchRepositories } from "../../src/sources/github/search.ts";
import { AnswerCache } from "../../src/sources/json-requests.ts";
import { InvalidSetting } from "../../src/sources/upstreams.ts";
import { GithubStandIn } from "../standins/github.ts";
import { serve } from "../standins/serve.ts";
import { NOW } from "../support/evidence.ts";
import { hoursAfter, walk } from "./walk.ts";

const ONE_TOPIC = { POLICYLAYER_GITHUB_TOPICS: "mcp-server", POLICYLAYER_GITHUB_ORGS: "none" };
const topics = ["mcp-server"];
let github: GithubStandIn;

beforeEach(() => {
  github = new GithubStandIn();
});

describe("discovery", () => {
  test("gets past the cap of 1,000 results by halving the span of time", async () => {
    for (let index = 0; index < 2600; index++)
      github.add(`acme/r${index}`, { topics, createdAt: hoursAfter(NOW, -index) });
    const { found, gaps, steps } = await walk(discoverRepositories, github, { settings: ONE_TOPIC });
    expect(new Set(found.map(({ id }) => id)).size).toBe(2600);
    expect(gaps).toEqual([]);
    expect(steps).toBeLessThan(60);
  });

  test("says so when more than 1,000 were created in one second", async () => {
    for (let index = 0; index < 1001; index++) github.add(`acme/r${index}`, { topics });
    const { found, gaps } = await walk(discoverRepositories, github, { settings: ONE_TOPIC });
    expect(new Set(found.map(({ id }) => id)).size).toBe(1000);
    expect(gaps).toEqual([expect.stringContaining("has 1001 repositories")]);
  });

  test("does not take a search that ran out of time for the whole answer", async () => {
    for (let index = 0; index < 10; index++) github.add(`acme/r${index}`, { topics });
    github.incompleteSearches = 2;
    expect((await walk(discoverRepositories, github, { settings: ONE_TOPIC })).found).toHaveLength(10);
    github.incompleteSearches = 1000;
    await expect(walk(discoverRepositories, github, { settings: ONE_TOPIC })).rejects.toMatchObject({
      code: "unreachable",
    });
  });

  test("walks the default topics and organisations, past one that GitHub refuses", async () => {
    github.add("modelcontextprotocol/servers");
    github.add("acme/skill", { topics: ["prx-skill"] });
    github.add("acme/unrelated", { topics: ["games"] });
    const { found, gaps } = await walk(discoverRepositories, github);
    expect(found.map(({ id }) => id)).toEqual(["github:modelcontextprotocol/servers", "github:acme/skill"]);
    expect(gaps).toEqual(["GitHub refused to search org:openprx."]);
  });

  test("walks a newly configured topic in full", async () => {
    github.add("acme/old", { topics: ["agents"] });
    const { cursor } = await walk(discoverRepositories, github, { settings: ONE_TOPIC });
    const settings = { ...ONE_TOPIC, POLICYLAYER_GITHUB_TOPICS: "mcp-server, agents" };
    const { found } = await walk(discoverRepositories, github, { settings, cursor, now: hoursAfter(NOW, 1) });
    expect(found.map(({ id }) => id)).toEqual(["github:acme/old"]);
  });

  test("refuses a topic that would change the query", async () => {
    const settings = { POLICYLAYER_GITHUB_TOPICS: "is:private" };
    await expect(walk(discoverRepositories, github, { settings })).rejects.toBeInstanceOf(InvalidSetting);
  });

  test("never finds a private repository, whatever the token or the query", async () => {
    github.add("acme/secret", { topics, private: true });
    expect((await searchRepositories(github.upstream("token"), "topic:mcp-server"))?.hits).toEqual([]);
  });
});

describe("refresh", () => {
  test("tells in one request which moved, and which are gone, private or transferred", async () => {
    const mono = github.add("acme/mono");
    const first = mono.push({ "a/x": "1", "b/x": "1" });
    const second = mono.push({ "a/x": "1", "b/x": "2" });
    github.add("acme/secret", { files: { x: "1" }, private: true });
    github.add("stranger/moved", { files: { x: "1" }, formerNames: ["acme/moved"] });
    github.add("acme/empty");
    const names = ["mono", "mono/a", "deleted", "secret", "moved", "empty"];
    const states = await refreshRepositories(
      github.upstream("token"),
      names.map((name) => `github:acme/${name}`),
    );
    expect([...states.values()]).toMatchObject([
      { status: "present", digest: `git-${second}`, archived: false },
      { status: "present", digest: `git-${first}` },
      { status: "gone" },
      { status: "gone" },
      { status: "unknown" },
      { status: "unknown" },
    ]);
    expect(github.count()).toBe(1);
  });

  test("asks nothing without a token", async () => {
    expect((await refreshRepositories(github.upstream(), ["github:a/b"])).get("github:a/b")).toEqual({
      status: "unknown",
    });
    expect(github.count()).toBe(0);
  });

  test("sees the rate limit inside an HTTP 200, over real HTTP", async () => {
    const { url, close } = await serve(github);
    github.remaining = 0;
    const upstream = { ...github.upstream("token"), baseUrl: url, fetch };
    await expect(refreshRepositories(upstream, ["github:a/b"]).finally(close)).rejects.toMatchObject({
      code: "rate-limited",
    });
    expect(github.requests).toMatchObject([{ path: "/graphql", status: 200 }]);
  });
});

describe("a 403", () => {
  const ask = (response: Response) =>
    fetchRepository({ ...github.upstream("token"), fetch: async () => response }, "github:a/b", new AnswerCache());

  test.each(["dmca", "tos"] as const)("for a repository blocked for %s is no rate limit", async (blocked) => {
    github.add("acme/files", { blocked });
    expect(await fetchRepository(github.upstream(), "github:acme/files", new AnswerCache())).toBeNull();
  });

  test("for a secondary limit waits as long as it is told, or else a minute", async () => {
    const body = { message: "You have exceeded a secondary rate limit." };
    const told = Response.json(body, { status: 403, headers: { "retry-after": "12" } });
    await expect(ask(told)).rejects.toMatchObject({ code: "rate-limited", retryAfterSeconds: 12 });
    await expect(ask(Response.json(body, { status: 403 }))).rejects.toMatchObject({ retryAfterSeconds: 60 });
  });

  test("for anything else is a failure, not a missing repository", async () => {
    await expect(ask(new Response("Forbidden", { status: 403 }))).rejects.toThrow("check GITHUB_TOKEN");
  });
});

test.each([
  [{ is_verified: true, blog: "https://www.Acme.example/about" }, "acme.example"],
  [{ is_verified: true, blog: "acme.example" }, "acme.example"],
  [{ is_verified: true, blog: "" }, null],
  [{ is_verified: false, blog: "https://stripe.com" }, null],
  [{ blog: "https://stripe.com" }, null],
])("the organisation %j has the verified domain %s", async (organisation, domain) => {
  github.organisations.acme = organisation;
  expect(await fetchVerifiedDomain(github.upstream(), "acme", new AnswerCache())).toBe(domain);
});

describe("issue response time", () => {
  const opened = (daysAgo: number, answeredAfterHours?: number) => {
    const openedAt = hoursAfter(NOW, -24 * daysAgo);
    return { openedAt, answeredAt: answeredAfterHours ? hoursAfter(openedAt, answeredAfterHours) : undefined };
  };

  test.each([
    ["is the median of maintainers' answers", [opened(30, 2), opened(20, 5), opened(10, 90)], 5],
    [
      "leaves out pull requests and old issues",
      [opened(400, 1), { ...opened(20, 1), pullRequest: true }, opened(10, 8)],
      8,
    ],
    ["counts an ignored issue with its age", [opened(10)], 240],
    ["is unknown while the only issue is new", [opened(1)], null],
    ["is unknown without issues", [], null],
  ])("%s", async (_, issues, hours) => {
    github.add("acme/files", { issues });
    expect(await fetchIssueResponseHours(github.upstream(), placeOf("github:acme/files"), NOW)).toBe(hours);
  });
});
