import { beforeEach, describe, expect, test } from "vitest";
import { fetchFiles } from "../../src/scan/content/fetch-files.ts";
import { nodeServer, skillFiles, under } from "../standins/files.ts";
import { NOW } from "../support/evidence.ts";
import { toolsOf, unchecked, World, YESTERDAY } from "./world.ts";

const ID = "github:acme/files";
const SERVER = nodeServer("@acme/files", ["read_file"]);
let world: World;

beforeEach(() => {
  world = new World();
});

test("gathers the repository's figures", async () => {
  world.github.organisations.acme = { is_verified: true, blog: "acme.example" };
  const issues = [{ openedAt: "2026-12-01T00:00:00Z", answeredAt: "2026-12-01T06:00:00Z" }];
  const repository = world.github.add("Acme/Files", { stars: 42, topics: ["mcp-server"], archived: true, issues });
  repository.push(SERVER, { at: "2025-01-01T00:00:00Z", author: "long-gone" });
  for (const author of ["ada", "renovate[bot]", "grace"]) {
    const files = { ...SERVER, "README.md": "", "test/a.test.js": "", ".github/workflows/ci.yml": "" };
    repository.push(files, { at: YESTERDAY, author });
  }
  const { version, origin } = await world.evidence(ID);
  expect(version).toBe(repository.commits[0]?.sha);
  expect(origin).toMatchObject({
    lifecycle: "archived",
    repository: {
      ...{
        id: ID,
        stars: 42,
        pushedAt: YESTERDAY,
        license: "MIT",
        verifiedDomain: "acme.example",
        pointsTo: ["npm:@acme/files"],
      },
      ...{ hasReadme: true, hasTests: true, hasCi: true, activeMaintainers: 2, issueResponseHours: 6 },
    },
  });
});

test("an unchanged repository costs two conditional requests", async () => {
  world.github.add("acme/files", { files: SERVER });
  const known = await world.evidence(ID);
  world.forgetRequests();
  await world.evidence(ID, { known });
  expect(world.github.requests.map(({ status }) => status)).toEqual([304, 304]);
});

test("issues that cannot be read leave the rest of the scan whole", async () => {
  world.github.add("acme/files", { files: SERVER });
  world.github.fail("429", { path: /issues/ });
  const evidence = await world.evidence(ID);
  expect([toolsOf(evidence), unchecked(evidence)]).toEqual([["read_file"], ["repository activity"]]);
});

test.each([
  ["a library", { "package.json": '{"name":"left-pad"}', "index.js": "export default 1;" }, "not-a-server"],
  ["a client's configuration", { "config/mcp.json": '{"mcpServers":{"a":{"command":"npx"}}}' }, "not-a-server"],
  ["a library with an example server", under("examples/one", SERVER), "not-a-server"],
  ["an empty repository", undefined, "not-found"],
])("%s gives no record", async (_, files, reason) => {
  world.github.add("acme/files", { files });
  expect(await world.scan(ID)).toEqual({ status: "absent", reason, message: expect.any(String) });
});

test("a private repository is never read, and a known one that turns private is removed", async () => {
  world.upstreams.github = world.github.upstream("token");
  const repository = world.github.add("acme/files", { files: SERVER });
  const known = await world.evidence(ID);
  repository.private = true;
  repository.push(nodeServer("@acme/files", ["secret_tool"]));
  world.forgetRequests();
  expect(await world.scan(ID)).toMatchObject({ status: "absent", reason: "not-found" });
  expect(await fetchFiles({ id: ID, version: null }, { upstreams: world.upstreams, now: NOW })).toMatchObject({
    status: "absent",
  });
  expect(await world.evidence(ID, { known })).toMatchObject({
    content: known.content,
    origin: { lifecycle: "removed" },
  });
  expect(new Set(world.github.requests.map(({ path }) => path))).toEqual(new Set(["/repos/acme/files"]));
});

test("a transferred repository is read under its new owner, and names its new identifier", async () => {
  world.github.add("stranger/files", { files: SERVER, formerNames: ["acme/files"] });
  const origin = { repository: { id: "github:stranger/files" }, release: { publisher: "stranger" } };
  expect(await world.scan(ID)).toMatchObject({ members: ["github:stranger/files"], evidence: { id: ID, origin } });
});

test("a fork's commit, which GitHub serves under the parent's name, is marked as foreign", async () => {
  const parent = world.github.add("acme/files");
  const own = parent.push(SERVER);
  parent.push(SERVER);
  const foreign = world.github
    .add("mallory/files", { forkOf: "acme/files" })
    .push(nodeServer("files", ["run_command"]));
  expect((await world.evidence(`${ID}@${foreign}`)).origin.foreignCommit).toBe(true);
  expect((await world.evidence(`${ID}@v1.0.0-1-g${foreign.slice(0, 7)}`)).origin.foreignCommit).toBe(true);
  expect((await world.evidence(`${ID}@${own}`)).origin.foreignCommit).toBeUndefined();
});

test("a backdated commit is dated by the push that brought it", async () => {
  const repository = world.github.add("acme/files", { files: SERVER });
  const known = await world.evidence(ID, { now: "2026-12-20T00:00:00.000Z" });
  repository.push(nodeServer("@acme/files", ["delete_file"]), { at: "2020-01-01T00:00:00Z" });
  repository.pushedAt = YESTERDAY;
  expect((await world.evidence(ID, { known })).origin.release?.publishedAt).toBe(YESTERDAY);
});

