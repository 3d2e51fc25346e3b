import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ViewerProvider } from "@/components/access/viewer";
import { reviewRules } from "@/lib/access/current";
import { NOBODY } from "@/lib/access/visitor";
import { currentVisitor } from "./access";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "rotmap", template: "%s · rotmap" },
  description: "Accuracy by model, probe, length and position, with exact bounds and the answers behind every cell.",
};

// Every page reads the database, which is not there at build time.
export const dynamic = "force-dynamic";

export default async function RootLayout({ children }: { children: ReactNode }) {
  // The page meets the same failure, and has an error screen to show for it.
  const visitor = await currentVisitor().catch(() => NOBODY);
  return (
    <html lang="en">
      <body>
        <ViewerProvider viewer={{ ...visitor, ...reviewRules() }}>{children}</ViewerProvider>
      </body>
    </html>
  );
}
