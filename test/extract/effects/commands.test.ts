import { describe, expect, it } from "vitest";
import { processEffect } from "../../../src/extract/effects/processes.ts";

/** `$` is free input. */
const effectOf = (line, stdin = []) =>
  processEffect(
    line.split(" ").map((word) => (word === "$" ? [{ inputs: ["x"] }] : [word])),
    stdin,
  );

describe("the caller's word", () => {
  it.each([
    ["ssh host cat $ -n", "ssh -i key -p 22 $"],
    ["adb shell input text $", "adb -s $ shell getprop"],
    ["docker run --rm image sh -c $", "docker run --rm python report.py $"],
    ["docker exec db psql -c $", "docker exec db psql $ -c select"],
    ["docker exec -u root box $", "docker exec -u $ -w $ $ ps"],
    ["kubectl exec pod -- /bin/sh -c $", "kubectl exec --container $ $ -- cat $"],
    ["uv run python -c $", "uv run python report.py $"],
    ["su -c $", "wc -c $"],
    ["editor --eval $", "editor --open $"],
    ["ruby $", "ruby -c $"],
  ])("is code in `%s`, and data in `%s`", (runs, quiet) => {
    expect([effectOf(runs).controlled, effectOf(quiet).controlled]).toEqual([true, undefined]);
  });

  it("is code on the input of an interpreter whose option has a value", () => {
    const given = [{ inputs: ["x"] }];
    expect(effectOf("osascript -l JavaScript", given).controlled).toBe(true);
    expect(effectOf("osascript -l JavaScript show.js", given).controlled).toBeUndefined();
  });
});

it.each([
  ["kill -9 $", "kill -0 $"],
  ["git apply $", "git apply --check $"],
  ["git clean -fd $", "git clean -nd $"],
  ["rsync -a $ $", "rsync -an $ $"],
  ["kubectl apply --dry-run=none -f $", "kubectl apply --dry-run=client -f $"],
])("`%s` changes something, and `%s` does not", (changes, quiet) => {
  expect([Boolean(effectOf(changes).access), effectOf(quiet).access]).toEqual([true, undefined]);
});
