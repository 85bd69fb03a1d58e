import { type ChildProcess, fork } from "node:child_process";
import { closeSync, fstatSync, ftruncateSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { QUICK_NODE } from "./quick-start.ts";

export interface Launch {
  /** The script, and its arguments. */
  argv: string[];
  env: Record<string, string | undefined>;
  cwd: string;
  input: string;
}

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

const idle: Host[] = [];

/** Runs the CLI in a process that has run it before, if one is free. */
export async function runInHost(launch: Launch): Promise<Ended> {
  const host = idle.pop() ?? new Host();
  const ended = await host.run(launch);
  if (host.hasEnded) host.close();
  else idle.push(host);
  return ended;
}

/** A process of cli-host.cjs. Its standard streams are files, since a pipe that has ended cannot serve another run. */
class Host {
  readonly #streams: number[];
  readonly #child: ChildProcess;

  constructor() {
    const folder = mkdtempSync(join(tmpdir(), "policylayer-host-"));
    this.#streams = ["stdin", "stdout", "stderr"].map((name) => openSync(join(folder, name), "a+"));
    const stdio = [...this.#streams, "ipc" as const];
    this.#child = fork(join(import.meta.dirname, "cli-host.cjs"), { env: QUICK_NODE, execArgv: [], stdio });
    // Writing to the host's own handle would move its place in the file.
    this.#streams.push(openSync(join(folder, "stdin"), "a"));
    rmSync(folder, { recursive: true });
  }

  get hasEnded(): boolean {
    return this.#child.exitCode !== null || this.#child.signalCode !== null;
  }

  async run({ input, ...launch }: Launch): Promise<Ended> {
    const [, stdout, stderr, toStdin] = this.#streams;
    writeFileSync(toStdin, input);
    const code = await new Promise<number | null>((resolve) => {
      this.#child.once("message", resolve).once("exit", resolve).send(launch);
    });
    this.#child.removeAllListeners("message").removeAllListeners("exit");
    return { code, stdout: takeText(stdout), stderr: takeText(stderr) };
  }

  close(): void {
    for (const stream of this.#streams) closeSync(stream);
  }
}

function takeText(file: number): string {
  const bytes = Buffer.alloc(fstatSync(file).size);
  readSync(file, bytes, { position: 0 });
  ftruncateSync(file);
  return bytes.toString();
}
