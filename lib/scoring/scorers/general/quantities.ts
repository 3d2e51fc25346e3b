import type { ScorerSettings } from "@/lib/core/scorer-choice";
import { numberValue, SPELLED } from "../count";
import type { Range } from "../text";

/** A number as a text gives it. */
export interface Quantity extends Range {
  amount: number;
  /** What it is if its one separator is read the other way, as 1,234 and 1.234 can be. */
  otherReading: number | null;
  percent: boolean;
  /** The digits of a whole number too long for `amount` to hold exactly. */
  longDigits: string | null;
  spelled: boolean;
}

/** The zeros of the Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59]/g;

/** The same length, so that offsets hold. */
function inAsciiDigits(text: string): string {
  const digit = (code: number) => code - (ZEROS.findLast((zero) => zero <= code) ?? 0);
  return text
    .replace(OTHER_DIGITS, (character) => String(digit(character.charCodeAt(0))))
    .replaceAll("٫", ".")
    .replaceAll("٬", ",");
}

const SCALES: ReadonlyMap<string, number> = new Map(
  Object.entries({ k: 3, thousand: 3, million: 6, bn: 9, billion: 9, trillion: 12, 万: 4, 萬: 4, 亿: 8, 億: 8 }),
);
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const SIGN = String.raw`(?<sign>(?<![a-z0-9)%-])-(?=[$€£¥₹]?\.?\d|\\d?frac)|\b(?:minus|negative) )?[$€£¥₹]?`;
const GROUPED = [
  String.raw`[1-9]\d{0,2}(?:(?:,|\{,\}|\\,|')\d{3}){1,9}(?!\d)(?:\.\d+)?`,
  String.raw`[1-9]\d{0,2}(?: \d{3}){1,9}(?!\d)(?:[.,]\d+)?`,
  String.raw`[1-9]\d{0,2}(?:\.\d{3}){1,9}(?!\d)(?:,\d+)?`,
  String.raw`[1-9]\d?(?:,\d\d){1,9},\d{3}(?!\d)(?:\.\d+)?`,
].join("|");
const DIGITS = String.raw`(?<![0-9_]|[a-z](?<!usd|eur|gbp|rmb|cny|jpy|inr)|[a-z]-|\d[.,:])(?<digits>${GROUPED}|\d+(?:[.,]\d+)?|(?<!\.)\.\d+)(?!\d|[.,:]\d)`;
const POWER = String.raw`(?:(?:e| ?(?:[x×*·]|\\times|\\cdot) ?10(?:\^[{(]?|(?=[-⁻]?[${SUPERSCRIPTS}])))(?<power>[-+⁻]?[\d${SUPERSCRIPTS}]{1,3})[})]?)?`;
const OVER = String.raw`(?:/(?<over>[1-9]\d{0,8})(?![\d/]))?`;
const AND_PART = String.raw`(?<part> ?[½⅓⅔¼¾]| [1-9]/[2-9]\b)?`;
const LATEX_FRACTION = String.raw`\\d?frac\{(?<top>\d{1,9})\}\{(?<bottom>[1-9]\d{0,8})\}`;
const SCALE = String.raw`(?: ?(?<scale>${[...SCALES.keys()].join("|")})(?![a-z]))?`;
const PERCENT = String.raw`(?<percent> ?(?:\\?%|٪|per ?cent\b))?`;
const QUANTITY = new RegExp(
  `${SIGN}(?:${DIGITS}${POWER}${OVER}${AND_PART}|${LATEX_FRACTION}|\\b(?<words>${SPELLED}))${SCALE}${PERCENT}`,
  "g",
);
const AMBIGUOUS = /^[1-9]\d{0,2}[.,]\d{3}$/;
const EXACT_DIGITS = 15;

/** The digits with a point for their decimal mark and no other separator, and the other reading where there is one. */
function readingsOf(written: string, decimalMark: ScorerSettings["decimalMark"]): [string, string?] {
  const digits = written.replace(/\{,\}|\\,|[' ]/g, "");
  const whole = digits.replace(/[.,]/g, "");
  if (AMBIGUOUS.test(written)) {
    const fraction = digits.replace(",", ".");
    const isFraction = digits.includes(decimalMark === "comma" ? "," : ".");
    if (decimalMark) return [isFraction ? fraction : whole];
    return isFraction ? [fraction, whole] : [whole, fraction];
  }
  const at = Math.max(digits.lastIndexOf("."), digits.lastIndexOf(","));
  if (at < 0 || digits.indexOf(digits.charAt(at)) < at) return [whole];
  return [`${digits.slice(0, at).replace(/[.,]/g, "")}.${digits.slice(at + 1)}`];
}

function powerOf(written: string): number {
  return Number(written.replace("⁻", "-").replace(/[^-+\d]/g, (digit) => String(SUPERSCRIPTS.indexOf(digit))));
}

/** The numbers in folded text. Digits in a name, a version or a time of day are none. */
export function findQuantities(text: string, decimalMark?: ScorerSettings["decimalMark"]): Quantity[] {
  return Array.from(inAsciiDigits(text).matchAll(QUANTITY), ({ 0: written, index: start, groups = {} }) => {
    const { sign, digits, power = "0", over, part = "0/1", top, bottom, words, scale = "", percent } = groups;
    const [reading, other] = readingsOf(digits ?? top ?? String(numberValue(words ?? "")), decimalMark);
    const exponent = powerOf(power) + (SCALES.get(scale) ?? 0);
    const [above = "0", below] = part.normalize("NFKC").split(/[/⁄]/);
    const added = Number(`${above}e${exponent}`) / Number(below);
    const amountOf = (plain: string) =>
      (sign ? -1 : 1) * (Number(`${plain}e${exponent}`) / Number(over ?? bottom ?? 1) + added);
    const isLong = reading.length > EXACT_DIGITS && !reading.includes(".") && exponent === 0 && !over;
    return {
      start,
      end: start + written.length,
      amount: amountOf(reading),
      otherReading: other === undefined ? null : amountOf(other),
      percent: percent !== undefined,
      longDigits: isLong ? `${sign ? "-" : ""}${reading}` : null,
      spelled: words !== undefined,
    };
  });
}
