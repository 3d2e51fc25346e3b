import { clsx } from "clsx";
import { X } from "lucide-react";
import { useId, useState } from "react";
import { MODES, POSITION_WORDS, UNITS } from "@/lib/core/condition";
import { plural } from "@/lib/core/format";
import { MAX_COMMIT_LENGTH, MAX_RUN_LABEL, MAX_RUN_NOTE } from "@/lib/core/run";
import { displayLine } from "@/lib/core/text";
import { type Field, FIELDS } from "@/lib/import/formats/fields/fields";
import type { FileReport } from "@/lib/import/report";
import { type Choices, type FieldChoice, RUN_TEXTS } from "./choices";
import { distinct, fieldsAskedIn } from "./file-groups";
import type { Choosing } from "./question";

const MEANINGS: Partial<Record<Field, string>> = {
  model: "Who answered",
  probe: "The task",
  length: "Nominal context length",
  position: "Depth of the needle",
  mode: "present, absent or counterfactual",
  composition: "What fills the context",
  variant: "A prompt or run kept apart",
  item: "What the trial was built on",
  seed: "The random seed",
  id: "The row’s own id",
  question: "What was asked",
  answer: "The model’s reply",
  gold: "The expected answer",
  outcome: "Pass or fail",
  score: "A graded score",
  error: "Why the call failed",
  scorer: "Which scorer applies",
  length_unit: "tokens, characters, words…",
  truncated: "The answer was cut",
  simulated: "No real model answered",
  measured: "Measured tokens",
  context_hash: "Identifies the context",
  collected_at: "When it was run",
  score_min: "Bottom of the scale",
  score_max: "Top of the scale",
  position_unit: "What a depth is given in",
  decimal_mark: "A point or a comma",
  run_label: "The run that the row belongs to",
  cost: "What the call cost, in dollars",
  latency: "Seconds, unless the column says ms",
  input_tokens: "Tokens sent, to estimate the cost",
  output_tokens: "Tokens received",
};

const SUGGESTED: Partial<Record<Field, readonly string[]>> = {
  mode: MODES,
  position: POSITION_WORDS,
  length_unit: UNITS,
  position_unit: ["percent", "fraction", "index", "ordinal", "offset"],
  decimal_mark: ["point", "comma"],
};

const OTHER_KINDS = { fixed: "A fixed value…", path: "A dotted path…", unread: "Leave unread" } as const;
const COLUMN = "column:";

function choiceFor(option: string): FieldChoice | undefined {
  if (option.startsWith(COLUMN)) return { kind: "column", text: option.slice(COLUMN.length) };
  return option === "fixed" || option === "path" || option === "unread" ? { kind: option, text: "" } : undefined;
}

interface FieldRowProps {
  field: Field;
  choice: FieldChoice | undefined;
  /** Where the files are read from, with no choice made. */
  detected: string[];
  columns: string[];
  asked: boolean;
  onChange: (choice: FieldChoice | undefined) => void;
}

