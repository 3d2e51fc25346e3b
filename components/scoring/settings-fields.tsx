import { Select } from "@/components/ui/select";
import { DECIMAL_MARKS, type ScorerSettings, type SettingName } from "@/lib/core/scorer-choice";

interface Props {
  names: readonly SettingName[];
  settings: ScorerSettings;
  onChange: (settings: ScorerSettings) => void;
}

const MARK_WORDS = { point: "1.234 is a fraction", comma: "1,234 is a fraction" };

/** The controls of one scorer's settings. Give it a key that changes with the scorer, as its number fields keep their text. */
export function SettingsFields({ names, settings, onChange }: Props) {
  const change = (changes: ScorerSettings) => onChange({ ...settings, ...changes });
  const tick = (name: "every" | "ignoreCase" | "relative", label: string) =>
    names.includes(name) && (
      <label className="flex items-center gap-1.5">
        <input
          type="checkbox"
          checked={settings[name] ?? false}
          onChange={({ target }) => change({ [name]: target.checked })}
        />
        {label}
      </label>
    );
  const figure = (
    name: "tolerance" | "passMark",
    label: string,
    usual: number,
    limits: { min: number; max?: number },
  ) =>
    names.includes(name) && (
      <label className="flex items-center gap-1.5">
        <span className="text-muted">{label}</span>
        <input
          type="number"
          step="any"
          {...limits}
          className="field w-24"
          placeholder={String(usual)}
          defaultValue={settings[name]}
          onChange={({ target }) => change({ [name]: target.value === "" ? usual : target.valueAsNumber })}
        />
      </label>
    );
  return (
    <>
      {tick("every", "Every expected answer must occur")}
      {tick("ignoreCase", "Ignore letter case")}
      {figure("passMark", "Pass mark", 1, { min: 0.01, max: 1 })}
      {figure("tolerance", "Tolerance", 0, { min: 0 })}
      {tick("relative", "as a percentage of the expected number")}
      {names.includes("decimalMark") && (
        <Select
          label="Decimal mark"
          options={["either", ...DECIMAL_MARKS] as const}
          render={(mark) => (mark === "either" ? "either" : `${mark}: ${MARK_WORDS[mark]}`)}
          value={settings.decimalMark ?? "either"}
          onChange={(mark) => change({ decimalMark: mark === "either" ? undefined : mark })}
        />
      )}
    </>
  );
}
