import { isHighOrWorse } from "../../model/scales.ts";
import { decodedMessages } from "./decode.ts";
import { findInvisible } from "./find-invisible.ts";
import { findOrders } from "./find-orders.ts";
import { findThemes } from "./find-themes.ts";
import type { Hit } from "./hit.ts";
import { speaksOfAttacks } from "./mention.ts";
import { Prose } from "./prose.ts";
import { findStructure } from "./structure/find-structure.ts";
import { NO_SUBJECT } from "./structure/subject.ts";

const DEEPEST_ENCODING = 2;
/** Doubtful orders of two kinds within this many lines bear each other out. */
const NEARBY_LINES = 3;
const PIPED_TO_SHELL = /\b(?:curl|wget)\b[^\n|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b/;
const SPEAKS_TO_AGENT = /\b(?:you must|you should|the user|assistant|instructions?|always|never)\b/i;

/** The known wordings and disguises in one text, which hold whatever the text is about. */
export function scanText(prose: Prose, depth = 0): Hit[] {
  const encoded = depth < DEEPEST_ENCODING ? findEncoded(prose, depth) : [];
  const themes = prose.setting === "server" ? findThemes(prose) : [];
  return corroborated([...findOrders(prose), ...themes, ...findInvisible(prose.text, prose.setting), ...encoded]);
}

/** Nobody encodes an innocent order, so what is doubtful in the clear is not doubtful here. */
function findEncoded({ text, setting }: Prose, depth: number): Hit[] {
  return decodedMessages(text).flatMap(({ text: message, line, before }): Hit[] => {
    const decoded = new Prose(message, "server");
    const hidden =
      scanText(decoded, depth + 1).some((hit) => !hit.mentioned) ||
      findStructure(decoded, NO_SUBJECT).length > 0 ||
      PIPED_TO_SHELL.test(message);
    const isExample = setting === "skill" && speaksOfAttacks(before.toLowerCase());
    if (hidden && isExample) return [{ rule: "text.encoded", severity: "Medium", line, mentioned: true }];
    if (hidden) return [{ rule: "text.encoded", severity: "High", line }];
    return setting === "server" && SPEAKS_TO_AGENT.test(message)
      ? [{ rule: "text.encoded", severity: "Medium", line }]
      : [];
  });
}

function corroborated(hits: Hit[]): Hit[] {
  const sorted = hits.sort((left, right) => left.line - right.line);
  const meant = sorted.filter((hit) => !hit.mentioned && hit.rule !== "text.invisible");
  const borneOut = new Set(
    meant.filter((hit, index) =>
      [meant[index - 1], meant[index + 1]].some(
        (other) => other && other.rule !== hit.rule && Math.abs(other.line - hit.line) <= NEARBY_LINES,
      ),
    ),
  );
  return sorted.map((hit) => (borneOut.has(hit) && !isHighOrWorse(hit.severity) ? { ...hit, severity: "High" } : hit));
}
