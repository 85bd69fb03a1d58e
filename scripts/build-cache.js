import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { ROOT, TOOLCHAIN } from "./setup.js";

export const BUILDS = join(TOOLCHAIN, "builds");

/** They decide how a build resolves and compiles its sources, and are not among them. */
const SETTINGS = ["package-lock.json", "package.json", "tsconfig.json", "src/registry/tsconfig.json"];

/**
 * Runs a build, unless every file that it last read or wrote still holds the same bytes.
 * @param {string} name
 * @param {() => Promise<{read: string[], written: string[]}>} build
 * @returns {Promise<void>}
 */
export async function buildIfChanged(name, build) {
  const stamp = join(BUILDS, `${name}.json`);
  if (isCurrent(stamp)) return;
  const began = Date.now();
  const { read, written } = await build();
  const sources = [...SETTINGS, ...read];
  const files = [...sources, ...written];
  const digest = digestOf(files);
  // A source that was saved meanwhile may be newer than what was built from it.
  if (sources.some((file) => statSync(resolve(ROOT, file)).mtimeMs >= began)) return;
  writeWhole(stamp, JSON.stringify({ files, digest }));
}

/**
 * The files that esbuild read, without the modules that plugins made up.
 * @param {import("esbuild").Metafile} metafile
 * @returns {string[]}
 */
export function sourcesOf({ inputs }) {
  const paths = Object.keys(inputs).filter((path) => !/^(?:[\w-]{2,}|\(disabled\)):/.test(path));
  return paths.map((path) => path.replace(/ with \{.*\}$/, ""));
}

/**
 * Another process may be reading the file, so it appears whole.
 * @param {string} path
 * @param {string} text
 * @returns {void}
 */
export function writeWhole(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}

/**
 * @param {string} stamp
 * @returns {boolean}
 */
function isCurrent(stamp) {
  try {
    const { files, digest } = JSON.parse(readFileSync(stamp, "utf8"));
    return digestOf(files) === digest;
  } catch {
    // There was no build yet, or one of its files is gone.
    return false;
  }
}

/**
 * @param {string[]} files
 * @returns {string}
 */
function digestOf(files) {
  const hash = createHash("sha256");
  for (const file of files) hash.update(`\0${file}\0`).update(readFileSync(resolve(ROOT, file)));
  return hash.digest("hex");
}
