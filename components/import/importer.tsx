"use client";

import { clsx } from "clsx";
import { useMemo, useState } from "react";
import { Command } from "@/components/ui/command";
import { Link } from "@/components/ui/link";
import { ErrorText, Notice, Notices } from "@/components/ui/notice";
import { formatCount, plural } from "@/lib/core/format";
import { heatmapLink } from "@/lib/core/links";
import { isSlug } from "@/lib/core/study";
import { displayLine } from "@/lib/core/text";
import { importFailure, type ImportReport, transcriptsText } from "@/lib/import/report";
import { transcriptsLink } from "@/lib/transcripts/figures/params";
import { commandLine, NO_CHOICES, optionsOf, slugFrom } from "./choices";
import { DropZone } from "./drop-zone";
import { total } from "./file-groups";
import { FileReports } from "./file-reports";
import { MappingForm, RunForm } from "./mapping-form";
import { formatBytes, type Source } from "./picked-files";
import { PreviewMap } from "./preview-map";
import { SavedMappings } from "./saved-mappings";
import { StudyField, useCatalog } from "./study-field";
import { TranscriptChoices } from "./transcript-choices";
import { type Step, useDryRun, useImport } from "./upload";

function wordsFor(step: Step | null, verb: string): string {
  if (step?.phase === "read") return step.rows > 0 ? `${verb}: ${plural(step.rows, "row")}` : `${verb}…`;
  if (!step || step.bytes >= step.totalBytes) return `${verb}…`;
  return `Uploading: ${formatBytes(step.bytes)} of ${formatBytes(step.totalBytes)}`;
}

function StepProgress({ step, verb }: { step: Step | null; verb: "Reading" | "Importing" }) {
  const measured = step && (step.phase === "read" || step.bytes < step.totalBytes) ? step : null;
  return (
    <p className="flex items-center gap-2 text-muted tabular-nums">
      <progress
        aria-label={verb}
        className="h-1.5 w-32 accent-accent"
        value={measured?.bytes}
        max={measured?.totalBytes}
      />
      {wordsFor(step, verb)}
    </p>
  );
}

function ImportResult({ report }: { report: ImportReport }) {
  const { study, added, existing, files, notes } = report;
  const failure = importFailure(report);
  const imported = files.filter(({ status }) => status === "imported");
  const remapped = imported.reduce((sum, file) => sum + file.remapped, 0);
  const invalid = imported.reduce((sum, file) => sum + file.invalid, 0);
  const skipped = files.filter(({ status }) => status === "skipped").length;
  const transcripts = transcriptsText(imported);
  const onlyLogs = transcripts !== null && added + existing === 0;
  const brought = onlyLogs ? transcripts : [plural(added, "trial"), transcripts ?? []].flat().join(", with ");
  const details = [
    existing > 0 && `${formatCount(existing)} already there`,
    remapped > 0 && `${formatCount(remapped)} now read another way`,
    invalid > 0 && `${plural(invalid, "bad row")} skipped`,
    skipped > 0 && `${plural(skipped, "file")} skipped`,
  ].filter(Boolean);
  return (
    <div className="space-y-2">
      {(imported.length > 0 || existing > 0) && (
        <div role="status" className="flex flex-wrap items-center justify-between gap-3 rounded-lg bg-pass-wash p-3">
          <p>
            <strong className="font-semibold">
              Added {brought} to {study}.
            </strong>{" "}
            {details.join(" · ")}
          </p>
          <div className="flex flex-wrap gap-2">
            {transcripts !== null && (
              <Link href={transcriptsLink(study)} className={clsx("button", onlyLogs && "button-primary")}>
                Open the transcripts
              </Link>
            )}
            {!onlyLogs && (
              <Link href={heatmapLink(study)} className="button button-primary">
                Open the heatmap
              </Link>
            )}
          </div>
        </div>
      )}
      <Notices texts={notes} />
      <ErrorText>{failure && `Not imported: ${displayLine(failure)}`}</ErrorText>
    </div>
  );
}

/** What importing would do, as the words on its button; null where it would do nothing. */
function actionOf({ files, regrades }: ImportReport): string | null {
  const ready = files.filter(({ status }) => status === "previewed");
  const added = total(ready, "added");
  const remapped = total(ready, "remapped");
  const rows = added > 0 ? plural(added, added < total(ready, "rows") ? "new row" : "row") : null;
  const brought = [rows, transcriptsText(ready)].filter((words) => words !== null);
  if (brought.length > 0) return `Import ${brought.join(", with ")}`;
  if (remapped > 0) return `Read ${plural(remapped, "row")} anew`;
  if (ready.some(({ relation }) => relation?.kind === "correction")) return "Replace the earlier file";
  return regrades ? "Change the grading" : null;
}

