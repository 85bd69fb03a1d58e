import { rmSync } from "node:fs";
import { enforcementOf } from "../../clients/enforcement/list.ts";
import { CLIENTS } from "../../clients/list.ts";
import { replaceFile } from "../../clients/safe-write.ts";
import { decideUnseen } from "../../policy/decide.ts";
import { type Decision, strictest } from "../../policy/presets.ts";
import { type CallTable, callTablePath, type TableServer } from "../hook/call-table.ts";
import type { Agreement } from "./agreements.ts";

/** Writes what the hook reads, for each client that has agreements. */
export function writeCallTables(agreements: Agreement[]): void {
  for (const { id } of CLIENTS) {
    const { hook } = enforcementOf({ id });
    const own = agreements.filter(({ client, readers }) => client === id || readers?.includes(id));
    if (!hook || own.length === 0) {
      rmSync(callTablePath(id), { force: true });
      continue;
    }
    const unseenIn = ({ preset }: Agreement): Decision => decideUnseen({ preset }, hook.canAsk);
    const servers = own.map((agreement): TableServer => {
      const { name, project, file, path, launchText, tools } = agreement;
      const names = hook.names({ name, plugin: agreement.plugin });
      // Where guard judges the server, or nothing can, the hook is there only for the client's other servers.
      const unseen = agreement.hook || agreement.client !== id ? unseenIn(agreement) : "allow";
      return {
        ...{ key: agreement.key, name, project, unseen, prefix: names.prefix },
        calls: tools.map((tool) => {
          // Where the hook cannot ask, a question that was agreed on is the client's own to put.
          const agreed = tool.decision === "ask" && !hook.canAsk && agreement.client === id ? "allow" : tool.decision;
          return [names.of(tool.name), strictest(agreed, tool.hasChanged ? unseenIn(agreement) : "allow"), tool.name];
        }),
        launch: { file, path, text: launchText ?? "" },
      };
    });
    // A server that nobody has checked is one that the user should hear of, where the client lets them.
    const table: CallTable = {
      format: 1,
      unknown: hook.canAsk ? "ask" : "deny",
      ignoresOthers: own.every(({ isAlone }) => isAlone) || undefined,
      projectFiles: hook.projectFiles,
      servers,
    };
    replaceFile(callTablePath(id), JSON.stringify(table));
  }
}
