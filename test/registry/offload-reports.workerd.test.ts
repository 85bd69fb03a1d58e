import { env } from "cloudflare:workers";
import { expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/registry/runtime/time.ts";
import { NpmStandIn } from "../standins/npm.ts";
import { tableScans } from "./metered-database.ts";
import { FRESH, pass, Rig } from "./rig.ts";

const MANY_TOOLS = Array.from({ length: 45 }, (_, at) => `read_${at}`);

/** A record whose first version has just been superseded. */
async function superseded(tools = ["read_file", "delete_file"]) {
  const npm = new NpmStandIn();
  await npm.publish({ name: "files", tools });
  const rig = new Rig([npm]);
  await rig.scanned("files");
  pass(25 * HOUR);
  await npm.publish({ name: "files", version: "2.0.0", tools: ["read_file"] });
  await rig.crawl();
  const inRows = async () =>
    (await rig.rows("select version from reports where report is not null order by 1")).map(({ version }) => version);
  return { npm, rig, inRows };
}

it.each([[["read_file", "delete_file"]], [MANY_TOOLS]])(
  "an unused version leaves D1, and answers as before",
  async (tools) => {
    const { rig, inRows } = await superseded(tools);
    pass(DAY);
    await rig.crawl();
    expect(await inRows()).toEqual(["1.0.0", "2.0.0"]);
    const paths = ["", "/tools"].map((path) => `/v1/records/npm-files${path}?version=1.0.0`);
    const answers = () => Promise.all(paths.map((path) => rig.get(path, FRESH)));
    const before = await answers();

    pass(2 * DAY);
    const cost = await rig.costOf(() => rig.tick());
    expect(await inRows()).toEqual(["2.0.0"]);
    expect(await answers()).toEqual(before);
    expect(await rig.lookUp("files@1.0.0")).toMatchObject({ report: { version: "1.0.0", toolCount: tools.length } });
    expect((await rig.get("/v1/records/npm-files/versions")).versions).toHaveLength(2);
    expect(await tableScans(env.DB, cost)).toEqual([]);
  },
);

it("a version that is looked up again comes back with no download, and stays while it is asked for", async () => {
  const { npm, rig, inRows } = await superseded();
  pass(3 * DAY);
  await rig.crawl();
  const [{ key }] = await rig.rows("select whole_key as key from reports where version = '1.0.0'");
  const downloads = npm.count(/\.tgz$/);
  for (let day = 0; day < 4; day++) {
    await rig.scanned("files@1.0.0");
    pass(25 * HOUR);
    await rig.crawl();
    expect(await inRows()).toEqual(["1.0.0", "2.0.0"]);
  }
  expect(npm.count(/\.tgz$/)).toBe(downloads);
  // The lookup that prompted the recheck may still be about to read it.
  expect(await env.BUCKET.head(key)).not.toBeNull();
});

it("a report stays in its row until the bucket has taken it", async () => {
  const { rig, inRows } = await superseded();
  pass(3 * DAY);
  rig.env.BUCKET = { list: (options) => env.BUCKET.list(options), put: () => Promise.reject(new Error("R2 is down.")) };
  await rig.tick();
  expect(await inRows()).toEqual(["1.0.0", "2.0.0"]);
  rig.env.BUCKET = env.BUCKET;
  pass(5 * MINUTE);
  await rig.tick();
  expect(await inRows()).toEqual(["2.0.0"]);
});

it("a scan that writes the row meanwhile is not undone", async () => {
  const { rig, inRows } = await superseded();
  pass(3 * DAY);
  const put = async (key: string, text: string) => {
    if (key.startsWith("reports/")) await rig.rows(`update reports set checked_at = ${Date.now()}`);
    return env.BUCKET.put(key, text);
  };
  rig.env.BUCKET = { list: (options) => env.BUCKET.list(options), put };
  await rig.tick();
  expect(await inRows()).toEqual(["1.0.0", "2.0.0"]);
  expect((await env.BUCKET.list({ prefix: "reports/" })).objects).toHaveLength(1);
});

it("a tick moves at most 50, and looks at no more than 2,000", async () => {
  const { rig, inRows } = await superseded();
  const copy = (versions: string[], report: string) =>
    env.DB.prepare(`insert into reports (id, version, checked_at, rules_version, extractor_version, summary, report)
      select reports.id, value, 0, '', '', summary, ${report} from reports, json_each(?) where version = '2.0.0'`)
      .bind(JSON.stringify(versions))
      .run();
  const numbered = (length: number, major: number) => Array.from({ length }, (_, at) => `${major}.1.${at}`);
  await copy(numbered(2000, 0), "null");
  await copy(numbered(60, 1), "report");
  pass(7 * HOUR);
  const left = [];
  for (let tick = 0; tick < 3; tick++) {
    await rig.tick();
    left.push((await inRows()).length);
  }
  expect(left).toEqual([62, 12, 2]);
});
