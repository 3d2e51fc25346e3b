"use client";

import { useState } from "react";
import { ErrorText } from "@/components/ui/notice";
import { postJson, useAction } from "@/components/ui/request";
import type { Person } from "@/lib/access/people";
import { Field, Form, NarrowPage, NewPasswordField } from "./form";

function ChangePassword() {
  const { run, running, error } = useAction();
  const [changed, setChanged] = useState(false);
  async function change(values: object, form: HTMLFormElement) {
    setChanged(false);
    await postJson("/api/auth/password", values);
    form.reset();
    setChanged(true);
  }
  return (
    <Form className="space-y-3 border-t pt-4" onSend={(values, form) => run(() => change(values, form))}>
      <Field label="Current password" name="current" type="password" autoComplete="current-password" />
      <NewPasswordField />
      <ErrorText>{error}</ErrorText>
      <button className="button" disabled={running}>
        Change password
      </button>
      <p role="status" className="text-muted">
        {changed && "Changed. You are signed out everywhere else."}
      </p>
    </Form>
  );
}

export function AccountScreen({ person, hasPassword }: { person: Omit<Person, "status">; hasPassword: boolean }) {
  const { run, error } = useAction();
  const signOut = () => postJson("/api/auth/sign-out", {}).then(() => location.replace("/"));
  return (
    <NarrowPage title={person.name}>
      <p className="wrap-anywhere text-muted">
        {person.email} · {person.role}
      </p>
      <ErrorText>{error}</ErrorText>
      <button className="button" onClick={() => run(signOut)}>
        Sign out
      </button>
      {hasPassword && <ChangePassword />}
    </NarrowPage>
  );
}
