import type { Metadata } from "next";
import { redirect } from "next/navigation";
import { ControlWarning } from "@/components/findings/control-warning";
import { HeatmapScreen } from "@/components/heatmap/heatmap-screen";
import { CellHistory } from "@/components/runs/cell-history";
import { ShareMenu } from "@/components/sharing/share-menu";
import { namedView, viewTitle } from "@/lib/core/labels";
import { pageLink, uiLink } from "@/lib/core/links";
import { onlyTranscripts } from "@/lib/core/study";
import { brokenControls, brokenInBrief } from "@/lib/findings/trust/controls";
import { controlsOf } from "@/lib/findings/trust/trust.service";
import { cellsOf } from "@/lib/heatmap/cells.service";
import { panelView, shownHeatmap } from "@/lib/heatmap/heatmap";
import { cellPanelOf, heatmapOf } from "@/lib/heatmap/heatmap.service";
import { studyNamer } from "@/lib/studies/names.service";
import { studySummary } from "@/lib/studies/studies.service";
import { loadView, type StudyPageProps } from "./load";

export async function generateMetadata(props: StudyPageProps): Promise<Metadata> {
  const { db, study, view } = await loadView(props);
  const { cells } = await cellsOf(db, study, { ...view, by: [] });
  const named = { ...view, ...namedView(view, await studyNamer(db, study)) };
  const { title, description } = viewTitle(await studySummary(db, study), named, cells);
  return { title, description, openGraph: { title, description } };
}

export default async function HeatmapPage(props: StudyPageProps) {
  const { db, study, view, problems } = await loadView(props);
  if (onlyTranscripts(await studySummary(db, study))) redirect(pageLink(study.slug, "transcripts"));
  const [heatmap, controls, panel] = await Promise.all([
    heatmapOf(db, study, view),
    controlsOf(db, study, view),
    view.cell && cellPanelOf(db, study, panelView(view)),
  ]);
  const loadedPanel = panel && {
    url: uiLink(study.slug, "panel", panelView(view)),
    sequence: study.sequence,
    data: panel,
  };
  const broken = brokenInBrief(brokenControls(controls));
  return (
    <HeatmapScreen
      heatmap={shownHeatmap(heatmap, study.slug, view, await studyNamer(db, study))}
      warnings={<ControlWarning broken={broken} />}
      share={<ShareMenu />}
      CellExtra={heatmap.values.run.length > 1 ? CellHistory : null}
      problems={problems}
      loadedPanel={loadedPanel}
    />
  );
}
