"use client";

import { useRouter } from "next/navigation";
import { useEffect, useTransition } from "react";
import { TopBar } from "@/components/access/top-bar";
import { EmptyState } from "@/components/ui/empty-state";

export default function ErrorPage({ error, reset }: { error: Error & { digest?: string }; reset: () => void }) {
  const router = useRouter();
  const [pending, startTransition] = useTransition();
  const retry = () =>
    startTransition(() => {
      router.refresh();
      reset();
    });
  // If the database went away while the page was being made, the server has a page that says so and waits for it.
  useEffect(() => {
    fetch("/api/v1/health").then(
      ({ status }) => status === 503 && location.reload(),
      () => undefined,
    );
  }, []);
  return (
    <>
      <title>Error · rotmap</title>
      <TopBar bare />
      <main>
        <EmptyState title="This page could not be loaded" heading="h1">
          <p>Nothing was changed. The server’s log has the cause{error.digest && `, under ${error.digest}`}.</p>
          <button className="button" onClick={retry} disabled={pending}>
            Try again
          </button>
        </EmptyState>
      </main>
    </>
  );
}
