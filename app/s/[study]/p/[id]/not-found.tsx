import type { Metadata } from "next";
import { EmptyState } from "@/components/ui/empty-state";

export const metadata: Metadata = { title: "No such pin" };

export default function NoSuchPin() {
  return (
    <main>
      <EmptyState title="This pin was deleted, or was never here" heading="h1">
        <p>
          Deleting a pin changes no trial, and the Heatmap tab has today’s numbers. If nobody deleted it, check that the
          whole link was copied: a pin opens only on the installation where it was made.
        </p>
      </EmptyState>
    </main>
  );
}
