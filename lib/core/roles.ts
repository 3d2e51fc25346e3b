export const ROLES = ["viewer", "reviewer", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** A token can also be an importer, so that a CI job need not hold an admin's powers. */
export const TOKEN_ROLES = [...ROLES, "importer"] as const;
export type TokenRole = (typeof TOKEN_ROLES)[number];

export type Permission = "read" | "review" | "import" | "manage" | "accounts";

/** What a page or route asks of its visitor. */
export type Need = Permission | "nothing";

export const GRANTS: Record<TokenRole, Permission[]> = {
  viewer: ["read"],
  reviewer: ["read", "review"],
  importer: ["read", "import"],
  admin: ["read", "review", "import", "manage", "accounts"],
};

export const ROLE_TEXTS: Record<TokenRole, string> = {
  viewer: "reads and exports",
  reviewer: "also flags, rules on flags and pins",
  admin: "also imports, rescores, and manages studies and people",
  importer: "reads and imports",
};

export const rolesWith = (permission: Permission) => TOKEN_ROLES.filter((role) => GRANTS[role].includes(permission));

/** A token never outranks its owner. */
export function tokenGrants(token: TokenRole, owner: Role): Permission[] {
  return GRANTS[token].filter((permission) => GRANTS[owner].includes(permission));
}
