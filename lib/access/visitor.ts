import { UserError } from "@/lib/core/errors";
import type { Need, Permission } from "@/lib/core/roles";
import type { Person } from "./people";

/** Who is asking, and what they may do. */
export interface Visitor {
  /** `local`: there is no sign-in. `command`: the CLI, with the data directory's secret. `nobody`: signed out. */
  via: "local" | "command" | "session" | "token" | "nobody";
  person: Pick<Person, "id" | "name" | "email" | "role"> | null;
  can: Permission[];
  /** The id of the token that was sent. */
  token?: string;
}

export const NOBODY: Visitor = { via: "nobody", person: null, can: [] };

const LACKING: Record<Permission, string> = {
  read: "Reading takes an account.",
  review: "Reviewing takes the reviewer role.",
  import: "Importing takes the admin role, or an importer token.",
  manage: "This takes the admin role.",
  accounts: "This takes the admin role.",
};

export const may = ({ can }: Pick<Visitor, "can">, need: Need) => need === "nothing" || can.includes(need);

export function refusal({ via, person }: Visitor, need: Permission): UserError {
  if (via === "nobody")
    return new UserError(
      "unauthenticated",
      "Sign in, or send an API token.",
      "You are signed out. Sign in again in another tab, then try once more here.",
    );
  if (via === "local")
    return new UserError("forbidden", "With no sign-in, only the command line on the server's machine can do this.");
  const has = via === "token" ? "This token does not allow it." : `You are a ${person?.role ?? "visitor"}.`;
  return new UserError("forbidden", `${LACKING[need]} ${has}`);
}

export function authorise(visitor: Visitor, need: Need): void {
  if (need !== "nothing" && !may(visitor, need)) throw refusal(visitor, need);
}
