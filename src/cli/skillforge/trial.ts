import { Files } from "../../clients/files.ts";
import { unknownResult } from "../../model/no-record.ts";
import type { Report } from "../../model/report.ts";
import { counted, messageOf, plainText, someOf } from "../../model/text.ts";
import { contentOfToolList } from "../../scan/content/saved-list.ts";
import type { Approved } from "../../skillforge/approval.ts";
import { howItRuns } from "../../skillforge/integrate/limits.ts";
import { installedServer } from "../../skillforge/integrate/tampering.ts";
import { applySuppliedList } from "../check/endpoints/supplied-tools.ts";
import { UsageError, waitSeconds } from "../command.ts";
import { toolsOf } from "../commands/learn.ts";
import { listOwner } from "../learn/apply-list.ts";
import { launchOf } from "../learn/entry-launch.ts";
import { entryListId, listOf } from "../learn/entry-lists.ts";
import { rememberList } from "../state/supplied-lists.ts";
import { confirm } from "../terminal/confirm.ts";
import { layOut } from "../terminal/layout.ts";
import { green, red, yellow } from "../terminal/style.ts";
import { nextStep } from "./candidate-text.ts";
import type { Session } from "./session.ts";

/** What starting a server once showed. */
export type Trial =
  | { started: false; error: string }
  | {
      started: true;
      tools: number;
      matches: boolean;
      /** Live tools that the record lacks, recorded ones that are not live, and those that only live are flagged. */
      added: string[];
      absent: string[];
      riskier: string[];
    };

const DEFAULT_SECONDS = 180;

/** Throws for a wrong `--timeout`, so it is called before anything is changed. */
export function trialMilliseconds({ values }: Session): number {
  if (values.start && values["no-start"]) throw new UsageError("Give --start or --no-start, not both.");
  return Math.min(Math.ceil((waitSeconds(values) || DEFAULT_SECONDS) * 1000), 2 ** 31 - 1);
}

/** Starts the entry that was just written, if the user agrees. `--yes` agrees to a change of files, and runs nothing. */
export async function offerTrial(session: Session, approved: Approved, timeoutMs: number): Promise<Trial | undefined> {
  const { values, forge, progress } = session;
  const { installation, plan } = approved;
  if (installation.kind !== "server" || values["no-start"]) return undefined;
  const mayAsk = !values.yes && process.stdin.isTTY && !plan.download;
  const question = `It is written. Start it once now, ${howItRuns(installation)}, and compare its tools?`;
  if (!values.start && !(mayAsk && (await confirm(question, false)))) return undefined;
  progress.show(`${installation.name}: starting it`);
  const trial = await tryStart(session, approved, timeoutMs).catch(
    (error): Trial => ({ started: false, error: plainText(messageOf(error), 300) }),
  );
  const start_failure = trial.started ? undefined : trial.error;
  forge.log.append("start", installation, sentenceOf(trial), { outcome: trial.started ? "done" : "failed" });
  await forge.store.update(({ installed }) => ({
    installed: installed.map((each) =>
      each.name === installation.name && each.client === installation.client ? { ...each, start_failure } : each,
    ),
  }));
  return trial;
}

export function trialLines(trial: Trial | undefined, { installation }: Approved, session: Session): string[] {
  const { name, kind, client } = installation;
  const configure = (flags: string): string => session.command(`configure ${name} --client ${client} ${flags}`);
  if (!trial) return kind === "server" ? [nextStep("To start it once", configure("--start"))] : [];
  const paint = trial.started ? (trial.matches ? green : yellow) : red;
  const isNews = trial.started && trial.added.length + trial.riskier.length > 0;
  return [
    ...layOut({ text: sentenceOf(trial), paint }),
    ...(trial.started ? [] : [nextStep("To give it settings", configure("--start --env <NAME> -- <arguments>"))]),
    ...(isNews ? [nextStep("To make rules for what it listed", `policylayer protect --client ${client}`)] : []),
  ];
}

async function tryStart({ forge }: Session, { installation, plan }: Approved, timeoutMs: number): Promise<Trial> {
  const files = new Files({ ...forge.machine, cwd: installation.cwd, env: { ...forge.machine.env, ...plan.withheld } });
  const server = await installedServer(installation, files);
  if (!server) throw new Error("Its entry could not be read back.");
  const launch = launchOf(server, files);
  const secrets = [...launch.secrets, ...Object.values(plan.withheld ?? {})];
  const content = contentOfToolList(await toolsOf({ ...launch, secrets }, timeoutMs));
  if (!content) throw new Error("Its answer was no list of tools.");
  const list = listOf(entryListId(server), content, forge.now().toISOString());
  const unknown = unknownResult("local", "not-readable", "");
  const trial = compared(
    plan.order.report,
    applySuppliedList(unknown, { ...list, id: listOwner(server.target) }).report,
  );
  if (trial.added.length + trial.riskier.length > 0) await rememberList(list);
  return trial;
}

function compared(record: Report | undefined, live: Report): Trial & { started: true } {
  const [recorded, listed] = [record?.toolNames ?? [], live.toolNames ?? []];
  const added = listed.filter((name) => !recorded.includes(name));
  const absent = recorded.filter((name) => !listed.includes(name));
  const riskier = live.flaggedToolNames.filter((name) => !record?.flaggedToolNames.includes(name));
  const matches = added.length + absent.length + riskier.length === 0;
  return { started: true, tools: listed.length, matches, added, absent, riskier };
}

function sentenceOf(trial: Trial): string {
  if (!trial.started) return `It did not start. ${trial.error}`;
  const { tools, matches, added, absent, riskier } = trial;
  const parts = Object.entries({ "Not in the record": added, "Not listed": absent, "Flagged only as listed": riskier });
  return [
    `It started, and its list of ${counted(tools, "tool")} ${matches ? "matches" : "differs from"} the record.`,
    ...parts.flatMap(([label, names]) => (names.length > 0 ? `${label}: ${someOf(names)}.` : [])),
  ].join(" ");
}
