interface Props {
  value: string;
  onChange: (text: string) => void;
  max?: number;
}

export function BudgetField({ value, onChange, max }: Props) {
  return (
    <label className="flex items-center gap-2">
      <span className="text-muted">Budget in $</span>
      <input
        required
        type="number"
        min={0}
        max={max}
        step="any"
        className="field w-24 tabular-nums"
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}
