import { z } from "zod";
import { MAX_AUTHOR_LENGTH } from "@/lib/core/flag";
import { ROLES, TOKEN_ROLES } from "@/lib/core/roles";
import { displayLine } from "@/lib/core/text";
import { MAX_PASSWORD_LENGTH, MAX_TOKEN_DAYS, MIN_PASSWORD_LENGTH } from "./limits";

/** With no character that does not show, so that none can tell two names apart. */
export const tidyName = (text: string) =>
  displayLine(text.normalize("NFKC").replace(/[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu, ""));

const name = z.string().transform(tidyName).pipe(z.string().min(1, "a name is needed").max(MAX_AUTHOR_LENGTH));

export const emailSchema = z.string().trim().toLowerCase().max(254).pipe(z.email("an email address is needed"));

export const passwordSchema = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `use at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(MAX_PASSWORD_LENGTH);

export const personSchema = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  role: z.enum(ROLES),
  /** `invited` until they first sign in. */
  status: z.enum(["invited", "active", "disabled"]),
});
export type Person = z.infer<typeof personSchema>;

export const peopleSchema = z.object({ people: z.array(personSchema) });

export const newPersonSchema = z.strictObject({ email: emailSchema, name, role: z.enum(ROLES) });

export const personEditSchema = z
  .strictObject({ role: z.enum(ROLES).optional(), disabled: z.boolean().optional(), email: emailSchema.optional() })
  .refine((edit) => Object.keys(edit).length > 0, "give a role, an email, or disabled");
export type PersonEdit = z.infer<typeof personEditSchema>;

/** `link` is a path, to be put after the server's address. */
export const invitationSchema = z.object({ person: personSchema, link: z.string(), expiresAt: z.string() });
export type Invitation = z.infer<typeof invitationSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  role: z.enum(TOKEN_ROLES),
  owner: z.string(),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  lastUsedAt: z.string().nullable(),
  status: z.enum(["active", "expired", "revoked", "suspended"]).describe("Suspended while its owner is disabled."),
});
export type Token = z.infer<typeof tokenSchema>;

export const tokensSchema = z.object({ tokens: z.array(tokenSchema) });

export const newTokenSchema = z.strictObject({
  name,
  role: z.enum(TOKEN_ROLES).default("importer"),
  owner: emailSchema
    .optional()
    .describe("Whose name it acts under. Only the command line on the server can name another."),
  days: z
    .int("give a whole number")
    .min(1)
    .max(MAX_TOKEN_DAYS)
    .optional()
    .describe("How long it lasts. By default until it is revoked."),
});

export const madeTokenSchema = tokenSchema.extend({ secret: z.string().describe("Shown this once.") });
export type MadeToken = z.infer<typeof madeTokenSchema>;
