import { clsx } from "clsx";
import { useState } from "react";
import { useViewer } from "@/components/access/viewer";
import { may } from "@/lib/access/visitor";
import { displayLine } from "@/lib/core/text";
import { type Choice, type Question, withChoice } from "@/lib/import/formats/question";
import { relationSentence } from "@/lib/import/relations";
import type { FileRelation } from "@/lib/import/report";
import { type Choices, choicesOf, mappingOf } from "./choices";

/** What a control needs to change how the files are read. */
export interface Choosing {
  choices: Choices;
  onChange: (choices: Choices) => void;
}

interface BlanksProps {
  choice: Choice;
  columns: string[];
  onChoose: (typed: Record<string, string>) => void;
}

/** A choice that needs a column picked, or a value typed. */
function Blanks({ choice, columns, onChoose }: BlanksProps) {
  const [typed, setTyped] = useState<Record<string, string>>({});
  const filled = choice.blanks.every(({ field }) => typed[field]?.trim());
  return (
    <form
      aria-label={choice.label}
      className="flex flex-wrap items-center gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        onChoose(typed);
      }}
    >
      {choice.blanks.map(({ field, label, kind }) => {
        const value = typed[field] ?? "";
        const type = (text: string) => setTyped({ ...typed, [field]: text });
        return (
          <label key={field} className="flex items-center gap-1.5">
            {label}
            {kind === "column" ? (
              <select className="field max-w-44" value={value} onChange={({ target }) => type(target.value)}>
                <option value="">Pick a column…</option>
                {columns.map((column) => (
                  <option key={column} value={column}>
                    {displayLine(column)}
                  </option>
                ))}
              </select>
            ) : (
              <input
                className={clsx("field", kind === "number" ? "w-20" : "w-40")}
                type={kind === "number" ? "number" : "text"}
                step="any"
                value={value}
                onChange={({ target }) => type(target.value)}
              />
            )}
          </label>
        );
      })}
      <button className="button" disabled={!filled}>
        Use
      </button>
    </form>
  );
}

/** The choices of a question or an offer, each of which changes the mapping. */
export function Answers({
  question,
  columns,
  choices,
  onChange,
}: Choosing & { question: Question; columns: string[] }) {
  const choose = (choice: Choice, typed?: Record<string, string>) =>
    onChange({ ...choices, ...choicesOf(withChoice(mappingOf(choices), choice, typed)) });
  return (
    <div role="group" aria-label={displayLine(question.text)} className="flex flex-wrap items-center gap-x-3 gap-y-2">
      {question.choices.map((choice, index) =>
        choice.blanks.length > 0 ? (
          <Blanks key={index} choice={choice} columns={columns} onChoose={(typed) => choose(choice, typed)} />
        ) : (
          <button
            key={index}
            className="button h-auto min-h-6.5 text-left whitespace-normal"
            onClick={() => choose(choice)}
          >
            {displayLine(choice.label)}
          </button>
        ),
      )}
    </div>
  );
}

/** What a file is to the study, with the way to say otherwise. */
export function RelationNotice({ relation, choices, onChange }: Choosing & { relation: FileRelation }) {
  const { kind } = relation;
  const canReplace = may(useViewer(), "manage");
  const run = () =>
    onChange({ ...choices, replace: false, run: new Date().toISOString().slice(0, 19).replace("T", " ") });
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 rounded-md bg-wash p-2">
      <p className="min-w-0 wrap-anywhere">{displayLine(relationSentence(relation))}</p>
      {(kind === "repeat" || kind === "grown" || kind === "part") && (
        <button className="button" onClick={run}>
          No, it is another run
        </button>
      )}
      {kind === "another-run" && canReplace && (
        <button className="button" onClick={() => onChange({ ...choices, replace: true })}>
          No, it corrects that file
        </button>
      )}
      {kind === "correction" && choices.replace && (
        <button className="button" onClick={() => onChange({ ...choices, replace: false })}>
          Keep both
        </button>
      )}
    </div>
  );
}
