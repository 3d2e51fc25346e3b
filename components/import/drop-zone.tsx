import { clsx } from "clsx";
import { FileText, Folder, Upload, X } from "lucide-react";
import { type ChangeEvent, type DragEvent, useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { messageOf } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { bytesIn, chosenFiles, droppedFiles, formatBytes, type Picked, type Source, sourcesOf } from "./picked-files";

const PICKER = "button relative cursor-pointer outline-accent has-focus-visible:outline-2";

interface Props {
  sources: Source[];
  disabled: boolean;
  onChange: (sources: Source[]) => void;
}

function SourceChip({ source: { name, files }, onRemove }: { source: Source; onRemove: () => void }) {
  const isFile = files[0]?.named ?? false;
  return (
    <li className="flex max-w-full items-center gap-1.5 rounded-md border bg-raised pl-2">
      {isFile ? <FileText /> : <Folder />}
      <span className="truncate font-medium">{displayLine(name)}</span>
      <span className="whitespace-nowrap text-muted">
        {!isFile && `${plural(files.length, "file")}, `}
        {formatBytes(bytesIn(files))}
      </span>
      <button className="button button-quiet" aria-label={`Remove ${name}`} onClick={onRemove}>
        <X />
      </button>
    </li>
  );
}

export function DropZone({ sources, disabled, onChange }: Props) {
  const [over, setOver] = useState(false);
  const [error, setError] = useState<string | null>(null);
  const empty = sources.length === 0;

  function add(files: Picked[]) {
    const added = sourcesOf(files);
    const names = new Set(added.map(({ name }) => name));
    const replaced = sources.filter(({ name }) => names.has(name));
    if (added.length === 0) {
      setError("There are no files in that. Hidden folders are left out.");
      return;
    }
    setError(replaced[0] ? `This takes the place of the ${displayLine(replaced[0].name)} chosen before.` : null);
    onChange([...sources.filter(({ name }) => !names.has(name)), ...added]);
  }
  function choose({ target }: ChangeEvent<HTMLInputElement>) {
    add(chosenFiles(target.files ?? []));
    target.value = "";
  }
  function hover(event: DragEvent) {
    event.preventDefault();
    setOver(!disabled);
  }
  function drop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    if (disabled) return;
    droppedFiles(event.dataTransfer).then(add, (thrown: unknown) =>
      setError(`The browser could not read that. ${messageOf(thrown)}`),
    );
  }

  return (
    <div
      role="group"
      aria-label="Files to import"
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={drop}
      className={clsx(
        "flex flex-wrap items-center gap-3 rounded-lg border border-dashed",
        over ? "border-accent bg-accent-wash" : "border-edge bg-wash",
        empty ? "flex-col px-4 py-10 text-center" : "justify-between p-3",
      )}
    >
      {empty ? (
        <div className="max-w-xl space-y-1">
          <p className="flex items-center justify-center gap-2 text-base font-medium">
            <Upload /> Drop result files or a folder here
          </p>
          <p className="text-muted">
            CSV, Excel, JSON or JSON Lines, zipped or not, from an eval tool or your own script. Or the logs of Claude
            Code, Codex, OpenCode or Harbor. Files are sent to this server, and you see how they are read before
            anything is stored.
          </p>
        </div>
      ) : (
        <ul className="flex max-h-28 min-w-0 flex-wrap gap-1.5 overflow-y-auto">
          {sources.map((source) => (
            <SourceChip
              key={source.name}
              source={source}
              onRemove={() => onChange(sources.filter((other) => other !== source))}
            />
          ))}
        </ul>
      )}
      <div className="flex gap-2">
        <label className={PICKER}>
          <FileText /> {empty ? "Choose files" : "Add files"}
          <input type="file" multiple className="sr-only" onChange={choose} />
        </label>
        <label className={PICKER}>
          <Folder /> {empty ? "Choose a folder" : "Add a folder"}
          <input type="file" className="sr-only" onChange={choose} {...{ webkitdirectory: "" }} />
        </label>
      </div>
      {error && (
        <div className="w-full">
          <ErrorText>{error}</ErrorText>
        </div>
      )}
    </div>
  );
}
