import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { NpmStandIn } from "../../test/standins/npm.ts";
import { OsvStandIn } from "../../test/standins/osv.ts";
import { serveAll } from "../../test/standins/serve.ts";
import type { Measurement } from "../run-parts.ts";
import { BIN, machineWith, SERVERS, STARTS_A_ROUND, timeRuns } from "./cli.ts";
import { ratioOf } from "./rounds.ts";
import type { Setup } from "./setup.ts";
import { namingOf, packageOf, toolsOf } from "./synthetic.ts";

const run = promisify(execFile);

/** `stack` with no registry, after its first run. The upstreams are stand-ins on loopback, so they add little wait. */
export async function measureNoRegistry({ nodes, rounds, scratch }: Setup): Promise<Measurement> {
  const npm = new NpmStandIn();
  const names = Array.from({ length: SERVERS }, (_, at) => packageOf(namingOf(at)));
  for (const [at, name] of names.entries()) {
    await npm.publish({ name, tools: toolsOf(at).map((tool) => [tool.name, tool.description ?? ""]) });
  }
  const { settings, close } = await serveAll(npm, new OsvStandIn());
  const { POLICYLAYER_NPM_URL, ...others } = settings;
  const { home, project } = machineWith(names, scratch);
  // As for most users, it is npm that knows the address.
  writeFileSync(join(home, ".npmrc"), `registry=${POLICYLAYER_NPM_URL}\n`);
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home, ...others };
  const commands = { node: { args: ["-e", "0"] }, stack: { args: [BIN, "stack"], prints: "with missing rules" } };
  try {
    const figures = [];
    for (const node of nodes) {
      const times = await timeRuns({ node, rounds: rounds * STARTS_A_ROUND, commands }, { cwd: project, env });
      const baseline = `node -e 0 (${(await run(node, ["--version"])).stdout.split(".")[0]})`;
      figures.push(ratioOf(`stack of 20 again / ${baseline}`, times.stack, times.node, "ms", { atMost: 3 }));
    }
    return { figures, misses: [], notRun: [] };
  } finally {
    await close();
  }
}
