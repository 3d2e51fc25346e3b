import type { Metadata } from "next";
import { admit, teamSettings } from "@/app/access";
import { People } from "@/components/access/people";
import { Tokens } from "@/components/access/tokens";
import { TopBar } from "@/components/access/top-bar";
import { listPeople } from "@/lib/access/people.queries";
import { listTokens } from "@/lib/access/tokens.queries";

export const metadata: Metadata = { title: "Team" };

export default async function TeamPage() {
  const { provider } = teamSettings();
  const { db } = await admit("accounts");
  return (
    <>
      <TopBar />
      <main className="mx-auto max-w-4xl space-y-10 px-4 py-8">
        <h1 className="sr-only">Team</h1>
        <People people={await listPeople(db)} provider={provider?.name ?? null} />
        <Tokens tokens={await listTokens(db)} />
      </main>
    </>
  );
}
