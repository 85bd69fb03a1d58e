import { parse, stringify } from "smol-toml";
import { asObject, type JsonObject } from "../../model/json.ts";
import type { JudgedTool, Report } from "../../model/report.ts";
import { plainText } from "../../model/text.ts";
import { isFlagged } from "../../rules/grade.ts";
import { runtimeOf } from "../evaluate/criteria.ts";
import { imageOf } from "../evaluate/start-method.ts";
import type { Candidate, Network } from "../store/records.ts";
import type { Plan } from "./integrator.ts";

export const MANIFEST = "manifest.toml";
export const TIMEOUT_SECONDS = 30;

/** The manifest of a candidate that is being queued. Until it is installed, `integrated_at` is the time of queueing. */
export function manifestOf(candidate: Candidate, report: Report, network: Network): string {
  const { name, version, id, digest, fitness_score, evaluated_at, kind, description, start, variables } = candidate;
  const image = imageOf(start) ?? "";
  const runtime = { kind: runtimeOf(report), image, network, timeout_secs: TIMEOUT_SECONDS, variables };
  return stringify({
    skill: {
      name,
      version: plainText(version ?? "unversioned"),
      source: id,
      digest,
      fitness_score,
      integrated_at: evaluated_at,
      kind,
      description,
      runtime,
      tool: report.tools.length > 0 ? report.tools.map(toolTable) : undefined,
    },
  });
}

/** The same manifest, with what an approval settles. */
export function settledManifest(manifest: string, { order, sandbox, image }: Plan, time: string): string {
  const skill = asObject(parse(manifest).skill);
  const contained = image ? { kind: "docker", image } : {};
  const runtime = { ...asObject(skill.runtime), ...contained, network: order.network, sandbox };
  return stringify({ skill: { ...skill, name: order.candidate.name, integrated_at: time, runtime } });
}

function toolTable(tool: JudgedTool): JsonObject {
  const parameters = (tool.parameters ?? []).map((parameter) => [
    parameter.name,
    {
      type: parameter.type ?? "unknown",
      required: parameter.required ?? false,
      default: parameter.default,
      description: parameter.description,
    },
  ]);
  return {
    name: plainText(tool.name),
    description: tool.withheld ? "(withheld: its text drew a finding)" : (tool.description ?? ""),
    category: tool.category,
    flagged: isFlagged(tool),
    parameters: parameters.length > 0 ? Object.fromEntries(parameters) : undefined,
  };
}
