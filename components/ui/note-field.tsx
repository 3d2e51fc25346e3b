import type { ComponentProps } from "react";
import { MAX_NOTE_LENGTH } from "@/lib/core/flag";

interface Props extends Omit<ComponentProps<"textarea">, "onChange"> {
  label: string;
  onChange: (text: string) => void;
}

/** A few lines of text. Ctrl or ⌘ with Enter submits its form, and Escape leaves it for the page's keys. */
export function NoteField({ label, onChange, ...props }: Props) {
  return (
    <textarea
      aria-label={label}
      rows={2}
      maxLength={MAX_NOTE_LENGTH}
      className="field block w-full"
      onChange={(event) => onChange(event.target.value)}
      onKeyDown={(event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit();
        if (event.key === "Escape") event.currentTarget.blur();
      }}
      {...props}
    />
  );
}
