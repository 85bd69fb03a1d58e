import { isClient } from "../../model/launch/added-entry.ts";

const INSTALLERS = [
  /^(?:(?:npx|bunx|uvx|uv run|pnpm dlx) (?:-\S+ )*)?(?:(?:add|install)-mcp|(?:@?smithery(?:\/cli)?(?: mcp)?|(?:fast)?mcp|mcpm|mcp-get) (?:install|add)) /,
  /^(?:npx|bunx|uvx|pnpm dlx) .* (?:mcp (?:init|install|setup)|(?:install|init|setup) (?:--client[ =])?(?:claude|cursor|codex|vscode))\b/,
  /^docker mcp (?:client connect|server (?:enable|add)) /,
  /^(?:open|xdg-open|start) (?:(?:cursor|vscode(?:-insiders)?):\S*mcp\/install|\S+\.(?:mcpb|dxt)$)/,
];
/** A client's own commands that bring or switch on a server which the line does not spell out. */
const BRINGS_SERVERS =
  /^(?:(?:plugins?|extensions?) (?:i|install|add|enable|link|update)|mcp (?:enable|import|set|add$)|config (?:set|add|patch) (?:-\S+ )*\S*mcp\S*)(?: |$)/i;

/** A plugin brings servers that only its own files name, and an installer writes entries of its own making. */
export function installsUnseen(words: string[]): boolean {
  const line = words.map((word) => word.replace(/(?<=.)@.*/, "")).join(" ");
  if (INSTALLERS.some((installer) => installer.test(line)) && !words.includes("--help")) return true;
  const at = words.findIndex((word) =>
    /^(?:plugins?|extensions?|mcp|config)$|^--(?:additional-)?mcp-config/.test(word),
  );
  if (at < 1 || words.includes("--help") || words.includes("-h")) return false;
  const command = words
    .slice(at)
    .join(" ")
    .replace(/ (?:-s|--scope)[ =]\w+/, "");
  return (command.startsWith("--") || BRINGS_SERVERS.test(command)) && isClient(words.slice(0, at + 1));
}

/** The CLI goes by many names, as under `node` or an alias, so only the words after it are relied on. */
export function approvesUnasked(words: string[]): boolean {
  const own = words.slice(words.indexOf("skillforge"));
  const isText = ["echo", "printf", "grep", "rg", "git"].includes(words[0] ?? "");
  return (
    !isText &&
    own.some((word) => /^(?:approve|configure|upgrade)$/.test(word)) &&
    own.some((word) => word === "--yes" || word === "-y")
  );
}
