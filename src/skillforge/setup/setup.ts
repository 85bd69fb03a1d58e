import type { Machine } from "../../clients/machine.ts";
import { isPositional, type Need } from "../../model/need.ts";
import type { InstallRequest } from "../integrate/integrator.ts";
import { Refusal } from "../refusal.ts";
import type { Setup } from "../store/records.ts";
import { referenceTo, withPlainReferences } from "./references.ts";
import { holdsSecret, isSecret, variableHolding } from "./secrets.ts";

/** What the user gives a server, as typed. It may hold secrets: never print or store it. */
export interface SetupInput {
  /** Undefined keeps the arguments that it has. */
  args?: string[];
  /** A name without a value passes on the client's variable of that name. */
  env: [name: string, value?: string][];
  headers: [name: string, value: string][];
  /** Variables and headers to take out, and needs to do without. */
  without: string[];
}

export interface Settled {
  setup: Setup;
  /** Secrets that were typed, by the variable that is written in their place. Only a trial start uses them. */
  withheld: Record<string, string>;
}

export const NOTHING_GIVEN: SetupInput = { env: [], headers: [], without: [] };
export const NO_SETUP: Setup = { args: [], env: {}, headers: {}, without: [], own: [] };

/** Variables that steer a shell, a loader or a runner rather than the server. */
const STEERING =
  /^(?:(?:LD|DYLD|NPM_CONFIG|UV|PIP|GIT|BASH|DOCKER)_|NODE_(?!ENV$)|PYTHON(?!UNBUFFERED$|UTF8$)|(?:PATH|HOME|ENV|IFS|SHELL)$)/i;

export function changesWhatRuns(name: string): boolean {
  return STEERING.test(name);
}

/** The earlier settings with the given ones over them. Each secret that was typed becomes a reference. */
export function mergeSetup(
  { candidate, client, given }: Pick<InstallRequest, "candidate" | "client" | "given">,
  earlier: Setup,
  machine: Machine,
): Settled {
  const { name: server, needs = [] } = candidate;
  const withheld: Settled["withheld"] = {};
  const withhold = (variable: string, value: string): string => {
    withheld[variable] = value;
    return referenceTo(variable);
  };
  const holderOf = (value: string, purpose: string): string =>
    variableHolding(value, machine) ??
    `${server}_${purpose}`.replace(/\W+/g, "_").replace(/_+/g, "_").replace(/^\d/, "_$&").toUpperCase();
  const isWithheld = (kind: Need["kind"], name: string, value: string): boolean =>
    isSecret(name, value, !!needNamed(needs, kind, name)?.secret, machine);

  const env = given.env.map(([name, typed = referenceTo(name)]) => {
    const value = withPlainReferences(typed);
    const mayRename = !!client.variables && machine.env[name] !== typed;
    const holder = (mayRename && variableHolding(typed, machine)) || name;
    return [name, isWithheld("variable", name, value) ? withhold(holder, typed) : value];
  });
  const headers = given.headers.map(([name, typed]) => {
    const value = withPlainReferences(typed);
    const [, scheme = "", secret = ""] = /^((?:bearer|basic|token) )?(.*)$/is.exec(typed) ?? [];
    return [name, isWithheld("header", name, value) ? scheme + withhold(holderOf(secret, name), secret) : value];
  });
  const args = given.args?.map(withPlainReferences).map((word, at, all) => {
    const need = needOfArgument(needs, all, at);
    const [, option = "", secret = ""] = /^(--?[\w-]+=)?(.*)$/s.exec(word) ?? [];
    const name = option.slice(0, -1) || (!word.startsWith("-") && /^--[\w-]+$/.exec(all[at - 1] ?? "")?.[0]) || "";
    if (!holdsSecret(all, at) && !isSecret(name, secret, !!need?.secret, machine)) return word;
    return option + withhold(holderOf(secret, need?.name ?? (name || `argument_${at + 1}`)), secret);
  });

  const named = [...given.env, ...given.headers].map(([name]) => name);
  const stays = (name: string): boolean => !given.without.includes(name) && !named.includes(name);
  const kept = (values: Setup["env"]): string[][] => Object.entries(values).filter(([name]) => stays(name));
  const setup: Setup = {
    args: args ?? earlier.args,
    env: Object.fromEntries([...kept(earlier.env), ...env]),
    headers: Object.fromEntries([...kept(earlier.headers), ...headers]),
    without: [...new Set([...earlier.without.filter(stays), ...given.without])],
    own: earlier.own.filter(stays),
  };
  refuseSteering([...Object.keys(setup.env), ...setup.own]);
  return { setup, withheld };
}

/** The required needs that these settings leave open. */
export function unmetNeeds(needs: Need[], { args, env, headers, without, own }: Setup): Need[] {
  const given = new Set(args.map((_, at) => needOfArgument(needs, args, at)));
  const names = [...Object.keys(env), ...Object.keys(headers), ...own];
  const isMet = (need: Need): boolean =>
    need.kind === "argument"
      ? given.has(need) || args.includes(need.name)
      : names.some((name) => needNamed([need], need.kind, name));
  return needs.filter((need) => need.required && !isMet(need) && !without.includes(need.name));
}

/** The need whose value this word is. */
function needOfArgument(needs: Need[], words: string[], at: number): Need | undefined {
  const optionAt = (place: number): Need | undefined => {
    const word = words[place] ?? "";
    const option = word.startsWith("-") ? /^[^=]+(?==)/.exec(word)?.[0] : words[place - 1];
    return option?.startsWith("-") ? needNamed(needs, "argument", option) : undefined;
  };
  const plain = [...words.keys()].filter((place) => !words[place]?.startsWith("-") && !optionAt(place));
  return optionAt(at) ?? needs.filter(isPositional)[plain.indexOf(at)];
}

function needNamed(needs: Need[], kind: Need["kind"], name: string): Need | undefined {
  const fold = (text: string): string => (kind === "header" ? text.toLowerCase() : text);
  return needs.find((need) => need.kind === kind && fold(need.name) === fold(name));
}

function refuseSteering(names: string[]): void {
  const name = names.find(changesWhatRuns);
  if (name === undefined) return;
  const fault = `${name} decides what code is run, so with it the entry might not start what was reviewed.`;
  throw new Refusal("cannot-install", `${fault} If the entry has it already, --without ${name} takes it out.`);
}
