import type { Client } from "../../clients/client.ts";
import type { Machine } from "../../clients/machine.ts";
import type { JsonObject } from "../../model/json.ts";
import { isNameOf } from "../../model/need.ts";
import { counted } from "../../model/text.ts";
import { findProgram } from "../evaluate/programs.ts";
import { imageOf } from "../evaluate/start-method.ts";
import type { Protection } from "../protector.ts";
import { variablesOf } from "../setup/references.ts";
import type { Candidate, Installation, Setup } from "../store/records.ts";
import type { InstallRequest, Limit, Sandbox } from "./integrator.ts";
import { TIMEOUT_SECONDS } from "./manifest.ts";

const TIMEOUT_SETTINGS: Record<string, JsonObject> = {
  codex: { tool_timeout_sec: TIMEOUT_SECONDS },
  prx: { request_timeout_ms: TIMEOUT_SECONDS * 1000 },
};
const SANDBOX_PROGRAMS = { bubblewrap: "bwrap", docker: "docker" };

export function timeoutSetting({ id }: Client): JsonObject {
  return TIMEOUT_SETTINGS[id] ?? {};
}

/** Which of a server's limits something really enforces, and which the manifest only records. */
export function limitsOf(order: InstallRequest, setup: Setup, { deny, ask }: Protection): Limit[] {
  const { client, sandbox, candidate } = order;
  const timed = client.id in TIMEOUT_SETTINGS;
  const rules = Object.entries({ "deny rules": deny, "ask rules": ask })
    .filter(([, tools]) => tools.length > 0)
    .map(([limit, tools]) => ({
      limit,
      enforced: true,
      detail: `${counted(tools.length, "tool")}, in ${client.name}`,
    }));
  const variables = passedVariables(candidate, setup);
  const passed = variables.length > 0 ? `only ${variables.join(", ")}` : "none of yours";
  const confinement: Limit[] =
    sandbox === "none"
      ? [{ limit: "network", enforced: false, detail: `${order.network}, but there is no sandbox` }]
      : [
          {
            limit: "files",
            enforced: true,
            detail: "the system's programs and a private home; not your home or project",
          },
          { limit: "variables", enforced: true, detail: passed },
          networkLimit(order),
        ];
  const timeout = `${TIMEOUT_SECONDS} s a call, ${timed ? `by ${client.name}` : `but nothing is set in ${client.name}`}`;
  return [
    ...rules,
    ...(candidate.start.kind === "endpoint" ? [] : confinement),
    { limit: "timeout", enforced: timed, detail: timeout },
  ];
}

export function warningsOf(
  order: InstallRequest,
  setup: Setup,
  withheld: Record<string, string>,
  machine: Machine,
): string[] {
  const { client, candidate } = order;
  const referred = variablesOf(setup);
  const isTypedOnly = (name: string): boolean => name in withheld && withheld[name] !== machine.env[name];
  const [typed, unset] = [
    referred.filter(isTypedOnly),
    referred.filter((name) => !isTypedOnly(name) && !machine.env[name]),
  ];
  const unused = candidate.variables.filter((name) => !(name in setup.env) && !setup.own.includes(name));
  const where = `where ${client.name} is started`;
  return [
    ...launchWarnings(order, setup, machine),
    typed.length > 0 &&
      `A secret is never written. The entry refers to ${typed.join(", ")}: set that to what you typed, ${where}.`,
    unset.length > 0 && `The entry refers to ${unset.join(", ")}, which is not set here. Set it ${where}.`,
    unused.length > 0 && `It can read ${unused.join(", ")}. To pass one on: --env ${unused[0]}`,
  ].filter((warning) => typeof warning === "string");
}

function launchWarnings(
  { sandbox, candidate, replaces }: InstallRequest,
  { args }: Setup,
  machine: Machine,
): (string | false)[] {
  const { start, digest } = candidate;
  if (start.kind === "endpoint")
    return [
      "Its code runs elsewhere and can change at any moment. Only its tools were reviewed, and audit compares those.",
    ];
  const isImage = imageOf(start) !== undefined;
  const reach = isImage ? "in a container with Docker's defaults" : "with your files, variables and network";
  return [
    sandbox === "none" && `It will run unsandboxed, ${reach}. The sandbox setting can confine it.`,
    sandbox !== "none" &&
      !hasSandbox(sandbox, machine) &&
      `${SANDBOX_PROGRAMS[sandbox]} was not found here. The server will not start until it is installed.`,
    (sandbox !== "none" || isImage) &&
      args.some((word) => /^(?:--?[\w-]+=)?[~.]*\//.test(word)) &&
      "An argument looks like a path, and it sees none of your files.",
    sandbox === "docker" &&
      !!replaces &&
      replaces.digest !== digest &&
      "It gets a new Docker volume. What it stored stays in the old one.",
    isImage
      ? "Its source was read, not the image. Nothing proves that the image with this digest was built from that source."
      : "The pin covers the server's own code. Its dependencies are resolved when it first starts.",
  ];
}

/** The variables that a sandbox lets in: the credentials that it reads, and those that the user gave it. */
export function passedVariables({ variables }: Candidate, { env, own }: Setup): string[] {
  return [...new Set([...variables, ...Object.keys(env), ...own])].filter((name) => isNameOf("variable", name));
}

export function howItRuns({ start, sandbox }: Installation): string {
  if (start.kind === "endpoint") return "at its own address";
  return sandbox === "none" ? "unsandboxed" : `inside ${sandbox}`;
}

export function hasSandbox(sandbox: Sandbox, machine: Machine): boolean {
  return sandbox !== "none" && findProgram(SANDBOX_PROGRAMS[sandbox], machine) !== undefined;
}

function networkLimit({ sandbox, network }: InstallRequest): Limit {
  if (network === "none") return { limit: "network", enforced: true, detail: "none" };
  return sandbox === "docker"
    ? { limit: "network", enforced: true, detail: "outbound only, to any host: no port is published" }
    : {
        limit: "network",
        enforced: false,
        detail: "outbound only, but it shares this machine's network and can listen",
      };
}
