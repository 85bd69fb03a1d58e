import { type Chunks, concat } from "../../model/bytes.ts";

/** Bytes to be read at any offset, kept in the chunks that they came in: joining them would hold them twice. */
export class ChunkBuffer {
  readonly #chunks: Uint8Array[] = [];
  readonly #starts: number[] = [];
  #released = 0;
  length = 0;

  static async from(chunks: Chunks): Promise<ChunkBuffer> {
    const held = new ChunkBuffer();
    for await (const chunk of chunks) {
      held.#chunks.push(chunk);
      held.#starts.push(held.length);
      held.length += chunk.length;
    }
    return held;
  }

  /** A copy of so many bytes. Throws if they are not all there. */
  read(start: number, size: number): Uint8Array {
    return concat([...this.pieces(start, size)]);
  }

  /** The same without copying. */
  *pieces(start: number, size: number): Generator<Uint8Array> {
    const end = start + size;
    if (start < (this.#starts[this.#released] ?? 0) || end > this.length) throw new RangeError("No such bytes.");
    for (let index = this.#indexOf(start); (this.#starts[index] ?? end) < end; index++) {
      const from = this.#starts[index] ?? 0;
      yield this.#chunks[index]?.subarray(Math.max(start - from, 0), end - from) ?? new Uint8Array();
    }
  }

  /** Lets go of the chunks that end before an offset. */
  releaseBefore(offset: number): void {
    const first = Math.max(this.#released, this.#indexOf(offset));
    this.#chunks.fill(new Uint8Array(), this.#released, first);
    this.#released = first;
  }

  #indexOf(offset: number): number {
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
