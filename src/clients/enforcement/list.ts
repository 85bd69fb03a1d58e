import { normaliseName } from "../../rules/deny/format-rule.ts";
import type { Client, ConfiguredServer } from "../client.ts";
import type { Files } from "../files.ts";
import { ampSettings } from "../supported/amp.ts";
import { continueHome } from "../supported/continue.ts";
import { amazonQEnforcement } from "./amazon-q.ts";
import { kiroEnforcement, rooEnforcement } from "./approval-lists.ts";
import { claudeCodeEnforcement } from "./claude-code.ts";
import { clineEnforcement } from "./cline.ts";
import { codexEnforcement } from "./codex.ts";
import { copilotCliEnforcement, vscodeEnforcement } from "./copilot.ts";
import { cursorEnforcement } from "./cursor.ts";
import type { Enforcement, ServerRules } from "./enforcement.ts";
import { type EntryKeys, entryRules, ownLayerStack } from "./entry-lists.ts";
import { geminiEnforcement } from "./gemini.ts";
import { opencodeEnforcement } from "./opencode.ts";
import { prxEnforcement } from "./prx.ts";
import { placeOf } from "./setting.ts";
import { bindingInPart, sharedListRules } from "./shared-lists.ts";
import { windsurfEnforcement } from "./windsurf.ts";
import { zedEnforcement } from "./zed.ts";

const CONTINUE_IN_PART = "Only Continue's command line obeys the list, and not with --auto or --readonly.";

const ENFORCEMENT: Record<string, Enforcement> = {
  "claude-code": claudeCodeEnforcement,
  "claude-desktop": { where: "Settings > Connectors, under the server's tools" },
  codex: codexEnforcement,
  cursor: cursorEnforcement,
  vscode: vscodeEnforcement,
  "copilot-cli": copilotCliEnforcement,
  windsurf: windsurfEnforcement,
  gemini: geminiEnforcement,
  zed: zedEnforcement,
  cline: clineEnforcement,
  roo: rooEnforcement,
  continue: {
    where: "`exclude` in `permissions.yaml`, for the command line only",
    async read(server, files) {
      const file = files.path.join(continueHome(files), "permissions.yaml");
      const list = {
        file,
        format: "yaml" as const,
        scope: "user" as const,
        path: ["exclude"],
        prefix: "",
        globs: true,
      };
      return bindingInPart(await sharedListRules(server, [list], files), CONTINUE_IN_PART);
    },
  },
  // Its default mode ignores `permission.yaml`.
  goose: inEntry("the extension's `available_tools`, which names the tools to keep", {
    only: ["available_tools"],
    whenEmpty: "all",
  }),
  opencode: opencodeEnforcement,
  kiro: kiroEnforcement,
  "amazon-q": amazonQEnforcement,
  amp: {
    where: "`amp.tools.disable` in `settings.json`",
    read(server, files) {
      const spelling = {
        path: ["amp.tools.disable"],
        prefix: `mcp__${normaliseName(server.name)}__`,
        normalises: true,
        globs: true,
      };
      const tables = ampSettings(files).toSorted(
        (a, b) => Number(b.file === server.file) - Number(a.file === server.file),
      );
      return sharedListRules(
        server,
        tables.map((table) => ({ ...placeOf(table), ...spelling })),
        files,
      );
    },
  },
  openclaw: inEntry("`toolFilter.exclude` in the server's entry", {
    deny: ["toolFilter", "exclude"],
    only: ["toolFilter", "include"],
    globs: true,
  }),
  junie: { where: "the action allowlist, by leaving them at `ask` (a `deny` there breaks the file)" },
  "lm-studio": { where: "the chat's Integrations panel, under the server" },
  prx: prxEnforcement,
};

const NO_RULES: ServerRules = { effect: () => "allow", newTools: "allow", lists: [] };

export function enforcementOf({ id }: Pick<Client, "id">): Enforcement {
  return ENFORCEMENT[id] ?? { where: "its own settings" };
}

export async function rulesOf(server: ConfiguredServer, files: Files): Promise<ServerRules> {
  return (await enforcementOf(server.client).read?.(server, files)) ?? NO_RULES;
}

function inEntry(where: string, keys: EntryKeys): Enforcement {
  return { where, read: async (server) => entryRules(ownLayerStack(server), keys) };
}
