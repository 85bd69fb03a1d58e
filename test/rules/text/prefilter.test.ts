import * as fc from "fast-check";
import { expect, it } from "vitest";
import { Prefilter } from "../../../src/rules/text/prefilter.ts";

const PATTERNS = [
  /\b(?:read|cat)s? (?:the )?file/,
  /colou?r{1,2} (?!red)\w+|hue/,
  /(?:a{0,2}|bc)+ (?<!not )(?=sen[dt])\w+/,
  /[a|b)] x\x60y*z|(?:)|\d/,
  /(?:不要|别)告诉/,
];
const PIECES = [
  "read",
  "cats",
  "the",
  "file",
  "color",
  "colour",
  "red",
  "hue",
  "bc",
  "not",
  "sent",
  "x`z",
  "a",
  "不要告诉",
  " ",
  " ",
];
const prefilter = new Prefilter(PATTERNS, (pattern) => [pattern]);
const candidatesFor = (text) => prefilter.rulesFor(text.match(/[a-z\u0080-\uffff]+/g) ?? []);

it("never passes over a pattern that matches", () => {
  const property = fc.property(
    fc.array(fc.constantFrom(...PIECES), { maxLength: 8 }),
    fc.constantFrom("", " "),
    (pieces, gap) => {
      const text = pieces.join(gap);
      expect(candidatesFor(text)).toEqual(expect.arrayContaining(PATTERNS.filter((pattern) => pattern.test(text))));
    },
  );
  fc.assert(property, { numRuns: 1000 });
});

it("passes over those whose words are missing, and keeps one that needs none", () => {
  expect(candidatesFor("read the manual")).toEqual([PATTERNS[3]]);
});
