import { EmptyState } from "@/components/ui/empty-state";

export default function NoSuchTranscript() {
  return (
    <main>
      <EmptyState title="This study has no such transcript" heading="h1">
        <p>
          Its import may have been withdrawn. Restore it on the Runs page, or import its log, and this link will open.
        </p>
      </EmptyState>
    </main>
  );
}
