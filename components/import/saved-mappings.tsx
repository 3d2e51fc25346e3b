import { type SyntheticEvent, useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { jsonRequest, send } from "@/components/ui/request";
import { messageOf } from "@/lib/core/errors";
import { checkMappingName, type SavedMapping } from "@/lib/import/mapping";
import { type Choices, choicesOf, mappingOf, NO_CHOICES } from "./choices";

interface Props {
  saved: SavedMapping[];
  choices: Choices;
  onChange: (choices: Choices) => void;
  onStored: () => void;
}

const routeOf = (name: string) => `/api/v1/mappings/${encodeURIComponent(name)}`;
const signature = (choices: Choices) => JSON.stringify(mappingOf(choices));

export function SavedMappings({ saved, choices, onChange, onStored }: Props) {
  const [typed, setTyped] = useState("");
  const [said, setSaid] = useState<{ done?: string; error?: string }>({});
  const name = typed.trim();
  const named = saved.find((each) => each.name === name);
  const applied = ({ mapping }: SavedMapping) => ({ ...choices, ...choicesOf(mapping) });
  const inUse = named && signature(applied(named)) === signature(choices);

  async function store(init: RequestInit, done: string) {
    try {
      checkMappingName(name);
      await send(routeOf(name), init);
      setSaid({ done });
    } catch (thrown) {
      setSaid({ error: messageOf(thrown) });
    }
    onStored();
  }
  function save(event: SyntheticEvent) {
    event.preventDefault();
    void store(jsonRequest(mappingOf(choices), "PUT"), `Saved “${name}” for everyone on this server.`);
  }
  function apply(chosen: string) {
    const found = saved.find((each) => each.name === chosen);
    setTyped(chosen);
    setSaid({});
    onChange(found ? applied(found) : NO_CHOICES);
  }
  function remove() {
    if (confirm(`Delete the mapping “${name}” for everyone?`)) void store({ method: "DELETE" }, `Deleted “${name}”.`);
  }

  return (
    <div className="space-y-2 border-b px-1.5 pb-3">
      {saved.length > 0 && (
        <select
          aria-label="Saved mapping"
          className="field w-full"
          value={inUse ? name : ""}
          onChange={({ target }) => apply(target.value)}
        >
          <option value="">{inUse ? "None: detect everything" : "Use a saved mapping…"}</option>
          {saved.map((each) => (
            <option key={each.name}>{each.name}</option>
          ))}
        </select>
      )}
      <form className="flex gap-2" onSubmit={save}>
        <input
          aria-label="Name of the mapping"
          className="field min-w-0 flex-1"
          placeholder="Name it, to use it again"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <button className="button" disabled={name === "" || inUse}>
          {named && !inUse ? "Replace" : "Save"}
        </button>
        {named && (
          <button type="button" className="button" onClick={remove}>
            Delete
          </button>
        )}
      </form>
      {said.done && (
        <p role="status" className="text-muted">
          {said.done}
        </p>
      )}
      <ErrorText>{said.error}</ErrorText>
    </div>
  );
}
