import { getProxyForUrl } from "proxy-from-env";
import type { Dispatcher } from "undici";
import { asObject } from "../../model/json.ts";
import type { Fetch } from "../../sources/upstreams.ts";

/** Callers set their own limits, with a signal. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
/** A signal does not end a connection or tunnel that is still being made, which would keep the process alive. */
const CONNECT_MS = 15_000;
const PROXY_SETTING = /(?:https?|all)_proxy$/i;
const CLOSED: unknown[] = ["UND_ERR_SOCKET", "ECONNRESET", "EPIPE"];

let dispatcher: Promise<Dispatcher> | undefined;

/** `fetch` through the proxy that the environment names, which Node's own ignores. It fails with the cause itself. */
export const nodeFetch: Fetch = async (input, init) => {
  const options: RequestInit = Object.assign({ dispatcher: await dispatcherIfProxied() }, init as object);
  const attempt = (): Promise<Response> =>
    fetch(input, options).catch((error) => Promise.reject(asObject(error).cause ?? error));
  // While a long parse blocks this process, the other side may close a kept-alive connection unnoticed.
  return attempt().catch((error) => (CLOSED.includes(asObject(error).code) ? attempt() : Promise.reject(error)));
};

/** Loading undici a second time, beside Node's own copy, takes longer than a recheck. Only a proxy needs it. */
function dispatcherIfProxied(): Promise<Dispatcher> | undefined {
  if (Object.keys(process.env).some((name) => PROXY_SETTING.test(name))) dispatcher ??= createDispatcher();
  return dispatcher;
}

/** The proxy is chosen as in `send`, since undici's own reading of the environment differs from it. */
async function createDispatcher(): Promise<Dispatcher> {
  const { Agent, Pool, ProxyAgent } = (await import("undici")).default;
  return new Agent({
    factory(origin) {
      const uri = getProxyForUrl(String(origin));
      if (!uri) return new Pool(origin, { ...NO_TIMEOUTS, connectTimeout: CONNECT_MS });
      const clientFactory = (proxy: URL, options: object): Dispatcher =>
        new Pool(proxy, { ...options, headersTimeout: CONNECT_MS });
      return new ProxyAgent({ uri, proxyTunnel: false, clientFactory, ...NO_TIMEOUTS });
    },
  });
}
