"use client";

import { useSyncExternalStore } from "react";
import { ErrorText, Notice } from "@/components/ui/notice";
import { postJson, useAction } from "@/components/ui/request";
import { signInLink } from "@/lib/access/links";
import { Field, Form, NarrowPage } from "./form";

const UNVERIFIED = "The provider does not say that your email is verified. Verify it there, or ask an admin.";

/** By the code that comes back from the provider. Anyone can write a link with any code, so none is shown. */
const REFUSALS = new Map([
  ["not_invited", "The provider knows you, but no admin has added your email here. Ask one to."],
  ["disabled", "Your account here is disabled."],
  ["email_not_verified", UNVERIFIED],
  ["account_not_linked", UNVERIFIED],
  ["email_not_found", "The provider did not give your email."],
  ["access_denied", "The sign-in was cancelled or refused at the provider."],
]);
const FAILED = "Signing in with the provider failed. Try again; if it fails again, the server's log has the cause.";

interface Props {
  next: string;
  provider: string | null;
  /** The server's own address, where it has been told one. */
  home: string | null;
  refusal?: string;
}

export function SignInScreen({ next, provider, home, refusal }: Props) {
  const { run, running, error } = useAction();
  const here = useSyncExternalStore(
    () => () => undefined,
    () => location.origin,
    () => home,
  );
  const atProvider = async () => location.assign((await postJson<{ url: string }>("/api/auth/provider", { next })).url);
  const withPassword = (values: object) => postJson("/api/auth/sign-in", values).then(() => location.replace(next));
  return (
    <NarrowPage bare title="Sign in">
      {home && here !== home && (
        <Notice>
          Sign-in works at{" "}
          <a className="link" href={home + signInLink(next)}>
            {home}
          </a>
          , and may not at this address.
        </Notice>
      )}
      <ErrorText>{error ?? (refusal && (REFUSALS.get(refusal) ?? FAILED))}</ErrorText>
      {provider && (
        <>
          <button className="button button-primary w-full justify-center" onClick={() => run(atProvider)}>
            Continue with {provider}
          </button>
          <p className="text-center text-muted">or, if you were given a password link</p>
        </>
      )}
      <Form onSend={(values) => run(() => withPassword(values))}>
        <Field label="Email" name="email" type="email" autoComplete="username" autoFocus={!provider} />
        <Field label="Password" name="password" type="password" autoComplete="current-password" />
        <button className={`button w-full justify-center ${provider ? "" : "button-primary"}`} disabled={running}>
          Sign in
        </button>
      </Form>
      <p className="text-muted">No account, or a forgotten password? An admin can send you a link.</p>
    </NarrowPage>
  );
}
