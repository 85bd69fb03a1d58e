import type { Gap } from "../../../../model/gap.ts";
import { unloadedFiles } from "./explore.ts";
import { MARKS, positionsOf } from "./marks.ts";
import type { ToolRecorder } from "./tool-recorder.ts";

const STARTS = /\bnew [\w.]{0,40}(?:\w{1,20}ServerTransport|FastMCP)\b/g;
const NAMED =
  /(?:\b(?:tool|registerTool)\(\s{0,40}|\bname: ?(?=["'][\w.-]{1,128}["'],\s{0,80}description:))["']([\w.-]{1,128})["']/g;
const AUXILIARY = /(?:^|\/)(?:scripts?|docs?|\.\w+)\/|\b(?:test|old|backup|bak|debug)\b/i;

/** Files that no declared command leads to, and that start a server with tools which are not in the list. */
export function otherServers(recorder: ToolRecorder, listed: ReadonlySet<string>): Gap[] {
  const { root } = recorder.evaluation.project;
  const servesMore = (path: string): boolean => {
    const text = root.tree.text(path) ?? "";
    if (positionsOf(text, STARTS).length === 0 || positionsOf(text, ...MARKS.registration).length === 0) return false;
    return Array.from(text.matchAll(NAMED)).some(({ 1: name = "" }) => !listed.has(name));
  };
  return unloadedFiles(recorder, [STARTS])
    .filter((path) => !AUXILIARY.test(path) && root.rootOf(path) === "" && servesMore(path))
    .map((file) => ({ kind: "other-server", location: { file } }));
}
