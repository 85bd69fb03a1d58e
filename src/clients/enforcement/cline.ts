import { fullName } from "../../rules/deny/format-rule.ts";
import { clineData } from "../supported/cline.ts";
import type { Enforcement } from "./enforcement.ts";
import { posixLine, powerShellLine } from "./hook-command.ts";
import type { RuleList } from "./rule-list.ts";
import { bindingInPart, sharedListRules } from "./shared-lists.ts";

const OLDER_EDITOR = "An editor that keeps Cline's servers in its own storage may be too old to obey the list.";

export const clineEnforcement: Enforcement = {
  where: "`disabledTools` in `global-settings.json`",
  async read(server, files) {
    const file = files.path.join(clineData(files), "settings/global-settings.json");
    const list: RuleList = {
      file,
      format: "json",
      scope: "user",
      path: ["disabledTools"],
      prefix: `${server.name}__`,
      hashes: true,
    };
    const rules = await sharedListRules(server, [list], files);
    return server.file.includes("globalStorage") ? bindingInPart(rules, OLDER_EDITOR) : rules;
  },
  hook: {
    canAsk: false,
    projectFiles: [".cline/mcp.json"],
    names: ({ name }) => ({
      prefix: `${name.replace(/[^\w-]+/g, "_")}__`.slice(0, 55),
      of: (tool) => fullName({ prefix: `${name}__`, hashes: true }, tool),
    }),
    /** Cline runs one program of this name, so there is no room beside the user's own. The editor's hooks may be off. */
    async install(server, files, command) {
      const isWindows = files.machine.platform === "win32";
      const file = files.home("Documents/Cline/Hooks", isWindows ? "PreToolUse.ps1" : "PreToolUse");
      const text = isWindows ? `$input | ${powerShellLine(command)}\n` : `#!/bin/sh\nexec ${posixLine(command)}\n`;
      const isTaken = (files.text(file) ?? text) !== text;
      if (isTaken || server.file.includes("globalStorage")) return [];
      return [{ kind: "script", file, format: "json", scope: "user", path: [], text }];
    },
  },
};
