import type { Choosing } from "./question";

export function TranscriptChoices({ choices, onChange }: Choosing) {
  return (
    <section className="space-y-2 rounded-lg border p-3.5">
      <h2 className="text-base font-semibold">Transcripts</h2>
      <p className="text-muted">
        Of agents’ logs, only numbers, times, titles, and the names of projects, models and tools are stored. This page
        sends the files whole to the server, which reads and then deletes them. From a terminal, only what is stored is
        sent.
      </p>
      <label className="flex items-start gap-2">
        <input
          type="checkbox"
          className="mt-1"
          checked={choices.keepText}
          onChange={({ target }) => onChange({ ...choices, keepText: target.checked })}
        />
        <span>
          Keep the start of each failed tool call and its error
          <span className="block text-muted">
            These can hold code and secrets. Everyone who can see the study can read them.
          </span>
        </span>
      </label>
    </section>
  );
}
