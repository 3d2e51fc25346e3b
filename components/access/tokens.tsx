"use client";

import { clsx } from "clsx";
import { useRouter } from "next/navigation";
import { useState } from "react";
import { PageSection } from "@/components/ui/page-section";
import { postJson, send, useAction } from "@/components/ui/request";
import type { MadeToken, Token } from "@/lib/access/people";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { formatTime, plural } from "@/lib/core/format";
import { ROLE_TEXTS, TOKEN_ROLES } from "@/lib/core/roles";
import { AddForm, Field, ShownOnce } from "./form";

const ROUTE = "/api/v1/tokens";

function factsOf({ status, role, owner, lastUsedAt, expiresAt }: Token): string {
  const used = lastUsedAt ? `last used ${formatTime(lastUsedAt)}` : "never used";
  return [role, owner, status === "suspended" && "owner disabled", used, expiresAt && `until ${formatTime(expiresAt)}`]
    .filter(Boolean)
    .join(" · ");
}

export function Tokens({ tokens }: { tokens: Token[] }) {
  const router = useRouter();
  const action = useAction(() => router.refresh());
  const [made, setMade] = useState<MadeToken | null>(null);
  const isOver = ({ status }: Token) => status === "revoked" || status === "expired";
  const over = tokens.filter(isOver);
  return (
    <PageSection
      title="API tokens"
      about={`For scripts and CI. A token acts under its owner’s name, and never outranks them. An importer ${ROLE_TEXTS.importer}.`}
    >
      <AddForm
        roles={TOKEN_ROLES}
        usual="importer"
        button="Make token"
        action={action}
        onAdd={async (values) => setMade(await postJson(ROUTE, values))}
      >
        <Field label="What it is for" name="name" autoComplete="off" maxLength={MAX_AUTHOR_LENGTH} />
      </AddForm>
      {made && !over.some(({ id }) => id === made.id) && (
        <ShownOnce label="The new token" secret={made.secret}>
          This is not shown again. Set it as <code>ROTMAP_TOKEN</code>, and give a command{" "}
          <code className="wrap-anywhere">--server {location.origin}</code>.
        </ShownOnce>
      )}
      <ul className="divide-y rounded-lg border px-4 empty:hidden">
        {tokens
          .filter((token) => !isOver(token))
          .map((token) => (
            <li key={token.id} aria-label={token.name} className="flex items-center gap-3 py-2.5">
              <div className="min-w-0 flex-1 wrap-anywhere">
                <p className={clsx("font-medium", token.status !== "active" && "text-muted line-through")}>
                  {token.name}
                </p>
                <p className="text-xs text-muted">{factsOf(token)}</p>
              </div>
              <button
                className="button"
                onClick={() => action.run(() => send(`${ROUTE}/${token.id}`, { method: "DELETE" }))}
              >
                Revoke
              </button>
            </li>
          ))}
      </ul>
      {over.length > 0 && (
        <details>
          <summary className="caption">{plural(over.length, "revoked or expired token")}</summary>
          <ul className="mt-1 space-y-1 wrap-anywhere text-muted">
            {over.map((token) => (
              <li key={token.id}>
                {token.name} · {token.status} · {factsOf(token)}
              </li>
            ))}
          </ul>
        </details>
      )}
    </PageSection>
  );
}
