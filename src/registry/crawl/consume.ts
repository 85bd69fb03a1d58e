import { ScanFailure } from "../../model/failure.ts";
import { loadArtefact } from "../records/artefact.ts";
import { WriteConflict } from "../records/save-report.ts";
import type { Registry } from "../registry.ts";
import { log, logError } from "../runtime/log.ts";
import { rebuildIndex } from "../search/rebuild.ts";
import { importPiece } from "../snapshot/import.ts";
import { deliver } from "../webhooks/deliver.ts";
import { noteCutOff } from "./failed-scans.ts";
import { refresh, rejudge } from "./rejudge.ts";
import { isSuperseded, runScan } from "./run-scan.ts";
import { sendTasks, Task } from "./tasks.ts";

/** Handles a batch from any of the queues. Each message is settled by itself. */
export async function consume(registry: Registry, batch: MessageBatch): Promise<void> {
  const handle = batch.queue.endsWith("-dead") ? deadLetter : run;
  for (const message of batch.messages) {
    const task = Task.safeParse(message.body).data;
    try {
      if (!task) log("task.unreadable", { level: "warn", queue: batch.queue });
      const delaySeconds = task && (await handle(registry, task));
      if (delaySeconds === undefined) message.ack();
      else message.retry({ delaySeconds });
    } catch (error) {
      if (!(error instanceof WriteConflict))
        logError("task.failed", error, { task: task?.task, attempts: message.attempts });
      // An upstream's failure is left to the next sweep. A lost race or a failed write is soon over.
      if (error instanceof ScanFailure) message.ack();
      else message.retry({ delaySeconds: message.attempts ** 2 });
    }
  }
}

async function run(registry: Registry, task: Task): Promise<number | undefined> {
  if (task.task === "scan") return runScan(registry, task);
  if (task.task === "rejudge") await rejudge(registry, task.id);
  if (task.task === "refresh") await refresh(registry, task.ids);
  if (task.task === "notify") await deliver(registry, task);
  if (task.task === "import") await importPiece(registry, Date.now());
  if (task.task === "reindex") {
    const after = await rebuildIndex(registry, task.after);
    if (after === null) log("reindex.done");
    else await sendTasks(registry.env, "crawl", [{ task: "reindex", after }]);
  }
}

/** Only a scan needs a dead-letter state: the sweep comes round to the other work by itself. */
async function deadLetter(registry: Registry, task: Task): Promise<undefined> {
  if (task.task !== "scan") return void log("task.dead", { level: "warn", task: task.task });
  const startedAt = Date.now();
  const artefact = await loadArtefact(registry, { id: task.id, version: task.version });
  if (!isSuperseded(artefact, task)) await noteCutOff(registry, { task, artefact, startedAt });
}
