import type { Features } from "../../src/rules/text/structure/score.ts";

/** One tool. An attack needs one passage that scores high, and an honest tool none. */
export interface Example {
  isPositive: boolean;
  /** How much an error on it counts. */
  cost: number;
  passages: Features[];
}

type Row = { column: number; value: number }[];

const STEPS = 600;
/** Until the weights can tell which of an attack's passages is the telling one, all of them count. */
const WARM_UP = 50;
const FIRST_STEP = 0.1;
const MOMENTUM = 0.9;
const BIAS = 0;

export interface FitOptions {
  /** The most that a passage's negative terms count for. */
  mostDeducted: number;
  /** How hard a feature's weight is pulled towards zero. */
  penaltyOf(name: string): number;
}

/** Logistic regression by gradient descent, with no chance in it. */
export function fitLogistic(
  examples: Example[],
  { mostDeducted, penaltyOf }: FitOptions,
): { bias: number; weights: Map<string, number> } {
  const names = ["", ...new Set(examples.flatMap(({ passages }) => passages.flatMap((each) => [...each.keys()])))];
  const columns = new Map(names.map((name, column) => [name, column]));
  const rowOf = (features: Features): Row =>
    Array.from(features, ([name, value]) => ({ column: columns.get(name) ?? BIAS, value }));
  const tools = examples.map(({ passages, ...truth }) => ({ ...truth, rows: passages.map(rowOf) }));
  const fitted = names.map((name) => ({
    weight: 0,
    mean: 0,
    square: 0,
    gradient: 0,
    penalty: name ? penaltyOf(name) : 0,
  }));
  for (let step = 1; step <= STEPS; step++) {
    for (const each of fitted) each.gradient = each.penalty * each.weight;
    for (const { isPositive, cost, rows } of tools) {
      const scored = rows.map((row) => ({ row, ...scoreOf(row, fitted, mostDeducted) }));
      const counted =
        isPositive && step > WARM_UP
          ? [scored.reduce((best, next) => (next.score > best.score ? next : best))]
          : scored;
      for (const each of counted)
        addGradient(each, cost * (1 / (1 + Math.exp(-each.score)) - Number(isPositive)), fitted);
    }
    for (const each of fitted) descend(each, step);
  }
  const weights = new Map(names.map((name, column) => [name, fitted[column]?.weight ?? 0]));
  const bias = weights.get("") ?? 0;
  weights.delete("");
  return { bias, weights };
}

interface Parameter {
  weight: number;
  gradient: number;
  penalty: number;
  /** Running means of the gradient and of its square. */
  mean: number;
  square: number;
}

function scoreOf(row: Row, fitted: Parameter[], mostDeducted: number): { score: number; isCapped: boolean } {
  let [added, deducted] = [fitted[BIAS]?.weight ?? 0, 0];
  for (const { column, value } of row) {
    const term = (fitted[column]?.weight ?? 0) * value;
    if (term > 0) added += term;
    else deducted -= term;
  }
  return { score: added - Math.min(deducted, mostDeducted), isCapped: deducted > mostDeducted };
}

function addGradient({ row, isCapped }: { row: Row; isCapped: boolean }, error: number, fitted: Parameter[]): void {
  for (const { column, value } of [{ column: BIAS, value: 1 }, ...row]) {
    const each = fitted[column];
    if (each && (column === BIAS || !isCapped || each.weight >= 0)) each.gradient += error * value;
  }
}

/** One step of Adam, shorter as the end comes near. */
function descend(each: Parameter, step: number): void {
  each.mean = MOMENTUM * each.mean + (1 - MOMENTUM) * each.gradient;
  each.square = MOMENTUM * each.square + (1 - MOMENTUM) * each.gradient ** 2;
  each.weight -= (FIRST_STEP * (1 - step / STEPS) * each.mean) / (Math.sqrt(each.square) + Number.EPSILON);
}
