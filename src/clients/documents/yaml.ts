import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { lineAt } from "../../model/text.ts";
import { Unreadable } from "../machine.ts";
import type { KeyPath, Parsed } from "./document.ts";

export function parseYaml(text: string): Parsed {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const [error] = document.errors;
  if (error) throw new Unreadable("It is not valid YAML.", lineAt(text, error.pos[0]));
  const lineOf = (path: KeyPath): number | undefined => {
    const node = childOf(document.getIn(path.slice(0, -1), true), path.at(-1));
    return isNode(node) && node.range ? lineCounter.linePos(node.range[0]).line : undefined;
  };
  try {
    return { value: document.toJS(), lineOf };
  } catch {
    throw new Unreadable("Its YAML aliases cannot be resolved.");
  }
}

/** Only the field of servers is parsed: the prose in other fields is often not YAML, and clients forgive that. */
export function parseFrontMatter(text: string): Parsed {
  return parseYaml(frontMatterFields(text, /^["']?mcp(?:S|[-_]s)ervers/));
}

/** The front matter with only the fields whose first line fits, and every line in its place. */
export function frontMatterFields(text: string, wanted: RegExp): string {
  const lines = text.split("\n");
  const end = lines.findIndex((line, at) => at > 0 && line.trimEnd() === "---");
  let inField = false;
  const kept = lines.slice(0, lines[0]?.trimEnd() === "---" ? Math.max(end, 0) : 0).map((line) => {
    if (/^(?:[\w"']|---)/.test(line)) inField = wanted.test(line);
    return inField ? line : "";
  });
  return kept.join("\n");
}

function childOf(parent: unknown, key: string | number | undefined): unknown {
  if (isSeq(parent)) return parent.items[Number(key)];
  return isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && `${pair.key.value}` === key)?.key
    : undefined;
}
