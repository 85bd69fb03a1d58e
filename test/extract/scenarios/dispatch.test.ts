import { expect, test } from "vitest";
import { DISPATCHERS } from "./effects/dispatchers.ts";
import { scan } from "./scenarios.ts";

test.each(Object.entries(DISPATCHERS))("each tool gets its own handler's effects with %s", async (_, files) => {
  const { flagged, tool } = await scan(files);
  expect([flagged, tool("get_text").handler, tool("get_text").effects[0].kind]).toEqual([
    ["get_size"],
    "read",
    "file-read",
  ]);
});
