import { sql } from "drizzle-orm";
import { boolean, index, integer, pgTable, text, timestamp, uniqueIndex } from "drizzle-orm/pg-core";
import { ROLES, TOKEN_ROLES } from "@/lib/core/roles";
import { createdAt } from "./columns";

const moment = () => timestamp({ withTimezone: true });

// The first four tables have the columns that Better Auth expects of its user, account, session and verification.

/** Never deleted or renamed, since the review trail knows a person by name. */
export const people = pgTable(
  "people",
  {
    id: text().primaryKey(),
    name: text().notNull(),
    email: text().notNull().unique(),
    emailVerified: boolean().notNull().default(true),
    image: text(),
    role: text({ enum: ROLES }).notNull(),
    disabled: boolean().notNull().default(false),
    createdAt: createdAt(),
    updatedAt: createdAt(),
  },
  (table) => [uniqueIndex("people_by_name").on(sql`lower(${table.name})`)],
);

const person = () =>
  text()
    .notNull()
    .references(() => people.id, { onDelete: "cascade" });

/** A person's ways in: a password's hash, or their id at the provider. The provider's tokens are not kept. */
export const credentials = pgTable(
  "credentials",
  {
    id: text().primaryKey(),
    userId: person(),
    providerId: text().notNull(),
    accountId: text().notNull(),
    password: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: moment(),
    refreshTokenExpiresAt: moment(),
    scope: text(),
    createdAt: createdAt(),
    updatedAt: createdAt(),
  },
  (table) => [
    uniqueIndex("credentials_by_account").on(table.providerId, table.accountId),
    index("credentials_by_person").on(table.userId),
  ],
);

export const sessions = pgTable(
  "sessions",
  {
    id: text().primaryKey(),
    userId: person(),
    token: text().notNull().unique(),
    ipAddress: text(),
    userAgent: text(),
    expiresAt: moment().notNull(),
    createdAt: createdAt(),
    updatedAt: createdAt(),
  },
  (table) => [index("sessions_by_person").on(table.userId)],
);

/** Sign-ins that have gone to the provider and not yet come back. */
export const verifications = pgTable(
  "verifications",
  {
    id: text().primaryKey(),
    identifier: text().notNull(),
    value: text().notNull(),
    expiresAt: moment().notNull(),
    createdAt: createdAt(),
    updatedAt: createdAt(),
  },
  (table) => [index("verifications_by_identifier").on(table.identifier)],
);

/** A person has one link at most with which to choose a password. */
export const invitations = pgTable("invitations", {
  personId: person().primaryKey(),
  hash: text().notNull().unique(),
  expiresAt: moment().notNull(),
});

export const apiTokens = pgTable("api_tokens", {
  id: text().primaryKey(),
  personId: person(),
  name: text().notNull(),
  role: text({ enum: TOKEN_ROLES }).notNull(),
  hash: text().notNull().unique(),
  expiresAt: moment(),
  lastUsedAt: moment(),
  revokedAt: moment(),
  createdAt: createdAt(),
});

/** Kept here, so that several web processes share one limit. */
export const signInAttempts = pgTable("sign_in_attempts", {
  key: text().primaryKey(),
  attempts: integer().notNull(),
  endsAt: moment().notNull(),
});
