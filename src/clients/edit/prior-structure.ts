import * as z from "zod/mini";
import type { PriorStructure } from "./edit.ts";

export const StoredPriorStructure: z.ZodMiniType<PriorStructure> = z.object({
  depth: z.number(),
  blank: z.optional(z.string()),
  headless: z.optional(z.boolean()),
  file: z.optional(z.enum(["missing", "empty"])),
});