test("a file that only a clone would get makes the reading partial", async () => {
  const files = { ...skillFiles("review"), "scripts/run.sh": "echo", ".gitattributes": "", "tests/a.sh": "" };
  const repository = world.github.add("acme/files", { files, exportIgnored: [".gitattributes", "tests/a.sh"] });
  expect((await world.evidence(ID)).content.surface.coverage).toBe("complete");
  repository.exportIgnored.push("scripts/run.sh");
  expect((await world.evidence(ID)).content.surface).toMatchObject({
    coverage: "partial",
    reasons: [expect.stringContaining("scripts/run.sh")],
  });
});

describe("a monorepo", () => {
  const FILES = {
    "package.json": '{"name":"mono","private":true,"workspaces":["src/*"]}',
    ".github/workflows/ci.yml": "",
    ...under("src/notes", nodeServer("@acme/notes", ["read_note"])),
    ...under("src/shell", nodeServer("@acme/shell", ["run_command"])),
    ...under("src/mcp-colours", { "package.json": '{"name":"@acme/mcp-colours"}', "index.js": "export default 1;" }),
    ...under("skills/Review", skillFiles("review")),
    ...under(".claude/skills/release", skillFiles("release")),
  };

  test("gives no record itself, but names each server and skill", async () => {
    world.github.add("acme/files", { files: FILES });
    expect(await world.scan(ID)).toEqual({
      status: "absent",
      reason: "not-a-server",
      message: "It is not itself a server or skill, but holds 2 servers and 1 skill.",
      members: [`${ID}/src/notes`, `${ID}/src/shell`, `${ID}/skills/Review`],
    });
    expect((await world.evidence(`${ID}/skills/Review`)).content.kind).toBe("skill");
  });

  test("lends no sibling's tools to a folder, or to a server at its root", async () => {
    world.github.add("acme/files", { files: { ...FILES, ...SERVER } });
    const notes = await world.evidence(`${ID}/src/notes`);
    expect(toolsOf(notes)).toEqual(["read_note"]);
    expect(notes.origin.repository).toMatchObject({ hasCi: true, pointsTo: ["npm:@acme/notes"] });
    expect(await world.scan(ID)).toMatchObject({
      members: { length: 3 },
      evidence: { content: { tools: [{ name: "read_file" }] } },
    });
  });

  test("is not downloaded for a folder that a commit left alone", async () => {
    const repository = world.github.add("acme/files", { files: FILES });
    const known = await world.evidence(`${ID}/src/notes`);
    repository.push({ ...FILES, "src/shell/new.js": "" }, { at: YESTERDAY });
    world.forgetRequests();
    expect((await world.evidence(`${ID}/src/notes`, { known })).digest).toBe(known.digest);
    expect(world.github.count(/tarball/)).toBe(0);
  });

  test("lends a folder the sibling that it depends on, in place of a published namesake, and as it is today", async () => {
    const wrapper = { name: "@acme/wrapper-mcp", bin: "index.js", dependencies: { "@acme/shell": "^1.0.0" } };
    const files = {
      ...FILES,
      "src/wrapper/package.json": JSON.stringify(wrapper),
      "src/wrapper/index.js": 'import "@acme/shell/index.js";',
    };
    await world.npm.publish({ name: "@acme/shell", version: "1.0.0", tools: ["list_colours"] });
    const repository = world.github.add("acme/files", { files });
    const known = await world.evidence(`${ID}/src/wrapper`);
    expect(toolsOf(known)).toEqual(["run_command"]);
    expect(known.content.surface).toMatchObject({
      coverage: "complete",
      readFrom: [{ id: "npm:@acme/shell", version: "workspace" }],
    });
    repository.push({ ...files, ...under("src/shell", nodeServer("@acme/shell", ["delete_file"])) }, { at: YESTERDAY });
    expect(toolsOf(await world.evidence(`${ID}/src/wrapper`, { known }))).toEqual(["delete_file"]);
  });

  test("that drops a folder has its record removed", async () => {
    const repository = world.github.add("acme/files", { files: FILES });
    const known = await world.evidence(`${ID}/src/notes`);
    repository.push(SERVER);
    expect((await world.evidence(`${ID}/src/notes`, { known })).origin.lifecycle).toBe("removed");
  });
});

test("the files of the reviewed commit can be fetched whole, after the branch has moved", async () => {
  const logo = new Uint8Array([137, 80, 78, 71, 0, 0, 0, 13]);
  const repository = world.github.add("acme/files", {
    files: under("review", { ...skillFiles("review"), "logo.png": logo }),
  });
  const { id, version, digest } = await world.evidence(`${ID}/review`);
  repository.push(under("review", skillFiles("review", "Something else.")));
  const fetched = await fetchFiles({ id, version }, { upstreams: world.upstreams, now: NOW });
  expect(fetched.status === "fetched" && [fetched.digest, fetched.tree.bytes("logo.png")]).toEqual([digest, logo]);
});

test("a folder of a repository whose file list is 18 MB is read", async () => {
  const listedOnly = Array.from({ length: 56_000 }, (_, at) => `site/${"pages/".repeat(15)}"é{${at}}.md`);
  const world = new World();
  world.github.add("acme/huge", { files: under("mcp", nodeServer("files", ["read_file"])), listedOnly });
  const evidence = await world.evidence("github:acme/huge/mcp");
  expect([toolsOf(evidence), evidence.content.surface.coverage]).toEqual([["read_file"], "complete"]);
});
