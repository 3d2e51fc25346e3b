import { EmptyState } from "@/components/ui/empty-state";

export default function NoSuchEpisode() {
  return (
    <main>
      <EmptyState title="This study has no such episode" heading="h1">
        <p>Its run may have been withdrawn. Restore it on the Runs page, and this link will open.</p>
      </EmptyState>
    </main>
  );
}
