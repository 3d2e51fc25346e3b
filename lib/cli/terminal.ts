import { once } from "node:events";
import { messageOf, UserError } from "@/lib/core/errors";
import { displayJson, displayLine, displayText } from "@/lib/core/text";

// All output passes through displayText, so that no escape sequence in a log or a file's name reaches the terminal.

export const print = (text: string) => void process.stdout.write(`${displayText(text)}\n`);
export const printAside = (text: string) => void process.stderr.write(`${displayText(text)}\n`);

export function printJson(value: unknown): void {
  process.stdout.write(`${displayJson(JSON.stringify(value, null, 2))}\n`);
}

/** Columns from `firstNumeric` on are aligned to the right. */
export function table(rows: string[][], firstNumeric: number): string {
  const widths: number[] = [];
  for (const row of rows) row.forEach((text, column) => (widths[column] = Math.max(widths[column] ?? 0, text.length)));
  const pad = (text: string, column: number) =>
    column < firstNumeric ? text.padEnd(widths[column] ?? 0) : text.padStart(widths[column] ?? 0);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** One line of progress on standard error: redrawn on a terminal, and added every few seconds to a log. */
export function progressLine() {
  const { isTTY, columns } = process.stderr;
  const interval = isTTY ? 100 : 2000;
  let shownAt = isTTY ? 0 : Date.now();
  return {
    show(text: string): void {
      if (Date.now() - shownAt < interval) return;
      shownAt = Date.now();
      const line = displayLine(text);
      process.stderr.write(isTTY ? `\r\x1b[K${line.slice(0, (columns || 80) - 1)}` : `${line}\n`);
    },
    clear(): void {
      if (isTTY) process.stderr.write("\r\x1b[K");
    },
  };
}

/** A reply's text as it arrives. */
export async function* textOf(response: Response): AsyncGenerator<string> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) yield chunk.value;
}

/** Writes an export no faster than it is read: exactly to a file or a pipe, and made safe for a terminal. */
export async function writeExport(
  chunks: AsyncIterable<string> | Iterable<string>,
  output: NodeJS.WritableStream & { isTTY?: boolean } = process.stdout,
): Promise<void> {
  try {
    for await (const chunk of chunks) {
      if (!output.write(output.isTTY ? displayText(chunk) : chunk)) await once(output, "drain");
    }
  } catch (error) {
    const cause = messageOf(error instanceof Error && error.cause ? error.cause : error).replace(/\.$/, "");
    throw new UserError(
      "unavailable",
      `The export broke off (${cause}). What was written is incomplete: run it again.`,
    );
  }
}
