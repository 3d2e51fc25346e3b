import type { Trial } from "@/lib/core/trial";

/** The first rows of a file are enough to tell, and keep the memory constant. */
const WATCHED_ROWS = 1000;
/** The other formats know where their tool names a run. */
const FREE_FORMATS = ["native", "table"];

/** Notices files of one import that ask the same things, and that only their names tell apart. */
export class Pooling {
  private readonly firstFile = new Map<string, string>();

  watch(path: string, format: string) {
    const keys: string[] = [];
    const watched = FREE_FORMATS.includes(format);
    return {
      add: ({ condition, item, slot }: Trial): void => {
        if (watched && !slot && keys.length < WATCHED_ROWS) keys.push(JSON.stringify([condition, item]));
      },
      /** The warning, if the file needs one. A file of one trial is not a run. */
      finish: (): string[] => {
        if (keys.length < 2) return [];
        const other = keys.map((key) => this.firstFile.get(key)).find((first) => first !== undefined);
        for (const key of keys) if (!this.firstFile.has(key)) this.firstFile.set(key, path);
        if (other === undefined) return [];
        return [
          `It has the same model and conditions as ${other}, so their trials are pooled. ` +
            "If they are different set-ups, import each with its own --set variant=NAME, withdrawing any earlier import of it.",
        ];
      },
    };
  }
}
