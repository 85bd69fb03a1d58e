import { expect, onTestFinished, test } from "vitest";
import { publicNpmRegistries } from "../../src/cli/npm-registry.ts";
import { NpmStandIn } from "../standins/npm.ts";
import { serve } from "../standins/serve.ts";
import { scratchMachine } from "../support/cli.ts";

test("npm's own registry counts as public beside the user's mirror", () => {
  const { env, write } = scratchMachine();
  write("home/.npmrc", "registry=https://me:hunter2@mirror.example/npm/\n");
  const addresses = publicNpmRegistries(env);
  expect(new Set(addresses).size).toBeGreaterThan(1);
  expect(addresses.join()).not.toContain("hunter2");
});

test("a scan follows npm's registry as soon as a file or a variable changes it", async () => {
  const [first, second] = [new NpmStandIn(), new NpmStandIn()];
  await first.publish({ name: "tides", tools: ["read_tide"] });
  await second.publish({ name: "tides", tools: ["delete_tide"] });
  const [one, other] = [await serve(first), await serve(second)];
  onTestFinished(() => Promise.all([one.close(), other.close()]));
  const machine = scratchMachine({ POLICYLAYER_UPSTREAMS: "npm" });
  const tools = async (env = {}) =>
    (await machine.run(["precheck", "npm:tides", "--json"], { env })).json.report.toolNames;
  machine.write("home/.npmrc", `registry=${one.url}\n`);
  expect([await tools(), await tools()]).toEqual([["read_tide"], ["read_tide"]]);
  // biome-ignore lint/suspicious/noTemplateCurlyInString: npm expands it
  machine.write("home/.npmrc", "registry=${MIRROR}\n");
  expect(await tools({ MIRROR: other.url })).toEqual(["delete_tide"]);
  expect(await tools({ MIRROR: one.url })).toEqual(["read_tide"]);
  expect(await tools({ MIRROR: one.url, npm_config_registry: other.url })).toEqual(["delete_tide"]);
});
