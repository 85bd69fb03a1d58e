import { extractContent } from "../../extract/extract-content.ts";
import type { FileTree } from "../../extract/file-tree.ts";
import { withinLimit } from "../../extract/tools/surface.ts";
import type { Content } from "../../model/content.ts";
import { describeGap, type Gap } from "../../model/gap.ts";
import { plainText } from "../../model/text.ts";
import { judgeContent } from "../../rules/tools/judge-tools.ts";
import type { Absent, ScanContext } from "../outcome.ts";
import { DependencyOpener } from "../packages/open-dependencies.ts";
import type { Workspace } from "../repository/workspace.ts";

/** Reads a server or skill from its files, or says why there is none in them. */
export async function readContent(
  tree: FileTree,
  context: ScanContext,
  workspace?: Workspace,
): Promise<Content | Absent> {
  const dependencies = new DependencyOpener(context, workspace);
  context.onProgress?.("reading its tools");
  const read = await extractContent(tree, dependencies);
  if (read.kind === "neither") return neither(read.gaps);
  const content = keepRiskiest(read);
  if (dependencies.opened.length === 0) return content;
  return { ...content, surface: { ...content.surface, readFrom: dependencies.opened } };
}

/** Past the limit on tools, a harmless crowd must not push a dangerous one out of the record. */
export function keepRiskiest(content: Content): Content {
  return withinLimit(content, (whole) => judgeContent(whole).tools.map(({ name }) => name));
}

function neither([gap]: (Gap | string)[]): Absent {
  if (gap === undefined) {
    return {
      status: "absent",
      reason: "not-a-server",
      message: "It is not an MCP server or a skill, going by its files.",
    };
  }
  const message = `No MCP server or skill was found in it, but not all of it could be read. ${typeof gap === "string" ? plainText(gap, 300) : describeGap(gap)}`;
  return { status: "absent", reason: "not-readable", message };
}
