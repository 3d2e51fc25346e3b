/** A factor that a study adds to the built-in ones. */
export interface OwnFactor {
  name: string;
  /** The column that it is read from; null for a setting that a tool logs, and for a value that `--set` gives. */
  column: string | null;
}

/** A study's own factors, and the values of each. More would make more cells than a heatmap can show. */
export const MAX_OWN_FACTORS = 12;
export const MAX_FACTOR_VALUES = 200;
const MAX_NAME_CHARS = 40;

/** A factor's name is also a query parameter, a key of a cell's or a trial's JSON, and a column of an export. */
export const RESERVED_NAMES: ReadonlySet<string> = new Set(
  [
    // Built-in factors.
    "model probe length position mode composition variant unit run item seed length_band position_band",
    // Query parameters.
    "verdict level rows columns by color bounds against cell outcome logged rescored reviewed rule text only q sort order",
    "limit cursor a b with margin target state author after size like format page curve window pool",
    // Keys of a cell, a trial and a finding.
    "n passed errors unscored accuracy lower upper cost latency id outcomes expected preview flag excluded drop adjusted",
    "counted unsure record decisions flags sources",
    // Columns of the native format.
    "question answer gold score error scorer length_unit truncated simulated measured context_hash collected_at",
    "score_min score_max position_unit position_step length_bins decimal_mark run_label input_tokens output_tokens",
    "position_count date_order error_answer",
    // Columns of the flat export.
    "pass_mark cost_estimated price_input price_output run_at run_order run_commit run_note",
    "flag_proposed flag_reason answer_chars",
    // Every object has this one.
    "constructor",
  ].flatMap((names) => names.split(" ")),
);

const isTaken = (name: string) => RESERVED_NAMES.has(name) || name.startsWith("utm_");

/** Lower-case letters, digits and underscores, starting with a letter, and not a name that rotmap uses. */
export function isFactorName(name: string): boolean {
  return /^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{Nd}_]*$/u.test(name) && name.length <= MAX_NAME_CHARS && !isTaken(name);
}

/** A key as a factor's name is spelled: "Top P", "topP" and "top.p" are `top_p`. It may still be reserved, or empty. */
export function spellName(key: string): string {
  const words = key
    .normalize("NFC")
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1_$2")
    .toLowerCase()
    .match(/[\p{Ll}\p{Lo}\p{Nd}]+/gu);
  return (words ?? []).join("_");
}

/** A factor's name for any key that a tool logs. One that is reserved or starts with a digit gets `setting_` before it. */
export function settingName(key: string): string {
  const spelled = spellName(key);
  const name = /^\p{L}/u.test(spelled) && !isTaken(spelled) ? spelled : `setting_${spelled}`;
  if (spelled !== "" && name.length <= MAX_NAME_CHARS) return name;
  // Keys that are cut short, or have no letters, must not come to share a name.
  let hash = 0;
  for (const char of key) hash = (hash * 31 + (char.codePointAt(0) ?? 0)) % 36 ** 5;
  const start = name.slice(0, MAX_NAME_CHARS - 6).replace(/(_|\p{Cs})+$/u, "");
  return `${start}_${hash.toString(36)}`;
}
