import type { Metadata } from "next";
import { teamSettings } from "@/app/access";
import { JoinScreen } from "@/components/access/join-screen";

export const metadata: Metadata = { title: "Choose a password" };

export default function JoinPage() {
  teamSettings();
  return <JoinScreen />;
}
