import { setTimeout as sleep } from "node:timers/promises";
import type { RunRecord } from "./record";

/** Results that arrive within this time of a save share the next one. Each save makes the study's pages count again. */
const PAUSE_MS = 1000;
/** Long enough in all for a server to restart. */
const RETRY_WAITS_MS = [500, 1000, 2000, 4000, 8000];

/** Stores results as they arrive. Storing one twice adds nothing, so a save whose fate is unknown is simply repeated. */
export class Saver {
  /** Paid for, and not yet known to be stored. */
  readonly unsaved: RunRecord[] = [];
  failure: unknown = null;
  private saving: Promise<void> | null = null;
  private readonly finishing = new AbortController();

  constructor(
    private readonly store: (records: RunRecord[]) => Promise<void>,
    private readonly retryWaits = RETRY_WAITS_MS,
  ) {}

  add(record: RunRecord): void {
    this.unsaved.push(record);
    this.saving ??= this.drain();
  }

  /** Resolves once everything is stored, or saving has failed for good. */
  async finish(): Promise<void> {
    this.finishing.abort();
    await this.saving;
  }

  private async drain(): Promise<void> {
    const waits = [...this.retryWaits];
    while (this.unsaved.length > 0) {
      const records = [...this.unsaved];
      try {
        await this.store(records);
        this.unsaved.splice(0, records.length);
        waits.splice(0, waits.length, ...this.retryWaits);
        await sleep(PAUSE_MS, undefined, { signal: this.finishing.signal }).catch(() => undefined);
      } catch (error) {
        const wait = waits.shift();
        // `saving` stays set, so nothing more is tried.
        if (wait === undefined) {
          this.failure = error;
          return;
        }
        await sleep(wait);
      }
    }
    this.saving = null;
  }
}