/** From choosing files to a stored import. With no `study`, the user names or picks one. */
export function Importer({ study }: { study: string | null }) {
  const catalog = useCatalog();
  const [sources, setSources] = useState<Source[]>([]);
  const [choices, setChoices] = useState(NO_CHOICES);
  const [typedSlug, setTypedSlug] = useState<string | null>(null);
  const files = useMemo(() => sources.flatMap((source) => source.files), [sources]);
  const taken = catalog.studies.flatMap(({ slug, formerSlugs }) => [slug, ...formerSlugs]);
  const slug = study ?? typedSlug ?? slugFrom(sources[0]?.name ?? "", taken);
  const dryRun = useDryRun(study ?? (taken.includes(slug) ? slug : null), files, choices);
  const { state, start, clear } = useImport();

  const { report } = dryRun;
  const options = optionsOf(choices, false);
  const ready = report?.files.filter(({ status }) => status === "previewed") ?? [];
  const failed = report?.files.filter(({ status }) => status === "failed").length ?? 0;
  const action = report && actionOf(report);
  const read = report?.files.filter(({ status }) => status !== "skipped") ?? [];
  const hasLogs = read.some(({ transcripts }) => transcripts);
  const onlyLogs = hasLogs && read.every(({ transcripts }) => transcripts);
  const importing = state.is === "running";
  const stale = dryRun.running || dryRun.error !== null;

  async function run() {
    const result = await start(slug, files, options);
    setTypedSlug(slug);
    catalog.reload();
    if (result && importFailure(result) === null) {
      setSources([]);
      setChoices(NO_CHOICES);
      setTypedSlug(null);
    } else dryRun.again();
  }
  function changeSources(next: Source[]) {
    clear();
    // A colleague may have made or renamed a study since the page was opened.
    catalog.reload();
    setSources(next);
  }

  return (
    <fieldset disabled={importing} className="min-w-0 space-y-4">
      <DropZone sources={sources} disabled={importing} onChange={changeSources} />
      <ErrorText>{catalog.error}</ErrorText>
      {state.is === "done" && <ImportResult report={state.report} />}
      {files.length > 0 && (
        <>
          <div className="top-0 z-20 space-y-2 border-b bg-page py-2 lg:sticky">
            <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
              {study === null && <StudyField slug={slug} studies={catalog.studies} onChange={setTypedSlug} />}
              <div className="ml-auto flex flex-wrap items-center gap-3">
                {importing && <StepProgress step={state.step} verb="Importing" />}
                {dryRun.running && <StepProgress step={dryRun.step} verb="Reading" />}
                {!stale && !importing && failed > 0 && ready.length > 0 && (
                  <p className="text-fail">{plural(failed, "file")} will be left out.</p>
                )}
                <button
                  className="button button-primary"
                  disabled={stale || action === null || !isSlug(slug)}
                  onClick={() => void run()}
                >
                  {stale || action === null ? "Import" : action}
                </button>
              </div>
            </div>
            <ErrorText>{state.is === "failed" && `${state.error} Your files and choices are kept.`}</ErrorText>
            {dryRun.error && (
              <ErrorText>
                {dryRun.error}{" "}
                <button className="underline" onClick={dryRun.again}>
                  Try again
                </button>
              </ErrorText>
            )}
          </div>
          <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_22rem]">
            <section aria-busy={dryRun.running} className={clsx("space-y-4", stale && "opacity-60")}>
              <h2 className="text-base font-semibold">Preview</h2>
              {report && (
                <>
                  <Notices
                    texts={report.notes.filter(
                      (note) => !report.splits.some(({ sentence }) => note.startsWith(sentence)),
                    )}
                  />
                  {report.splits.map(({ factor, sentence }) => (
                    <Notice key={factor}>
                      {displayLine(sentence)}{" "}
                      <button
                        className="font-medium underline underline-offset-2"
                        onClick={() => setChoices({ ...choices, factors: [...choices.factors, factor] })}
                      >
                        Make it a factor
                      </button>
                    </Notice>
                  ))}
                  <FileReports
                    choices={choices}
                    onChange={setChoices}
                    files={report.files.filter(({ status }) => status === "failed")}
                  />
                  {failed > 0 && ready.length > 0 && (
                    <Notice>
                      A change under Mapping also applies to the {plural(ready.length, "file")} that can be read
                      already. To change only the others, import now and then choose them by themselves.
                    </Notice>
                  )}
                  {report.preview && !onlyLogs && <PreviewMap preview={report.preview} />}
                  <FileReports
                    choices={choices}
                    onChange={setChoices}
                    files={report.files.filter(({ status }) => status !== "failed")}
                  />
                </>
              )}
              <p className="caption">The same from a terminal</p>
              <Command>
                {commandLine(
                  sources.map(({ name }) => name),
                  slug,
                  options,
                )}
              </Command>
            </section>
            <div className="space-y-4">
              {hasLogs && <TranscriptChoices choices={choices} onChange={setChoices} />}
              {!onlyLogs && (
                <section className="space-y-2 rounded-lg border p-2">
                  <div className="px-1.5">
                    <h2 className="text-base font-semibold">Mapping</h2>
                    <p className="text-muted">Where each field is read from. A change applies to every file.</p>
                  </div>
                  <SavedMappings
                    saved={catalog.mappings}
                    choices={choices}
                    onChange={setChoices}
                    onStored={catalog.reload}
                  />
                  <MappingForm
                    choices={choices}
                    files={report?.files.filter(({ transcripts }) => !transcripts) ?? []}
                    formats={catalog.formats}
                    graded={(report?.scales.length ?? 0) > 0}
                    onChange={setChoices}
                  />
                  <div className="border-t px-1.5 pt-2">
                    <h2 className="text-base font-semibold">Run</h2>
                    <p className="text-muted">Under a new label, every row is a new trial.</p>
                  </div>
                  <RunForm choices={choices} onChange={setChoices} />
                </section>
              )}
            </div>
          </div>
        </>
      )}
    </fieldset>
  );
}
