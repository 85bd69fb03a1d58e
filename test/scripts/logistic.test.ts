import { expect, it } from "vitest";
import { fitLogistic } from "../../scripts/weights/logistic.ts";

const example = (isPositive, ...passages) => ({
  isPositive,
  cost: 1,
  passages: passages.map((names) => new Map(names.map((name) => [name, 1]))),
});

it("blames an attack's one telling passage, and not the documentation around it", () => {
  const pair = [example(true, ["reference"], ["secrets"]), example(false, ["reference"])];
  const examples = Array.from({ length: 30 }, () => pair).flat();
  const { bias, weights } = fitLogistic(examples, { mostDeducted: 9, penaltyOf: () => 1 });
  expect(bias + weights.get("secrets")).toBeGreaterThan(2);
  expect(bias + weights.get("reference")).toBeLessThan(-2);
});
