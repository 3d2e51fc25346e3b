import { Copy } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { ErrorText } from "@/components/ui/notice";
import type { useAction } from "@/components/ui/request";
import { Select } from "@/components/ui/select";
import { MAX_PASSWORD_LENGTH, MIN_PASSWORD_LENGTH } from "@/lib/access/limits";
import { TopBar } from "./top-bar";

export function Field({ label, ...input }: { label: string } & ComponentProps<"input">) {
  return (
    <label className="block min-w-40 flex-1 space-y-1">
      <span className="caption block">{label}</span>
      <input required className="field w-full" {...input} />
    </label>
  );
}

export function NewPasswordField({ autoFocus }: { autoFocus?: boolean }) {
  return (
    <Field
      label={`New password, ${MIN_PASSWORD_LENGTH} characters or more`}
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={MIN_PASSWORD_LENGTH}
      maxLength={MAX_PASSWORD_LENGTH}
      autoFocus={autoFocus}
    />
  );
}

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSend: (values: Record<string, FormDataEntryValue>, form: HTMLFormElement) => void;
}

/** A post, so that one sent before the page's script has loaded puts no password into the address. */
export function Form({ onSend, ...form }: FormProps) {
  return (
    <form
      method="post"
      className="space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        onSend(Object.fromEntries(new FormData(event.currentTarget)), event.currentTarget);
      }}
      {...form}
    />
  );
}

export function NarrowPage({ title, bare, children }: { title: string; bare?: boolean; children: ReactNode }) {
  return (
    <>
      <TopBar bare={bare} />
      <main className="mx-auto max-w-88 space-y-4 px-4 py-16">
        <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
        {children}
      </main>
    </>
  );
}

interface Props<Role> {
  roles: readonly Role[];
  usual: Role;
  button: string;
  action: ReturnType<typeof useAction>;
  /** Gets the fields' values and the role. The fields are cleared once it succeeds. */
  onAdd: (values: object) => Promise<void>;
  children: ReactNode;
}

/** A row of fields that adds something with a role. */
export function AddForm<Role extends string>({ roles, usual, button, action, onAdd, children }: Props<Role>) {
  const [role, setRole] = useState(usual);
  return (
    <>
      <Form
        className="flex flex-wrap items-end gap-2"
        onSend={(values, form) => action.run(() => onAdd({ ...values, role }).then(() => form.reset()))}
      >
        {children}
        <Select label="As" options={roles} value={role} onChange={setRole} />
        <button className="button button-primary" disabled={action.running}>
          {button}
        </button>
      </Form>
      <ErrorText>{action.error}</ErrorText>
    </>
  );
}

/** A secret of which the server keeps only a hash. */
export function ShownOnce({ label, secret, children }: { label: string; secret: string; children: ReactNode }) {
  return (
    <div className="space-y-2 rounded-lg bg-accent-wash p-3">
      <p role="status">{children}</p>
      <div className="flex gap-2">
        <input
          readOnly
          autoFocus
          key={secret}
          aria-label={label}
          className="field min-w-0 flex-1 font-mono"
          value={secret}
          onFocus={({ target }) => target.select()}
        />
        <CopyButton icon={<Copy />} text={() => secret}>
          Copy
        </CopyButton>
      </div>
    </div>
  );
}
