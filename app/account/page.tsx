import type { Metadata } from "next";
import { admit, goSignIn, teamSettings } from "@/app/access";
import { AccountScreen } from "@/components/access/account-screen";
import { signsInByPassword } from "@/lib/access/sign-in.service";

export const metadata: Metadata = { title: "Your account" };

export default async function AccountPage() {
  teamSettings();
  const { db, visitor } = await admit("read");
  const person = visitor.person ?? (await goSignIn());
  return <AccountScreen person={person} hasPassword={await signsInByPassword(db, person)} />;
}
