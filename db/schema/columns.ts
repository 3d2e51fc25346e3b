import { customType, integer, text, timestamp } from "drizzle-orm/pg-core";
import { OUTCOMES } from "@/lib/core/trial";

// Postgres refuses NUL, and UTF-8 cannot carry a lone surrogate. Both are stored as the noncharacter U+FDD0 and four
// hex digits, as is U+FDD0 itself, so that any string comes back exactly as it went in.
const UNSTORABLE = /[\0\uFDD0\p{Surrogate}]/gu;
const ESCAPED = /\uFDD0([0-9a-f]{4})/g;

export function toStoredText(value: string): string {
  return value.replace(UNSTORABLE, (unit) => `\uFDD0${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function fromStoredText(value: string): string {
  return value.replace(ESCAPED, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
}

/** Text from outside: any JavaScript string. */
export const anyText = customType<{ data: string; driverData: string }>({
  dataType: () => "text",
  toDriver: toStoredText,
  fromDriver: fromStoredText,
});

/** JSON kept as text, because jsonb refuses NUL and lone surrogates, and reorders keys. */
export const jsonText = customType<{ data: unknown; driverData: string }>({
  dataType: () => "text",
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (value): unknown => JSON.parse(value),
});

/** Text that sorts by bytes, so that order and cursors are the same on every server. */
export const key = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });

export const studyId = () => integer().notNull();
export const outcome = () => text({ enum: OUTCOMES }).notNull();
export const createdAt = () => timestamp({ withTimezone: true }).notNull().defaultNow();
