import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import { getDatabase } from "@/db/current";
import { getAccess } from "@/lib/access/current";
import { identify } from "@/lib/access/identify.service";
import { OWN_HEADERS, signInLink } from "@/lib/access/links";
import { may, NOBODY } from "@/lib/access/visitor";
import { isUserError } from "@/lib/core/errors";
import type { Need } from "@/lib/core/roles";

export const currentVisitor = cache(async () =>
  identify(getDatabase().db, getAccess(), await headers()).catch((error: unknown) => {
    if (isUserError(error)) return NOBODY;
    throw error;
  }),
);

export async function goSignIn(): Promise<never> {
  redirect(signInLink((await headers()).get(OWN_HEADERS.path) ?? "/"));
}

/** A page's only way to the database. Someone signed out is sent to sign in, and then back. */
export async function admit(need: Need) {
  const visitor = await currentVisitor();
  if (may(visitor, need)) return { db: getDatabase().db, visitor };
  return visitor.via === "nobody" ? goSignIn() : forbidden();
}

/** For the pages that local mode lacks. */
export const teamSettings = () => getAccess().settings.team ?? notFound();
