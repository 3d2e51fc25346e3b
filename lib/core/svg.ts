import { displayLine } from "./text";

export const INK = "#1a1d23";
export const MUTED = "#596170";
export const RULE = "#c9ced6";

/** Any text, made fit for XML, which has no way to write control characters, U+FFFE or U+FFFF. */
export function escapeXml(text: string): string {
  return displayLine(text)
    .replace(/[\ufffe\uffff]/g, "\ufffd")
    .replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

export type Attributes = Record<string, string | number>;

/** `children` are markup already. */
export function element(name: string, attributes: Attributes, ...children: string[]): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === "number" ? Number(value.toFixed(1)) : escapeXml(value)}"`,
  );
  return `<${name}${written.join("")}>${children.join("")}</${name}>`;
}

export const tooltip = (words: string) => element("title", {}, escapeXml(words));

export const text = (words: string, attributes: Attributes) => element("text", attributes, escapeXml(words));

/** An estimate, as there is no font to measure. East Asian scripts and emoji take a full square. */
export function textWidth(words: string, size: number): number {
  return Array.from(words).reduce((sum, letter) => sum + size * (letter >= "\u2e80" ? 1 : 0.58), 0);
}

/** Text cut to `room` pixels, with the whole of it as a tooltip. */
export function fittedText(words: string, room: number, size: number, attributes: Attributes): string {
  const sized = { "font-size": size, ...attributes };
  if (textWidth(words, size) <= room) return text(words, sized);
  let kept = "";
  for (const letter of words) {
    if (textWidth(`${kept}${letter}…`, size) > room) break;
    kept += letter;
  }
  return element("text", sized, tooltip(words), escapeXml(`${kept}…`));
}
