const FIRST_SLOTS = 1024;
/** Linear probing slows sharply past this. */
const MAX_LOAD = 0.85;
const GROWTH = 1.5;
const MAX_BYTE = 255;

/**
 * Counts how often each digest has been seen, in an open-addressed table of 9 bytes a slot: 11 to 16 bytes a distinct
 * row, where a Map of strings takes about ten times that. It compares 64 bits. Two different rows that share them
 * (about 3 in 10^8 files of a million rows) still get different ids, as an id hashes the row too.
 */
export class Occurrences {
  private keys = new Uint32Array(FIRST_SLOTS * 2);
  /** 0 marks a free slot. */
  private counts = new Uint8Array(FIRST_SLOTS);
  /** The counts that have outgrown a byte. */
  private readonly large = new Map<string, number>();
  private used = 0;

  get bytes(): number {
    return this.keys.byteLength + this.counts.byteLength;
  }

  /** Records one more sighting, and returns how many came before it. */
  next(digest: Buffer): number {
    if (this.used >= this.counts.length * MAX_LOAD) this.grow();
    const high = digest.readUInt32BE(0);
    const low = digest.readUInt32BE(4);
    const slot = this.claim(high, low);
    const count = this.counts[slot] ?? 0;
    if (count === 0) this.used++;
    if (count < MAX_BYTE) {
      this.counts[slot] = count + 1;
      return count;
    }
    const key = `${high} ${low}`;
    const before = this.large.get(key) ?? MAX_BYTE;
    this.large.set(key, before + 1);
    return before;
  }

  /** The slot that holds this key, which is written to a free one if there is none. */
  private claim(high: number, low: number): number {
    const { keys, counts } = this;
    let slot = low % counts.length;
    while (counts[slot] !== 0 && (keys[slot * 2] !== high || keys[slot * 2 + 1] !== low)) {
      slot = (slot + 1) % counts.length;
    }
    keys[slot * 2] = high;
    keys[slot * 2 + 1] = low;
    return slot;
  }

  private grow(): void {
    const { keys, counts } = this;
    this.counts = new Uint8Array(Math.ceil(counts.length * GROWTH));
    this.keys = new Uint32Array(this.counts.length * 2);
    counts.forEach((count, slot) => {
      if (count > 0) this.counts[this.claim(keys[slot * 2] ?? 0, keys[slot * 2 + 1] ?? 0)] = count;
    });
  }
}
