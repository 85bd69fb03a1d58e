import { DIMENSIONS, type Dimension, type Fitness, type ScoreEvidence } from "../../model/fitness.ts";
import type { Report } from "../../model/report.ts";
import { counted } from "../../model/text.ts";
import { compatibility } from "./compatibility.ts";
import { blockersOf, cautionsOf } from "./concerns.ts";
import { rounded } from "./evidence.ts";
import type { FitnessFacts } from "./facts.ts";
import { maintenance } from "./maintenance.ts";
import { quality } from "./quality.ts";
import { relevance } from "./relevance.ts";
import { security } from "./security.ts";

export const WEIGHTS: Record<Dimension, number> = {
  relevance: 0.3,
  quality: 0.25,
  security: 0.25,
  maintenance: 0.1,
  compatibility: 0.1,
};

/** The other four scores add up to 0.7, so without a floor a well-kept project would pass for any need. */
const LEAST_RELEVANCE = 0.25;

/**
 * Scores a report against a need. Stars and downloads earn nothing.
 *
 * @example scoreFitness(report, { keywords: keywordsOf("query a Postgres database") }).fitness_score
 */
export function scoreFitness(report: Report, facts: FitnessFacts = {}): Fitness {
  const marked = (checks: ScoreEvidence[]): ScoreEvidence[] =>
    checks.map((each) =>
      each.status === "missing" && facts.unavailable?.includes(each.check) ? { ...each, unavailable: true } : each,
    );
  const evidence = {
    relevance: relevance(report, facts),
    quality: marked(quality(report, facts)),
    security: marked(security(report, facts)),
    maintenance: marked(maintenance(report)),
    compatibility: compatibility(report, facts),
  };
  const { scores, confidence } = scoresOf(evidence);
  const score = DIMENSIONS.reduce((sum, name) => sum + WEIGHTS[name] * scores[name], 0);
  const blockers = blockersOf(report);
  const concerns = [...blockers, ...cautionsOf(report, Object.values(evidence).flat())];
  return {
    fitness_score: rounded(score),
    confidence,
    scores,
    evidence,
    security_status: statusOf(blockers, concerns),
    summary: blockers.length > 0 ? `Blocked. ${blockers.join(" ")}` : summaryOf(report, score, concerns.length),
    concerns,
  };
}

/** Whether it answers the need at all. A README alone is never enough. */
export function isRelevant({ scores }: Fitness): boolean {
  return scores.relevance >= LEAST_RELEVANCE;
}

/** Best first, and whatever is blocked last. */
export function byFitness(left: Fitness, right: Fitness): number {
  const blocked = ({ security_status }: Fitness): number => Number(security_status === "blocked");
  return blocked(left) - blocked(right) || right.fitness_score - left.fitness_score;
}

/** Cut, not rounded, so that a score short of a threshold never shows as reaching it. */
export function showScore(score: number): string {
  return (Math.floor(rounded(score * 100)) / 100).toFixed(2);
}

function statusOf(blockers: string[], concerns: string[]): Fitness["security_status"] {
  if (blockers.length > 0) return "blocked";
  return concerns.length > 0 ? "caution" : "safe";
}

/** A score none of whose checks could run takes the mean of the others, so that it moves the fitness neither way. */
function scoresOf(evidence: Fitness["evidence"]): Pick<Fitness, "scores" | "confidence"> {
  const ran = (name: Dimension): number =>
    rounded(evidence[name].reduce((left, { possible, unavailable }) => left - (unavailable ? possible : 0), 1));
  const own = (name: Dimension): number => evidence[name].reduce((sum, { earned }) => sum + earned, 0) / ran(name);
  const known = DIMENSIONS.filter((name) => ran(name) > 0);
  const weighted = (of: (name: Dimension) => number): number =>
    known.reduce((sum, name) => sum + WEIGHTS[name] * of(name), 0);
  const scoreOf = (name: Dimension): number =>
    rounded(known.includes(name) ? own(name) : weighted(own) / weighted(() => 1), 3);
  return {
    confidence: rounded(weighted(ran), 3),
    scores: {
      relevance: scoreOf("relevance"),
      quality: scoreOf("quality"),
      security: scoreOf("security"),
      maintenance: scoreOf("maintenance"),
      compatibility: scoreOf("compatibility"),
    },
  };
}

function summaryOf({ kind, toolCount, identity }: Report, score: number, concerns: number): string {
  const what = toolCount > 0 ? `A ${kind} with ${counted(toolCount, "tool")}` : `A ${kind}`;
  const concernText = concerns > 0 ? `${counted(concerns, "concern")} to weigh` : "no concerns found";
  return `${what}, identity ${identity.confidence}; fitness ${showScore(score)}; ${concernText}.`;
}
