import type { ReactNode } from "react";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { AccountLinks } from "./account-links";

/** `bare` leaves out who is signed in. */
export function TopBar({ bare, children }: { bare?: boolean; children?: ReactNode }) {
  return (
    <header className="flex min-h-11 shrink-0 flex-wrap items-center gap-x-2 border-b px-4">
      <Link href="/" className="flex h-11 items-center gap-2 font-semibold tracking-tight">
        <span aria-hidden className="size-3.5 bg-[url(/icon.svg)]" />
        rotmap
      </Link>
      {children}
      {!bare && <AccountLinks />}
    </header>
  );
}

/** A whole page that says why there is nothing here. */
export function DeadEnd({ title, children }: { title: string; children: ReactNode }) {
  return (
    <>
      <TopBar />
      <main>
        <EmptyState title={title} heading="h1">
          <p>{children}</p>
          <Link href="/" className="button">
            See the studies
          </Link>
        </EmptyState>
      </main>
    </>
  );
}
