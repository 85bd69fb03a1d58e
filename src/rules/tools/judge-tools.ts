import type { Content } from "../../model/content.ts";
import type { Finding, JudgedTool } from "../../model/report.ts";
import { type Category, isDangerous, isHighOrWorse, severityRank } from "../../model/scales.ts";
import { compareText, plainText } from "../../model/text.ts";
import { formatLocation, type Parameter, type ToolDefinition } from "../../model/tool.ts";
import { cautionOf } from "../category/caution.ts";
import { type Classification, classifyTool, worstVariant } from "../category/classify.ts";
import { USUAL_SEVERITY } from "../category/severity.ts";
import { wordingDigest } from "../changes/wording-digest.ts";
import { autoRunFindings } from "../code/auto-runs.ts";
import { codeFindings } from "../code/findings.ts";
import { contradiction } from "../effects/findings.ts";
import { type CategoryRaise, raiseByEffects } from "../effects/raise-category.ts";
import { sharedEffectsOf } from "../effects/shared-effects.ts";
import { shownEffects } from "../effects/shown.ts";
import { textFindings } from "../text/findings.ts";
import { estimateTokens } from "./context-tokens.ts";

/** Among tools of one severity, the order in which a reader should meet them. */
const RISKIEST_FIRST: readonly Category[] = ["Financial", "Destructive", "Execute", "Other", "Write", "Read"];
const SHOWN_DESCRIPTION = 300;
const SHOWN_PARAMETERS = 60;
const SHOWN_CHOICES = 50;

export interface JudgedContent {
  /** All of them, riskiest first. */
  tools: JudgedTool[];
  /** Most severe first. */
  findings: Finding[];
}

/** What a tool's wording says, and what its code adds to that. */
interface Weighed {
  tool: ToolDefinition;
  worded: Classification;
  raise: CategoryRaise | undefined;
}

/** Classifies every tool and gathers every finding. The order of the tools given makes no difference. */
export function judgeContent(content: Content): JudgedContent {
  const weighed = weigh(content.tools);
  const contradictions = weighed.flatMap(
    ({ tool, worded, raise }) => (raise && contradiction(tool, worded.category, raise)) ?? [],
  );
  const findings = [
    ...textFindings(content),
    ...codeFindings(content),
    ...autoRunFindings(content),
    ...contradictions,
  ].sort(bySeverity);
  const findingsByTool = new Map<string | undefined, Finding[]>();
  for (const finding of findings) {
    const own = findingsByTool.get(finding.tool) ?? [];
    own.push(finding);
    findingsByTool.set(finding.tool, own);
  }
  const tools = weighed.map((each) => judgeTool(each, findingsByTool.get(each.tool.name) ?? []));
  return { tools: tools.sort(byRisk), findings };
}

/** For a list that comes with no other text and no code. */
export function judgeTools(tools: ToolDefinition[], surface: Content["surface"]): JudgedTool[] {
  return judgeContent({
    kind: "server",
    surface,
    posture: { auth: "unknown" },
    tools,
    texts: [],
    manifest: {},
    code: null,
  }).tools;
}

function weigh(tools: readonly ToolDefinition[]): Weighed[] {
  const classified = tools.map((tool) => ({ tool, worded: classifyTool(tool) }));
  const sharedEffects = sharedEffectsOf(
    classified.flatMap(({ tool, worded }) => (worded.category === "Read" ? tool : [])),
  );
  return classified.map(({ tool, worded }) => ({ tool, worded, raise: raiseByEffects(tool, worded, sharedEffects) }));
}

function judgeTool({ tool, worded, raise }: Weighed, findings: Finding[]): JudgedTool {
  const { category, rule, because } = raise ?? worded;
  const severity = raise ? USUAL_SEVERITY[category] : worded.severity;
  const worst = findings[0]?.severity ?? "Low";
  const escalated = isHighOrWorse(worst) && severityRank(worst) > severityRank(severity);
  const withheld = findings.some((finding) => finding.rule.startsWith("text."));
  const flagged = isDangerous(category) || isHighOrWorse(worst);
  return {
    name: tool.name,
    category,
    severity: escalated ? worst : severity,
    rule,
    because,
    recommendedPolicy: { action: flagged ? "deny" : "allow" },
    highFinding: isHighOrWorse(worst) || undefined,
    caution: flagged ? undefined : cautionOf(tool, { category, rule }),
    ...(withheld ? { withheld } : authorsText(worstVariant(tool))),
    wordingDigest: wordingDigest(tool),
    tokens: estimateTokens(tool),
    location: tool.location && plainText(formatLocation(tool.location)),
    handler: tool.handler ?? "unread",
    effects: shownEffects(tool.effects),
  };
}

/** The author's words, shortened for a record. The evidence keeps them whole. */
function authorsText({ description, parameters, annotations }: ToolDefinition): Partial<JudgedTool> {
  return {
    description: description && plainText(description, SHOWN_DESCRIPTION),
    parameters: parameters.slice(0, SHOWN_PARAMETERS).map(shownParameter),
    annotations: annotations && { ...annotations, title: annotations.title && plainText(annotations.title, 120) },
  };
}

function shownParameter(parameter: Parameter): Parameter {
  return {
    name: plainText(parameter.name, 100),
    type: parameter.type && plainText(parameter.type, 40),
    description: parameter.description && plainText(parameter.description, 160),
    required: parameter.required,
    default: typeof parameter.default === "string" ? plainText(parameter.default, 100) : parameter.default,
    enum: parameter.enum?.slice(0, SHOWN_CHOICES).map((choice) => plainText(choice, 60)),
  };
}

function byRisk(left: JudgedTool, right: JudgedTool): number {
  return (
    severityRank(right.severity) - severityRank(left.severity) ||
    RISKIEST_FIRST.indexOf(left.category) - RISKIEST_FIRST.indexOf(right.category) ||
    compareText(left.name, right.name)
  );
}

function bySeverity(left: Finding, right: Finding): number {
  return (
    severityRank(right.severity) - severityRank(left.severity) ||
    compareText(left.rule, right.rule) ||
    compareText(left.tool ?? "", right.tool ?? "") ||
    compareText(left.location, right.location)
  );
}
