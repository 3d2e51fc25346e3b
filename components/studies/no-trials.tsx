import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { pageLink } from "@/lib/core/links";
import { useStudy } from "./study-context";

export function NoTrials() {
  const { slug } = useStudy();
  return (
    <EmptyState title="This study has no trials to count">
      <p>Restore a withdrawn import, with its flags, or add a file.</p>
      <Link className="button" href={pageLink(slug, "runs")}>
        Open the Runs page
      </Link>
    </EmptyState>
  );
}
