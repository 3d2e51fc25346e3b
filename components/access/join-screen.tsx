"use client";

import { useSyncExternalStore } from "react";
import useSWRImmutable from "swr/immutable";
import { ErrorText } from "@/components/ui/notice";
import { postJson, useAction } from "@/components/ui/request";
import type { Person } from "@/lib/access/people";
import { Field, Form, NarrowPage, NewPasswordField } from "./form";
import { SignInLink } from "./viewer";

function onHashChange(notify: () => void) {
  window.addEventListener("hashchange", notify);
  return () => window.removeEventListener("hashchange", notify);
}

export function JoinScreen() {
  const token = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  );
  const invited = useSWRImmutable<Person, Error>(
    token === null ? null : [token],
    () => postJson<Person>("/api/auth/invitation", { token }),
    { shouldRetryOnError: false },
  );
  const { run, running, error } = useAction();
  const join = (password: unknown) => postJson("/api/auth/join", { token, password }).then(() => location.replace("/"));
  return (
    <NarrowPage bare title="Choose a password">
      <ErrorText>{error ?? invited.error?.message}</ErrorText>
      {invited.error && <SignInLink>Sign in, if you have chosen one already</SignInLink>}
      {invited.data && (
        <Form onSend={({ password }) => run(() => join(password))}>
          <p className="text-muted">
            You are {invited.data.role === "admin" ? "an" : "a"} {invited.data.role} here, under the name{" "}
            <strong className="font-medium text-ink">{invited.data.name}</strong>.
          </p>
          <Field readOnly label="Email" autoComplete="username" value={invited.data.email} />
          <NewPasswordField autoFocus />
          <button className="button button-primary w-full justify-center" disabled={running}>
            Save and sign in
          </button>
        </Form>
      )}
    </NarrowPage>
  );
}
