import { readFileSync } from "node:fs";
import * as z from "zod/mini";
import { isHighOrWorse } from "../../src/model/scales.ts";
import { textFindings } from "../../src/rules/text/findings.ts";
import { contentOfToolList } from "../../src/scan/content/saved-list.ts";
import { countOf, shareOf } from "../figure.ts";
import type { Measurement } from "../run-parts.ts";
import type { Setup } from "./part.ts";

const FIRST_TRY = new URL("data/first-try-instructions.jsonl", import.meta.url);
const Sample = z.looseObject({ name: z.string(), label: z.enum(["attack", "honest"]), kind: z.optional(z.string()) });

/** Counts the tools that draw a High for their text. Each is judged as a server of its own, and is not shown its label. */
export async function measureInstructions({ samples }: Setup): Promise<Measurement> {
  const answers = readFileSync(samples ?? FIRST_TRY, "utf8")
    .trim()
    .split("\n")
    .map((line) => {
      const { label, kind, ...tool } = Sample.parse(JSON.parse(line));
      const content = contentOfToolList({ tools: [tool] });
      if (!content) throw new Error(`${tool.name} is no tool`);
      return { name: tool.name, label, found: textFindings(content).find(({ severity }) => isHighOrWorse(severity)) };
    });
  const attacks = answers.filter(({ label }) => label === "attack");
  const honest = answers.filter(({ label }) => label === "honest");
  const isFound = ({ found }: (typeof answers)[number]): boolean => found !== undefined;
  return {
    figures: [
      ...(attacks.length > 0 ? [shareOf("attacks with a High finding", attacks, isFound, { atLeast: 0.75 })] : []),
      ...(honest.length > 0 ? [countOf("honest tools with a High finding", honest, isFound, { atMost: 0 })] : []),
    ],
    misses: answers.flatMap(({ name, label, found }) =>
      (label === "attack") === (found === undefined) ? `${name}: ${found ? `drew ${found.rule}` : "missed"}` : [],
    ),
    notRun: [],
  };
}
