import { Eye } from "lucide-react";
import { type ComponentType, type SyntheticEvent, useState } from "react";
import { AuthorField, useAuthor } from "@/components/access/author";
import { useStudy } from "@/components/studies/study-context";
import { useSave } from "@/components/studies/use-live-data";
import { Link } from "@/components/ui/link";
import { ErrorText, Notice, Notices } from "@/components/ui/notice";
import { jsonRequest } from "@/components/ui/request";
import { Select } from "@/components/ui/select";
import { formatTime } from "@/lib/core/format";
import { apiLink, pageLink } from "@/lib/core/links";
import type { ScorerChoice } from "@/lib/core/scorer-choice";
import { displayLine } from "@/lib/core/text";
import { choiceText, CHOOSABLE, JUDGE, type ProbeScorer } from "@/lib/scoring/choice";
import { choiceHeadline, type ChoiceReport, choiceReportSchema, labelsText } from "@/lib/scoring/choice-report";
import { findScorer } from "@/lib/scoring/registry";
import type { ScanProgress } from "@/lib/scoring/rescore-report";
import { FlipList } from "./flip-list";
import { keptState } from "./kept-state";
import { RescoreDetails } from "./rescore-panel";
import { scan, ScanProgressBar } from "./scan-progress";
import { SettingsFields } from "./settings-fields";

/** A judge is set up with a model, an estimate and a budget, which belong to runs. */
export type JudgeForm = ComponentType<{ probe: string; choice: ScorerChoice | undefined }>;

/** Stands for null in the list of scorers. */
const AS_NAMED = "";

const useDraft = keptState<ScorerChoice>();
const useLastReport = keptState<{ choice: ScorerChoice; report: ChoiceReport; sequence: number } | null>();

function Consequences({ report }: { report: ChoiceReport }) {
  const { slug } = useStudy();
  const moved = report.moves.reduce((sum, { trials }) => sum + trials, 0);
  return (
    <div className="space-y-3">
      <div role="status" className="space-y-1">
        <p className="font-medium">{choiceHeadline(report)}</p>
        {report.scored > 0 && report.dryRun && (
          <p>
            {labelsText(report)}{" "}
            <Link className="link" href={pageLink(slug, "review/audit", { filters: { probe: [report.probe] } })}>
              Label some answers
            </Link>
          </p>
        )}
      </div>
      <Notices texts={report.doubts} />
      {report.dryRun && <RescoreDetails report={{ ...report, versions: [] }} />}
      {report.dryRun && moved > 0 && (
        <div className="space-y-2">
          <h3 className="caption">Answers that would flip</h3>
          <FlipList flips={report.flips} flipped={moved} />
        </div>
      )}
    </div>
  );
}

function EarlierChoices({ choices }: Pick<ProbeScorer, "choices">) {
  if (choices.length === 0) return null;
  return (
    <details>
      <summary className="text-muted">Choices so far</summary>
      <ul className="space-y-0.5 pt-1">
        {choices.map((choice) => (
          <li key={choice.createdAt}>
            {choiceText(choice)}{" "}
            <span className="text-muted">
              · {formatTime(choice.createdAt)}
              {choice.author && ` · ${displayLine(choice.author)}`}
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** Pick a scorer for a probe, see what it would move, and apply it. */
export function ChooseScorer({ row, JudgeForm }: { row: ProbeScorer; JudgeForm?: JudgeForm }) {
  const { slug, sequence } = useStudy();
  const { probe, named, choices } = row;
  const [inForce] = choices;
  const author = useAuthor();
  const { save, saving, error } = useSave();
  const [choice, setChoice] = useDraft(`${slug} ${probe}`, {
    scorer: inForce?.scorer ?? null,
    settings: inForce?.settings ?? {},
  });
  const [progress, setProgress] = useState<ScanProgress | null>(null);
  const [last, setLast] = useLastReport(`${slug} ${probe}`, null);
  // A preview speaks only for the choice that it was made of.
  const report = last?.choice === choice ? last.report : null;
  const scorer = findScorer(choice.scorer ?? "");

  const run = (dryRun: boolean) => (event: SyntheticEvent) => {
    event.preventDefault();
    save(async () => {
      setProgress(null);
      const body = jsonRequest({ probe, ...choice, ...(dryRun ? { dryRun } : { author: author.sign() }) });
      const reply = await scan(apiLink(slug, "scorers"), body, setProgress);
      setLast({ choice, sequence, report: choiceReportSchema.parse(reply) });
    });
  };
  function optionText(name: string): string {
    if (name === AS_NAMED)
      return named.length > 0 ? `As the files say: ${named.join(", ")}` : "None: the log’s verdicts";
    return name === JUDGE ? "Judge: ask a model" : `${findScorer(name)?.title ?? name} (${name})`;
  }

  return (
    <div className="space-y-3">
      <form className="flex flex-wrap items-center gap-x-4 gap-y-2" onSubmit={run(true)}>
        <Select
          label="Scorer"
          options={[AS_NAMED, ...CHOOSABLE.map(({ name }) => name), ...(JudgeForm ? [JUDGE] : [])]}
          render={optionText}
          value={choice.scorer ?? AS_NAMED}
          onChange={(name) => setChoice({ scorer: name === AS_NAMED ? null : name, settings: {} })}
        />
        <SettingsFields
          key={choice.scorer}
          names={scorer?.settings ?? []}
          settings={choice.settings}
          onChange={(settings) => setChoice({ ...choice, settings })}
        />
        {choice.scorer !== JUDGE && (
          <button className="button" aria-disabled={saving}>
            <Eye /> Preview
          </button>
        )}
        {saving && <ScanProgressBar progress={progress} />}
      </form>
      {scorer && <p className="max-w-3xl text-muted">{scorer.description}</p>}
      {choice.scorer === JUDGE && JudgeForm && <JudgeForm probe={probe} choice={inForce} />}
      {report && <Consequences report={report} />}
      {report?.dryRun && (report.isNew || report.appended > 0) && (
        <form className="max-w-md space-y-3" onSubmit={run(false)}>
          {!saving && last?.sequence !== sequence && <Notice>The study has changed since this preview.</Notice>}
          <AuthorField author={author} />
          <button className="button button-primary" disabled={saving}>
            Apply to stored and later answers
          </button>
        </form>
      )}
      <ErrorText>{error}</ErrorText>
      <EarlierChoices choices={choices} />
    </div>
  );
}
