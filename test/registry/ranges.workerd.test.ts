import { expect, it } from "vitest";
import { NpmStandIn } from "../standins/npm.ts";
import { Rig } from "./rig.ts";

it("answers for a range with the release that npm would install", async () => {
  const npm = new NpmStandIn();
  await npm.publish({ name: "tides", version: "1.0.0", tools: ["run_command"] });
  await npm.publish({ name: "tides", version: "2.0.0", tools: ["get_tide"] });
  const rig = new Rig([npm]);
  await rig.scanned("npm:tides");

  expect((await rig.lookUp("npm:tides", { version: "^2" })).report.version).toBe("2.0.0");
  expect(await rig.lookUp("npx -y tides@1")).toMatchObject({ status: "unknown", queued: true });
  const { report } = await rig.scanned("npm:tides", { version: ">=1 <2" });
  expect(report).toMatchObject({ version: "1.0.0", flaggedToolNames: ["run_command"] });
  expect((await rig.fetch(report.links.page.replace(/^.*?\/tools/, "/tools"))).status).toBe(200);
  expect(await rig.scanned("npm:tides", { version: "^9" })).toMatchObject({ reason: "no-such-version" });
  expect((await rig.lookUp("npm:tides")).report.version).toBe("2.0.0");
});

it("gives no verdict for a launch line whose record does not cover what runs", async () => {
  const npm = new NpmStandIn();
  await npm.publish({ name: "tides", tools: ["get_tide"] });
  const rig = new Rig([npm]);
  await rig.scanned("npm:tides");
  for (const line of ["npx tides@$VERSION", "npx -p tides ./other.sh", "LD_PRELOAD=a.so npx tides"]) {
    expect(await rig.lookUp(line)).toMatchObject({ status: "unknown", reason: "not-readable", id: "npm:tides" });
  }
});

it.each([
  ["a program that the package lacks", "npm:tides", ["-p", "tides", "tides-mcp"]],
  ["a package that holds only a skill", "npm:charts", ["-y", "charts"]],
])("gives no verdict for %s, however its launch is given", async (_, id, args) => {
  const npm = new NpmStandIn();
  await npm.publish({ name: "tides", tools: ["get_tide"] });
  const files = { "SKILL.md": "---\nname: charts\ndescription: Draws.\n---\nDraw.", "run.js": "console.log(1);" };
  await npm.publish({ name: "charts", manifest: { bin: "run.js" }, files });
  const rig = new Rig([npm]);
  expect((await rig.scanned(id)).verdict.action).toBe("proceed");
  const line = `npx ${args.join(" ")}`;
  const entry = JSON.stringify({ mcpServers: { a: { command: "npx", args } } });
  for (const text of [line, `$ ${line}`, `claude mcp add a -- ${line}`, entry]) {
    expect(await rig.lookUp(text), text).toMatchObject({ status: "unknown", reason: "not-readable", id });
  }
  expect((await rig.lookUp(`npm install ${id.slice(4)}`)).status).toBe("found");
});
