import type { Metadata } from "next";
import { admit, teamSettings } from "@/app/access";
import { People } from "@/components/access/people";
import { Tokens } from "@/components/access/tokens";
import { TopBar } from "@/components/access/top-bar";
import { teamMembers } from "@/lib/access/people.service";
import { teamTokens } from "@/lib/access/tokens.service";

export const metadata: Metadata = { title: "Team" };

export default async function TeamPage() {
  const { provider } = teamSettings();
  const { db } = await admit("accounts");
  const { people } = await teamMembers(db);
  const { tokens } = await teamTokens(db);
  return (
    <>
      <TopBar />
      <main className="mx-auto max-w-4xl space-y-10 px-4 py-8">
        <h1 className="sr-only">Team</h1>
        <People people={people} provider={provider?.name ?? null} />
        <Tokens tokens={tokens} />
      </main>
    </>
  );
}
