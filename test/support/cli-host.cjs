// Runs the built CLI again and again in one process, which saves Node's start-up and keeps compiled code warm.
// Each run gets new copies of the CLI's modules, and its own arguments, environment and folder. It ends as a process
// would, when the event loop is empty. A run that exits or crashes takes this process with it. See cli-pool.ts.
const { subscribe } = require("node:diagnostics_channel");
const { createReadStream, readFileSync } = require("node:fs");
const http = require("node:http");
const { dirname, join, resolve } = require("node:path");
const { compileFunction } = require("node:vm");

const ENTRY = join(__dirname, "../../dist/policylayer.js");
const compiled = new Map();
const timers = new Set();
const children = new Set();

// What a process would drop as it ends must not fire during a later run.
for (const name of ["setTimeout", "setInterval"]) {
  const start = globalThis[name];
  globalThis[name] = (...args) => {
    const timer = start(...args);
    timers.add(timer);
    return timer;
  };
}
AbortSignal.timeout = (milliseconds) => {
  const controller = new AbortController();
  const reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
  setTimeout(() => controller.abort(reason), milliseconds).unref();
  return controller.signal;
};
subscribe("child_process", ({ process: child }) => {
  children.add(child.once("close", () => children.delete(child)));
});

process.on("disconnect", () => process.exit());
process.on("message", ({ argv, env, cwd }) => {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, ...argv];
  let stdin;
  const get = () => (stdin ??= createReadStream("", { fd: 0, autoClose: false }));
  Object.defineProperty(process, "stdin", { configurable: true, get });
  const listeners = countListeners();
  process.channel.unref();
  // Only the end of a process closes the pipes to its children, and takes its handlers away.
  process.once("beforeExit", () => children.size === 0 && countListeners() === listeners && finish());
  load(ENTRY, new Map());
});

function load(file, modules) {
  if (modules.has(file)) return modules.get(file).exports;
  const module = { exports: {} };
  modules.set(file, module);
  if (!compiled.has(file)) {
    const parameters = ["module", "exports", "require", "__filename", "__dirname"];
    compiled.set(file, compileFunction(readFileSync(file, "utf8"), parameters, { filename: file }));
  }
  const requireHere = (name) => (name.startsWith(".") ? load(resolve(dirname(file), name), modules) : require(name));
  compiled.get(file)(module, module.exports, requireHere, file, dirname(file));
  return module.exports;
}

function countListeners() {
  return process.eventNames().reduce((count, name) => count + process.listenerCount(name), 0);
}

function finish() {
  for (const timer of timers) clearTimeout(timer);
  timers.clear();
  http.globalAgent.destroy();
  process.stdout.removeAllListeners("error");
  // Input that was left unread is not the next run's.
  readFileSync(0);
  process.chdir(__dirname);
  process.channel.ref();
  process.send(Number(process.exitCode ?? 0));
  process.exitCode = undefined;
}
