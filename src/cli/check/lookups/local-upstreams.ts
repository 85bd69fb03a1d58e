import { enabledUpstreams, readUpstreams, sigstoreRootOf, type Upstreams } from "../../../sources/upstreams.ts";
import { CommandFailure } from "../../command.ts";
import { nodeFetch } from "../../net/node-fetch.ts";
import { cachedNpmRegistry } from "../../state/npm-registry-cache.ts";

/** The upstreams for scans in this process, as the environment sets them. */
export function localUpstreams(env: NodeJS.ProcessEnv = process.env): Upstreams {
  const upstreams = readUpstreams(env, () => nodeFetch);
  if (upstreams.npm || !enabledUpstreams(env).includes("npm")) return upstreams;
  let address: string | undefined;
  upstreams.npm = {
    name: "npm",
    fetch: nodeFetch,
    sigstoreRoot: sigstoreRootOf(env),
    // Asking npm takes longer than many a scan, so it waits until the address is needed.
    get baseUrl(): string {
      address ??= cachedNpmRegistry(env)?.replace(/\/$/, "");
      if (address) return address;
      throw new CommandFailure(
        "no-npm",
        "npm could not say which registry it uses. Install npm, or set POLICYLAYER_NPM_URL.",
      );
    },
  };
  return upstreams;
}
