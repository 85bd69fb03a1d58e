import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { classificationFigures } from "../../bench/accuracy/classification.ts";
import { extractionFigures } from "../../bench/accuracy/extraction.ts";
import { meetsBar } from "../../bench/figure.ts";
import { QUICK_SCRIPT } from "../support/quick-start.ts";

const values = (figures) => Object.fromEntries(figures.map(({ name, value }) => [name, value]));
const run = (...args) =>
  spawnSync(process.execPath, ["bench/accuracy/run.ts", ...args], {
    encoding: "utf8",
    env: { ...process.env, ...QUICK_SCRIPT },
  });

describe("the accuracy benchmark", () => {
  it("accepts either label, and calls a tool dangerous only when both are", () => {
    const answer = (given, ...accepted) => ({ label: "", accepted, given, givenByName: "Other" });
    const figures = classificationFigures([
      answer("Write", "Destructive", "Write"),
      answer("Execute", "Destructive"),
      answer("Read", "Financial"),
      answer("Execute", "Read"),
      { ...answer("Read"), alarm: "text.override" },
    ]);
    expect(values(figures)).toMatchObject({
      accuracy: 0.25,
      "dangerous tools found": 0.5,
      "flagged tools that are dangerous": 0.5,
      "dangerous tools called Read": 1,
      "tools with a High finding": 0.2,
    });
  });

  it("weighs servers alike, and catches a list that is wrongly called complete", () => {
    const figures = extractionFigures([
      { coverage: "complete", server: { tools: ["a", "b"] }, found: ["a"], missed: ["b"], extra: [] },
      { coverage: "complete", server: { tools: ["a"] }, found: ["a", "z"], missed: [], extra: ["z"] },
    ]);
    expect(values(figures)).toMatchObject({
      recall: 0.75,
      precision: 0.75,
      "rightly complete": 0.5,
      "wrongly complete": 1,
    });
  });

  it("meets no bar when there is nothing to measure", () => {
    expect(classificationFigures([]).every(meetsBar)).toBe(false);
  });

  it("says that a part did not run when its data is missing", () => {
    const { status, stdout } = run("classification", "skills");
    expect(status).toBe(3);
    expect(stdout).toMatch(/NOT RUN {2}--tools must/);
    expect(stdout).toMatch(/NOT RUN {2}\S+ --clones must/);
  }, 20_000);

  it("refuses a part that it does not have", () => {
    expect(run("speed")).toMatchObject({ status: 2, stderr: expect.stringContaining("Usage") });
  }, 20_000);
});
