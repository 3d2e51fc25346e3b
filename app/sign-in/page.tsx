import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { admit } from "@/app/access";
import { SignInScreen } from "@/components/access/sign-in-screen";
import { getAccess } from "@/lib/access/current";
import { returnPath } from "@/lib/access/links";

export const metadata: Metadata = { title: "Sign in" };

interface Props {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export default async function SignInPage({ searchParams }: Props) {
  const { visitor } = await admit("nothing");
  const query = await searchParams;
  const next = returnPath(query.next?.toString());
  const { team, url } = getAccess().settings;
  if (!team || visitor.person) redirect(next);
  return (
    <SignInScreen next={next} provider={team.provider?.name ?? null} home={url} refusal={query.error?.toString()} />
  );
}
