"use client";

import { clsx } from "clsx";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { absolute } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { getJson, jsonRequest, postJson, useAction } from "@/components/ui/request";
import { Select } from "@/components/ui/select";
import type { Invitation, Person, PersonEdit } from "@/lib/access/people";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { formatTime } from "@/lib/core/format";
import { ROLE_TEXTS, ROLES } from "@/lib/core/roles";
import { AddForm, Field, Form, ShownOnce } from "./form";
import { useViewer } from "./viewer";

const ROUTE = "/api/v1/people";

/** What a change that is easily made by mistake, or that is asked for in a dialog, will do. */
function consequence(person: Person, own: boolean, { role, disabled }: PersonEdit) {
  if (role) {
    const loses =
      own && person.role === "admin" ? " You will lose this page, and cannot undo the change yourself." : "";
    const withArticle = `${role === "admin" ? "an" : "a"} ${role}`;
    const can = `${withArticle.replace("a", "A")} ${ROLE_TEXTS[role]}.`;
    return {
      title: `Make ${own ? "yourself" : person.name} ${withArticle}?`,
      text: can + loses,
      button: "Change the role",
    };
  }
  if (disabled) {
    const text = "You will be signed out at once, and only another admin can let you in again.";
    return { title: "Disable your own account?", text, button: "Disable my account" };
  }
  const text = `This signs ${own ? "you" : "them"} out, and cancels any unused password link. A password stays, and works with the new email.`;
  return { title: `Correct ${own ? "your" : `${person.name}’s`} email`, text, button: "Save the email" };
}

interface ConfirmProps {
  person: Person;
  own: boolean;
  change: PersonEdit;
  save: (change: object) => Promise<unknown>;
  onClose: () => void;
}

function ConfirmEdit({ person, own, change, save, onClose }: ConfirmProps) {
  const router = useRouter();
  const { run, running, error } = useAction(() => router.refresh());
  const { title, text, button } = consequence(person, own, change);
  const asksEmail = change.email !== undefined;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSend={(values) => run(() => save({ ...change, ...values }).then(onClose))}>
        {asksEmail && <Field data-autofocus label="New email" name="email" type="email" defaultValue={change.email} />}
        <p className="text-muted">{text}</p>
        <ErrorText>{error}</ErrorText>
        <div className="flex gap-2">
          <button className="button button-primary" disabled={running}>
            {button}
          </button>
          <button type="button" className="button" onClick={onClose}>
            Cancel
          </button>
        </div>
      </Form>
    </Dialog>
  );
}

/** `onLink` is told of each new link, and with null that theirs has stopped working. */
function PersonRow({ person, onLink }: { person: Person; onLink: (invitation: Invitation | null) => void }) {
  const own = useViewer().person?.id === person.id;
  const [asked, ask] = useState<PersonEdit | null>(null);
  const router = useRouter();
  const { run, error } = useAction(() => router.refresh());
  const { name, email, role, status } = person;
  const route = `${ROUTE}/${encodeURIComponent(email)}`;

  async function save(change: object) {
    const saved = await getJson<Person>(route, jsonRequest(change, "PATCH"));
    if (saved.email !== email || saved.status === "disabled") onLink(null);
  }

  const disabled = status === "disabled";
  return (
    <li aria-label={name} className="space-y-1 py-2.5">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
          <p className={clsx("font-medium", disabled && "text-muted line-through")}>{name}</p>
          <p className="text-xs text-muted">
            {email}
            {status !== "active" && ` · ${disabled ? "disabled" : "has not signed in yet"}`}
          </p>
        </div>
        <Select label="Role" options={ROLES} value={role} onChange={(chosen) => ask({ role: chosen })} />
        <button className="button" onClick={() => ask({ email })}>
          Correct email
        </button>
        <button
          className="button"
          disabled={disabled}
          onClick={() => run(async () => onLink(await postJson(`${route}/invitation`, {})))}
        >
          Password link
        </button>
        <button
          className="button w-18 justify-center"
          onClick={() => (own ? ask({ disabled: true }) : run(() => save({ disabled: !disabled })))}
        >
          {disabled ? "Enable" : "Disable"}
        </button>
      </div>
      <ErrorText>{error}</ErrorText>
      {asked && <ConfirmEdit person={person} own={own} change={asked} save={save} onClose={() => ask(null)} />}
    </li>
  );
}

export function People({ people, provider }: { people: Person[]; provider: string | null }) {
  const router = useRouter();
  const action = useAction(() => router.refresh());
  const [invitation, setInvitation] = useState<Invitation | null>(null);
  const about = `A viewer ${ROLE_TEXTS.viewer}. A reviewer ${ROLE_TEXTS.reviewer}. An admin ${ROLE_TEXTS.admin}. The review trail knows people by name, so a name cannot be changed.`;
  return (
    <PageSection title="People" about={about}>
      <AddForm
        roles={ROLES}
        usual="reviewer"
        button="Add person"
        action={action}
        onAdd={async (values) => setInvitation(await postJson(ROUTE, values))}
      >
        <Field label="Name" name="name" autoComplete="off" maxLength={MAX_AUTHOR_LENGTH} />
        <Field label="Email" name="email" type="email" autoComplete="off" />
      </AddForm>
      {invitation && (
        <ShownOnce label="Password link" secret={absolute(invitation.link)}>
          {provider && `With ${provider}, ${invitation.person.name} can sign in now, and needs no link. `}
          Send this to {invitation.person.email} to let them choose a password. It works once, until{" "}
          {formatTime(invitation.expiresAt)}.
        </ShownOnce>
      )}
      <ul className="divide-y rounded-lg border px-4">
        {people.map((person) => (
          <PersonRow
            key={person.id}
            person={person}
            onLink={(made) => setInvitation((shown) => made ?? (shown?.person.id === person.id ? null : shown))}
          />
        ))}
      </ul>
    </PageSection>
  );
}
