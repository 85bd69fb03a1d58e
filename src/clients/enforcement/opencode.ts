import { type Decision, isAtLeast, loosest } from "../../policy/presets.ts";
import { fullName, normaliseName } from "../../rules/deny/format-rule.ts";
import type { ConfiguredServer, Scope } from "../client.ts";
import type { Files } from "../files.ts";
import { type Enforcement, isOursToEdit, type ServerRules } from "./enforcement.ts";
import { type Agent, EXPLORE, type Setup, setupsOf } from "./opencode-agents.ts";
import type { Source } from "./opencode-permissions.ts";
import { type RuleList, UNSEEN_TOOL } from "./rule-list.ts";
import { placeOf, type Setting, valueSetting } from "./setting.ts";

/** The keys to set for one tool, and whether they then hold for every agent. */
interface Plan {
  keys: { source: Source; decision: Decision }[];
  holds: boolean;
}

// Its list of exposed tools needs `allow`, which also approves, so new tools are left to `guard`.
export const opencodeEnforcement: Enforcement = { where: "`permission` in `opencode.json`", read };

async function read(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  const { here, elsewhere } = await setupsOf(files);
  const setups = server.scope === "project" ? [here] : [here, elsewhere];
  const spelling = { prefix: `${normaliseName(server.name)}_`, normalises: true, globs: true };
  const listIn = (config: Source, key: string, mapValue: string | boolean): RuleList => ({
    ...placeOf(config, key),
    mapValue,
    ...spelling,
  });
  const effect = (tool: string): Decision =>
    loosest(
      ...setups.flatMap((setup) => setup.agents.map((agent) => effectOn(agent, setup, fullName(spelling, tool)))),
    );
  const plans = (tool: string, decision: Decision, scope?: Scope): Plan[] =>
    (scope === "project" ? [here] : setups).map((setup) =>
      planKeys(setup, targetIn(setup, server, scope), fullName(spelling, tool), decision),
    );
  const write = (tools: string[], decision: Decision, scope?: Scope): Setting[] =>
    tools.flatMap((tool) =>
      plans(tool, decision, scope).flatMap((plan) => settingsOf(plan, fullName(spelling, tool), tool)),
    );
  const usual = targetIn(here, server);
  const editable = here.configs.filter((config) => isOursToEdit(config) && Object.keys(config.values).length > 0);
  return {
    effect,
    newTools: effect(UNSEEN_TOOL),
    lists: editable.flatMap((config) => [listIn(config, "permission", "deny"), listIn(config, "tools", false)]),
    usual: usual && listIn(usual, "permission", "deny"),
    deny: (tools, scope) => write(tools, "deny", scope),
    ask: (tools) => write(tools, "ask"),
    wouldHold: (tool, decision) => plans(tool, decision).every(({ holds }) => holds),
  };
}

function effectOn(agent: Agent, { shared }: Setup, name: string): Decision {
  return agent.permissions.decide(name) ?? shared.decide(name) ?? (agent.name === EXPLORE ? "deny" : "allow");
}

function targetIn({ configs }: Setup, server: ConfiguredServer, scope?: Scope): Source | undefined {
  const wanted = scope ?? (server.scope === "project" ? "project" : "user");
  const inScope = configs.filter((config) => config.scope === wanted);
  return inScope.find(({ file }) => file === server.file) ?? inScope.find(({ primary }) => primary);
}

/** The shared key, and then one for each agent that it would leave looser than is wanted, or than the agent was. */
function planKeys(setup: Setup, target: Source | undefined, name: string, decision: Decision): Plan {
  if (!target) return { keys: [], holds: false };
  const rival = setup.shared.sourceOf(name);
  const targets =
    rival && rival !== target && isOursToEdit(rival) && rival.scope !== "user" ? [target, rival] : [target];
  const isStricter = isAtLeast(setup.shared.decide(name) ?? "allow", decision);
  const shared = isStricter ? setup.shared.decide(name) : setup.shared.decideAfter(name, decision, targets);
  const plan: Plan = { keys: isStricter ? [] : targets.map((source) => ({ source, decision })), holds: true };
  for (const agent of setup.agents) {
    const wanted = effectOn(agent, setup, name) === "deny" ? "deny" : decision;
    if (isAtLeast(agent.permissions.decide(name) ?? shared ?? "allow", wanted)) continue;
    const source = agentTarget(agent, target);
    const after = source && agent.permissions.decideAfter(name, wanted, [source]);
    if (source && after && isAtLeast(after, wanted)) plan.keys.push({ source, decision: wanted });
    else plan.holds = false;
  }
  return plan;
}

/** The strongest config that gives the agent permissions, since only there does a new key come last. */
function agentTarget({ sources }: Agent, target: Source): Source | undefined {
  const own = sources.find(({ file, path }) => file === target.file && path[0] === "agent");
  const isInPlay = (source: Source): boolean => source === own || "permission" in source.values;
  return sources.findLast((source) => isOursToEdit(source) && isInPlay(source));
}

function settingsOf({ keys }: Plan, name: string, tool: string): Setting[] {
  return keys.flatMap(({ source, decision }): Setting[] => {
    const { permission } = source.values;
    const key = valueSetting(placeOf(source, "permission", name), decision, tool);
    return typeof permission === "string"
      ? [{ ...placeOf(source, "permission"), kind: "expand", value: permission }, key]
      : [key];
  });
}
