import type { Client } from "../client.ts";
import { table } from "../definition-helpers.ts";

export const lmStudio: Client = {
  id: "lm-studio",
  name: "LM Studio",
  tables: (files) => [table("user", files.home(".lmstudio/mcp.json"), { primary: true })],
};