function FieldRow({ field, choice, detected, columns, asked, onChange }: FieldRowProps) {
  const id = useId();
  const chosen = choice?.kind === "column" ? choice.text : null;
  const found = detected.length > 0 ? displayLine(detected.join(", ")) : "not read";
  return (
    <div
      className={clsx(
        "grid grid-cols-[8.5rem_minmax(0,1fr)] items-start gap-x-2 rounded-md px-1.5 py-1",
        asked && "bg-warn-wash",
      )}
    >
      <div className="leading-4">
        <label htmlFor={id} className="font-medium">
          {field}
        </label>
        <p id={`${id}-meaning`} className="text-[0.6875rem] text-muted">
          {MEANINGS[field]}
        </p>
      </div>
      <div className="space-y-1">
        <select
          id={id}
          aria-describedby={`${id}-meaning`}
          className={clsx("field w-full", choice ? "border-accent" : detected.length === 0 && "text-muted")}
          value={chosen === null ? (choice?.kind ?? "") : COLUMN + chosen}
          onChange={({ target }) => onChange(choiceFor(target.value))}
        >
          <option value="">{choice ? "Detect it" : found}</option>
          {Object.entries(OTHER_KINDS).map(([kind, words]) => (
            <option key={kind} value={kind}>
              {words}
            </option>
          ))}
          <optgroup label="Columns">
            {(chosen === null || columns.includes(chosen) ? columns : [chosen, ...columns]).map((column) => (
              <option key={column} value={COLUMN + column}>
                {displayLine(column)}
              </option>
            ))}
          </optgroup>
        </select>
        {(choice?.kind === "fixed" || choice?.kind === "path") && (
          <input
            className="field w-full"
            aria-label={`${choice.kind === "fixed" ? "Value" : "Path"} of ${field}`}
            placeholder={choice.kind === "fixed" ? "For every row" : "result.grade"}
            list={`${id}-values`}
            value={choice.text}
            onChange={({ target }) => onChange({ ...choice, text: target.value })}
          />
        )}
        {choice?.kind === "fixed" && (
          <datalist id={`${id}-values`}>
            {SUGGESTED[field]?.map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        )}
      </div>
    </div>
  );
}

/** Columns that views can split and filter by, besides the fields. */
function FactorPicker({ columns, choices, onChange }: Choosing & { columns: string[] }) {
  const { factors } = choices;
  return (
    <>
      <label className={ROW}>
        <span className="font-medium">Own factors</span>
        <select
          className="field"
          value=""
          onChange={({ target }) => onChange({ ...choices, factors: [...factors, target.value] })}
        >
          <option value="">Add a column…</option>
          {columns
            .filter((column) => !factors.includes(column))
            .map((column) => (
              <option key={column} value={column}>
                {displayLine(column)}
              </option>
            ))}
        </select>
      </label>
      <div className="flex flex-wrap gap-1.5 px-1.5 pb-1 empty:hidden">
        {factors.map((factor) => (
          <button
            key={factor}
            className="button max-w-full"
            aria-label={`Remove the factor ${displayLine(factor)}`}
            onClick={() => onChange({ ...choices, factors: factors.filter((other) => other !== factor) })}
          >
            <span className="truncate">{displayLine(factor)}</span> <X />
          </button>
        ))}
      </div>
    </>
  );
}

const ROW = "grid grid-cols-[8.5rem_minmax(0,1fr)] items-center gap-x-2 px-1.5 py-1";
const MAIN_FIELDS: Field[] = ["model", "probe", "length", "position", "answer", "gold", "outcome", "score"];

const SWITCHES = { emptyAsError: "Count empty answers as errors", skipInvalid: "Skip bad rows" } as const;

interface Props {
  choices: Choices;
  files: FileReport[];
  formats: string[];
  /** A pass mark would decide some of the files' trials. */
  graded: boolean;
  onChange: (choices: Choices) => void;
}

export function MappingForm({ choices, files, formats, graded, onChange }: Props) {
  const [all, setAll] = useState(false);
  const read = files.filter(({ status }) => status !== "skipped");
  const columns = distinct((read.length > 0 ? read : files).flatMap((file) => file.columns));
  const asked = fieldsAskedIn(read.flatMap(({ question }) => question ?? []));
  const detected = (field: Field) => distinct(read.flatMap(({ mapping }) => mapping[field] ?? []));
  const usual = FIELDS.filter(
    (field) => [...MAIN_FIELDS, ...asked].includes(field) || field in choices.fields || detected(field).length > 0,
  );
  return (
    <div>
      <label className={ROW}>
        <span className="font-medium">Format</span>
        <select
          className="field"
          value={choices.format}
          onChange={({ target }) => onChange({ ...choices, format: target.value })}
        >
          <option value="">
            {(!choices.format && distinct(read.flatMap(({ format }) => format ?? [])).join(", ")) || "Detect it"}
          </option>
          {formats.map((format) => (
            <option key={format}>{format}</option>
          ))}
        </select>
      </label>
      {(all ? FIELDS : usual).map((field) => (
        <FieldRow
          key={field}
          field={field}
          columns={columns}
          choice={choices.fields[field]}
          detected={detected(field)}
          asked={asked.includes(field)}
          onChange={(choice) => onChange({ ...choices, fields: { ...choices.fields, [field]: choice } })}
        />
      ))}
      {usual.length < FIELDS.length && (
        <button className="link m-1.5" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer fields" : `Show ${plural(FIELDS.length - usual.length, "more field")}`}
        </button>
      )}
      <FactorPicker columns={columns} choices={choices} onChange={onChange} />
      {(graded || choices.passMark !== "") && (
        <label className={ROW}>
          <span className="font-medium">Pass mark</span>
          <input
            type="number"
            step="any"
            className="field"
            placeholder="The study’s, or full marks"
            value={choices.passMark}
            onChange={({ target }) => onChange({ ...choices, passMark: target.value })}
          />
        </label>
      )}
      {(["emptyAsError", "skipInvalid"] as const).map((name) => (
        <label key={name} className="flex items-center gap-2 px-1.5 py-1">
          <input
            type="checkbox"
            checked={choices[name]}
            onChange={({ target }) => onChange({ ...choices, [name]: target.checked })}
          />
          {SWITCHES[name]}
        </label>
      ))}
      {(choices.passMark !== "" || choices.emptyAsError) && (
        <p className="px-1.5 py-1 text-xs text-muted">
          The pass mark and the rule for empty answers become settings of the whole study.
        </p>
      )}
    </div>
  );
}

const RUN_FIELDS = {
  run: { label: "Label", hint: "Its time", most: MAX_RUN_LABEL },
  commit: { label: "Commit", hint: "Optional", most: MAX_COMMIT_LENGTH },
  note: { label: "Note", hint: "Optional", most: MAX_RUN_NOTE },
};

export function RunForm({ choices, onChange }: Choosing) {
  return RUN_TEXTS.map((name) => (
    <label key={name} className={ROW}>
      <span className="font-medium">{RUN_FIELDS[name].label}</span>
      <input
        className="field"
        placeholder={RUN_FIELDS[name].hint}
        maxLength={RUN_FIELDS[name].most}
        value={choices[name]}
        onChange={({ target }) => onChange({ ...choices, [name]: target.value })}
      />
    </label>
  ));
}
