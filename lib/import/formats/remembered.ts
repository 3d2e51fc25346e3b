/** Records that are keyed by ids bring new texts without end. */
const MOST_TEXTS = 2000;
const LONGEST_TEXT = 1000;

/** A pure function of a name or a label, which a file repeats on every row. */
export function remembered<T extends object | string>(work: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    const result = work(text);
    if (results.size >= MOST_TEXTS) results.clear();
    if (text.length <= LONGEST_TEXT) results.set(text, result);
    return result;
  };
}
