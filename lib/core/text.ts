const CONTROL_PICTURES = 0x2400;

/**
 * Untrusted text made fit to show: control characters become their pictures (NUL is ␀), and characters that reorder
 * or cannot be encoded become U+FFFD. Tabs and line breaks stay. The length is kept, so spans still apply.
 */
export function displayText(text: string): string {
  return text
    .toWellFormed()
    .replace(/[\0-\x08\x0b\x0c\x0e-\x1f]|\r(?!\n)/g, (unit) =>
      String.fromCharCode(CONTROL_PICTURES + unit.charCodeAt(0)),
    )
    .replace(/[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** The same, on one line. */
export function displayLine(text: string): string {
  return displayText(text.replace(/\s+/g, " ")).trim();
}

/** JSON text made fit for a terminal. JSON escapes the C0 controls itself, but not these. */
export function displayJson(json: string): string {
  return json.replace(/[\x7f-\x9f]/g, (unit) => `\\u00${unit.charCodeAt(0).toString(16)}`);
}

/** In code points, as a person or Python would count. */
export function countCharacters(text: string): number {
  return text.length - (text.match(/[\ud800-\udbff][\udc00-\udfff]/g)?.length ?? 0);
}

/** A regular expression's source that matches this text and nothing else. Node 20 has no `RegExp.escape`. */
export const literalPattern = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");
