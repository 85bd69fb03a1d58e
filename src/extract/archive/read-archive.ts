import { type Chunks, concat } from "../../model/bytes.ts";
import { ScanFailure } from "../../model/failure.ts";
import type { FileTree } from "../file-tree.ts";
import { ChunkBuffer } from "./chunk-buffer.ts";
import { type CollectOptions, Collector } from "./collector.ts";
import { gunzip } from "./gunzip.ts";
import { createHasher, type Hasher } from "./integrity.ts";
import { LIMITS, megabytes } from "./limits.ts";
import { collectTar } from "./tar.ts";
import { collectZip } from "./zip.ts";

export type ArchiveFormat = "tar.gz" | "tar" | "zip";

export interface ArchiveOptions extends CollectOptions {
  format: ArchiveFormat;
  /** The published hash, as `<algorithm>-<base64>`. No tree is returned unless the bytes match it. */
  integrity?: string;
}

export interface Archive {
  tree: FileTree;
  digest: string;
}

/** Reads an archive as it arrives. Whatever is wrong with it is a `ScanFailure`. */
export async function readArchive(chunks: Chunks, options: ArchiveOptions): Promise<Archive> {
  const collector = new Collector(options);
  const hasher = createHasher(options.integrity);
  const bytes = hashed(limited(chunks, LIMITS.downloadBytes), hasher);
  if (options.format === "zip") await collectZip(await ChunkBuffer.from(limited(bytes, LIMITS.zipBytes)), collector);
  else await collectTar(options.format === "tar" ? bytes : gunzip(bytes), collector);
  return { digest: hasher.finish(), tree: collector.finish() };
}

/** Tells the format from a file's first 512 bytes. */
export function sniffFormat(start: Uint8Array): ArchiveFormat | undefined {
  if (start[0] === 0x1f && start[1] === 0x8b) return "tar.gz";
  if (start[0] === 0x50 && start[1] === 0x4b) return "zip";
  return String.fromCharCode(...start.subarray(257, 262)) === "ustar" ? "tar" : undefined;
}

/** All the chunks in one piece, unless that would be larger than `largest`. */
export async function whole(chunks: Chunks, largest: number): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for await (const chunk of limited(chunks, largest)) pieces.push(chunk);
  return concat(pieces);
}

async function* hashed(chunks: Chunks, hasher: Hasher): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    hasher.update(chunk);
    yield chunk;
  }
}

export async function* limited(chunks: Chunks, largest: number): AsyncGenerator<Uint8Array> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > largest) throw new ScanFailure("too-large", `The archive is over ${megabytes(largest)}.`);
    yield chunk;
  }
}
