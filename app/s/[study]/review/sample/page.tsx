import { redirect } from "next/navigation";
import { loadView, type StudyPageProps } from "@/app/s/[study]/load";
import { pageLink } from "@/lib/core/links";

/** The audit's former address, whose `seed` drew the same passes as `draw` does. */
export default async function SamplePage(props: StudyPageProps) {
  const { study, query } = await loadView(props, ["seed", "size"]);
  const seed = query.get("seed");
  if (seed !== null) query.set("draw", seed);
  for (const name of ["seed", "verdict"]) query.delete(name);
  query.set("show", "open");
  redirect(`${pageLink(study.slug, "review/audit")}?${query.toString()}`);
}
