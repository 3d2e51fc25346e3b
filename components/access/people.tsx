"use client";

import { clsx } from "clsx";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { absolute } from "@/components/ui/copy-button";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { jsonRequest, postJson, send, useAction } from "@/components/ui/request";
import { Select } from "@/components/ui/select";
import type { Invitation, Person } from "@/lib/access/people";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { formatTime } from "@/lib/core/format";
import { ROLE_TEXTS, ROLES } from "@/lib/core/roles";
import { AddForm, Field, ShownOnce } from "./form";

const ROUTE = "/api/v1/people";

function PersonRow({ person, onLink }: { person: Person; onLink: (invitation: Invitation) => void }) {
  const router = useRouter();
  const { run, error } = useAction(() => router.refresh());
  const { name, email, role, status } = person;
  const route = `${ROUTE}/${encodeURIComponent(email)}`;
  const edit = (change: object) => run(() => send(route, jsonRequest(change, "PATCH")));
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
        <Select label="Role" options={ROLES} value={role} onChange={(chosen) => edit({ role: chosen })} />
        <button
          className="button"
          disabled={disabled}
          onClick={() => run(async () => onLink(await postJson(`${route}/invitation`, {})))}
        >
          Password link
        </button>
        <button className="button w-18 justify-center" onClick={() => edit({ disabled: !disabled })}>
          {disabled ? "Enable" : "Disable"}
        </button>
      </div>
      <ErrorText>{error}</ErrorText>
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
          <PersonRow key={person.id} person={person} onLink={setInvitation} />
        ))}
      </ul>
    </PageSection>
  );
}
