import type { Json } from "@/lib/core/trial";

export const DATE_ORDERS = ["day-first", "month-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const DAY = 86_400_000;
/** As seconds this is the year 5138, and as milliseconds 1973, so no real time is in doubt. */
const FIRST_MILLISECONDS = 1e11;
/** A spreadsheet counts days, and these are 1982 to 2119. As seconds, all would be on the first day of 1970. */
const SERIALS = { first: 30_000, last: 80_000, epoch: Date.UTC(1899, 11, 30) };
const LAST_TIME = Date.UTC(9999, 11, 31);
const MAX_CHARS = 60;

const MONTHS = "january february march april may june july august september october november december".split(" ");
const WEEKDAY = /^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const CLOCK =
  /(?:T|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?([ap]m)? ?(?:Z|UTC|GMT)?([+-]\d\d(?::?\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(20\d\d)(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?<month>[a-z]{3,9})\.?,?[ -]?(?<year>\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/i;

function dayAt(year: string, month: number, day: number): number {
  const date = new Date(Date.UTC(Number(year) + (year.length === 2 ? 2000 : 0), month - 1, day));
  // A date would roll 30 February over into March.
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN;
}

function dayOf(text: string, order: DateOrder): number {
  const [, year, month, day] = YEAR_FIRST.exec(text)?.filter(Boolean) ?? [];
  if (year) return dayAt(year, Number(month), Number(day));
  const [, first, separator, second, last] = YEAR_LAST.exec(text) ?? [];
  // Nobody writes the month first with points.
  if (last && (separator === "." || order === "day-first")) return dayAt(last, Number(second), Number(first));
  if (last) return dayAt(last, Number(first), Number(second));
  const named = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups;
  const index = MONTHS.findIndex((name) => name.startsWith(named?.month?.toLowerCase() ?? "?"));
  return named?.year ? dayAt(named.year, index + 1, Number(named.day)) : NaN;
}

/** Since midnight. A time with no zone is UTC, so that it reads the same on every machine. */
function clockOf([, hour = "", minute = "", second = "00", fraction = "0", half, zone = "Z"]: RegExpExecArray): number {
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const offset = zone.length === 3 ? `${zone}:00` : zone;
  return Date.parse(`1970-01-01T${String(hours).padStart(2, "0")}:${minute}:${second}.${fraction}${offset}`);
}

function numberedTime(number: number): number {
  if (number >= SERIALS.first && number <= SERIALS.last)
    return SERIALS.epoch + Math.round((number * DAY) / 1000) * 1000;
  return Math.round(number < FIRST_MILLISECONDS ? number * 1000 : number);
}

function writtenTime(written: string, order: DateOrder): number {
  const text = written.trim().replace(/\s+/g, " ").replace(WEEKDAY, "");
  if (/^\d+([.,]\d+)?(e\+?\d+)?$/i.test(text) && !YEAR_FIRST.test(text))
    return numberedTime(Number(text.replace(",", ".")));
  const clock = CLOCK.exec(text);
  return dayOf(text.slice(0, clock?.index), order) + (clock ? clockOf(clock) : 0);
}

/** Milliseconds since 1970, or null where the value is no time when read in this order. */
export function timeOf(value: Json, order: DateOrder): number | null {
  if (typeof value === "object" || String(value).length > MAX_CHARS) return null;
  const time = writtenTime(String(value), order);
  return time >= 0 && time <= LAST_TIME ? time : null;
}
