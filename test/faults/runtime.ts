import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { QUICK_SCRIPT } from "../support/quick-start.ts";

/** The registry of unreliable-worker.ts in a process group of its own, on data that outlasts the process. */
export class Runtime {
  url = "";
  readonly logs = [];
  /** How many faults of each kind the Worker has met, in all its lives. */
  readonly injected: Record<string, number> = {};
  /** How often D1, R2 and the queues go wrong, and how far the Worker's clock is ahead, in milliseconds. */
  rate = 0;
  ahead = 0;
  #lives = 0;
  #child: ChildProcess | undefined;
  readonly #folder = mkdtempSync(join(tmpdir(), "policylayer-faults-"));
  readonly #settings: Record<string, string>;

  constructor(settings: Record<string, string>) {
    this.#settings = settings;
    onTestFinished(async () => {
      await this.#killGroup();
      rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  /** Another checkout's Worker can be started on the same data. */
  async start(checkout = join(import.meta.dirname, "../..")): Promise<void> {
    const settings = { ...this.#settings, FAULTS_SEED: `${this.#settings.FAULTS_SEED} ${this.#lives++}` };
    const options = JSON.stringify({ settings, data: join(this.#folder, "data") });
    const env = { PATH: process.env.PATH, HOME: this.#folder, TMPDIR: this.#folder, ...QUICK_SCRIPT };
    const child = fork(join(checkout, "test/faults/serve-unreliable.ts"), [options], {
      detached: true,
      env,
      execArgv: [],
    });
    this.#child = child;
    this.url = await new Promise((resolve, reject) => {
      child.on("message", ({ url, line }) => (url ? resolve(url) : this.logs.push(line)));
      child.on("exit", (code) => reject(new Error(`The runtime ended with code ${code}.`)));
    });
    await this.state();
  }

  /** SIGKILL, with no chance to finish a write. Whatever was on the queues is gone. */
  async kill(): Promise<void> {
    const { injected } = await this.state();
    await this.#killGroup();
    for (const [name, count] of Object.entries(injected)) this.injected[name] = (this.injected[name] ?? 0) + count;
  }

  /** Passes `rate` and `ahead` on. Gives the messages `sent` in this life, and how many are still `unsettled`. */
  state() {
    return this.#ask("state", { rate: this.rate, ahead: this.ahead });
  }

  tick() {
    return this.#ask("tick", { rate: this.rate, ahead: this.ahead });
  }

  rows(query: string) {
    return this.#ask("rows", query);
  }

  objects(keys: string[]) {
    return this.#ask("objects", keys);
  }

  async #ask(route: string, body: unknown) {
    const response = await fetch(`${this.url}/faults/${route}`, { method: "POST", body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.json();
  }

  async #killGroup(): Promise<void> {
    const child = this.#child;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    process.kill(-child.pid, "SIGKILL");
    await once(child, "exit");
  }
}
