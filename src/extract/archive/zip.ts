import { Inflate } from "fflate";
import { crc32, slices } from "../../model/bytes.ts";
import { ScanFailure } from "../../model/failure.ts";
import type { ChunkBuffer } from "./chunk-buffer.ts";
import type { Collector } from "./collector.ts";
import { checkExpansion } from "./gunzip.ts";
import { LIMITS } from "./limits.ts";

// fflate's own unzip trusts declared sizes, checks no checksum and hides links, so only its inflater is used.
interface ZipEntry {
  name: string;
  isLink: boolean;
  isReadable: boolean;
  isStored: boolean;
  crc: number;
  packedSize: number;
  size: number;
  headerAt: number;
}

const END_SIGNATURE = 0x06054b50;
const ENTRY_SIGNATURE = 0x02014b50;
const MAC_ATTRIBUTES_MAGIC = "0,5,22,7";
/** The end record, with the longest comment and some padding. */
const LONGEST_END = 128 * 1024;
const STORED = 0;
const DEFLATED = 8;

export async function collectZip(zip: ChunkBuffer, collector: Collector): Promise<void> {
  let unpacked = 0;
  try {
    const entries = [...listEntries(zip)];
    const stillNeeded = earliestFromEach(entries);
    for (const [index, entry] of entries.entries()) {
      // What is unpacked takes the place of what it was packed in.
      zip.releaseBefore(stillNeeded[index] ?? 0);
      unpacked += entry.size;
      checkExpansion(zip.length, unpacked);
      if (entry.name.endsWith("/") || isMacAttributes(entry, zip)) collector.count();
      else if (entry.isLink) collector.skip(entry.name, "it is a link");
      else if (!entry.isReadable) collector.skip(entry.name, "it is encrypted, or packed in an unusual way");
      else await collector.add(entry.name, entry.size, async () => unpack(entry, zip));
    }
  } catch (error) {
    throw error instanceof ScanFailure ? error : corrupt();
  }
}

function* listEntries(zip: ChunkBuffer): Generator<ZipEntry> {
  const tail = viewOf(zip, Math.max(zip.length - LONGEST_END, 0), Math.min(zip.length, LONGEST_END));
  let end = tail.byteLength - 22;
  while (tail.getUint32(end, true) !== END_SIGNATURE) end--;
  const count = tail.getUint16(end + 10, true);
  let at = tail.getUint32(end + 16, true);
  if (count === 0xffff || at === 0xffffffff) throw new ScanFailure("too-large", "Zip64 archives are not read.");
  for (let index = 0; index < count; index++) {
    const view = viewOf(zip, at, 46);
    if (view.getUint32(0, true) !== ENTRY_SIGNATURE) throw corrupt();
    const nameLength = view.getUint16(28, true);
    const method = view.getUint16(10, true);
    yield {
      name: new TextDecoder().decode(zip.read(at + 46, nameLength)),
      isLink: view.getUint32(38, true) >>> 28 === 0xa,
      isReadable: (view.getUint16(8, true) & 1) === 0 && (method === STORED || method === DEFLATED),
      isStored: method === STORED,
      crc: view.getUint32(16, true),
      packedSize: view.getUint32(20, true),
      size: view.getUint32(24, true),
      headerAt: view.getUint32(42, true),
    };
    at += 46 + nameLength + view.getUint16(30, true) + view.getUint16(32, true);
  }
  // Entries beyond the declared count would be installed by some tools and never read here.
  if (viewOf(zip, at, 4).getUint32(0, true) === ENTRY_SIGNATURE) throw corrupt();
}

/** For each entry, the first offset that it or a later one reads. An index need not be in the order of its files. */
function earliestFromEach(entries: ZipEntry[]): number[] {
  let earliest = Number.POSITIVE_INFINITY;
  const backwards = entries.toReversed().map(({ headerAt }) => {
    earliest = Math.min(earliest, headerAt);
    return earliest;
  });
  return backwards.reverse();
}

/** A Mac zips each file's attributes into a folder of their own. Anything else that is put there is a file like any other. */
function isMacAttributes(entry: ZipEntry, zip: ChunkBuffer): boolean {
  if (!entry.name.startsWith("__MACOSX/") || !entry.isReadable || entry.size > LIMITS.sideFileBytes) return false;
  return unpack(entry, zip).subarray(0, 4).join() === MAC_ATTRIBUTES_MAGIC;
}

/** Writing past the declared size throws, so an entry that lies about it is stopped at once. */
function unpack({ headerAt, packedSize, size, crc, isStored }: ZipEntry, zip: ChunkBuffer): Uint8Array {
  const header = viewOf(zip, headerAt, 30);
  const start = headerAt + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const content = new Uint8Array(size);
  let offset = 0;
  const write = (data: Uint8Array): void => {
    content.set(data, offset);
    offset += data.length;
  };
  const inflater = isStored ? { push: write } : new Inflate(write);
  for (const piece of zip.pieces(start, packedSize)) {
    for (const slice of slices(piece)) inflater.push(slice);
  }
  if (offset !== size || crc32(content) !== crc) throw corrupt();
  return content;
}

function viewOf(zip: ChunkBuffer, start: number, size: number): DataView {
  return new DataView(zip.read(start, size).buffer);
}

function corrupt(): ScanFailure {
  return new ScanFailure("corrupt-archive", "The archive is not a valid zip, or is cut short.");
}
