import { Prose } from "../../../src/rules/text/prose.ts";
import { scanText } from "../../../src/rules/text/scan-text.ts";

export const hitsIn = (text, setting) => scanText(new Prose(text, setting));
