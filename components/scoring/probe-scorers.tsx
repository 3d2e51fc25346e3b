import { Allowed } from "@/components/access/viewer";
import { useNames } from "@/components/studies/names";
import { useStudy } from "@/components/studies/study-context";
import { Notice, Notices } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import type { DoubtNotice } from "@/lib/core/doubts";
import { formatCount, plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { lagsBehind, type ProbeScorer, scorerText } from "@/lib/scoring/choice";
import { ChooseScorer, type JudgeForm } from "./choose-scorer";
import { keptState } from "./kept-state";

interface Props {
  probes: ProbeScorer[];
  /** How many more probes the filters keep than are listed. */
  unlisted: number;
  doubts: DoubtNotice[];
  JudgeForm?: JudgeForm;
}

const useOpen = keptState<boolean>();

function ProbeRow({ row, JudgeForm }: { row: ProbeScorer; JudgeForm?: JudgeForm }) {
  const namer = useNames();
  const { slug } = useStudy();
  const [open, setOpen] = useOpen(`${slug} ${row.probe}`, false);
  const { probe, trials, choices } = row;
  const [choice] = choices;
  const label = displayLine(namer.label("probe", probe));
  return (
    <li className="space-y-3 px-3 py-2">
      <div className="grid grid-cols-[1fr_auto] items-center gap-x-4 wrap-anywhere sm:grid-cols-[1fr_2fr_7rem_5rem]">
        <h3 className="font-medium">
          {label} <span className="font-normal text-muted">{namer.title("probe", probe)}</span>
        </h3>
        <p className="max-sm:order-last">
          {scorerText(row)}
          {choice?.scorer && (
            <span className="text-muted">
              {" "}
              · chosen {choice.author && `by ${displayLine(choice.author)} `}on {choice.createdAt.slice(0, 10)}
            </span>
          )}
        </p>
        <p className="text-right text-muted tabular-nums max-sm:order-last">{plural(trials, "trial")}</p>
        <Allowed to="manage">
          <button
            className="button justify-self-end"
            aria-expanded={open}
            aria-label={`${open ? "Close" : "Change"} the scorer of ${label}`}
            onClick={() => setOpen(!open)}
          >
            {open ? "Close" : "Change"}
          </button>
        </Allowed>
      </div>
      {lagsBehind(row) && <Notice>Another scorer still decides some of its answers. Rescore, below, to finish.</Notice>}
      {open && <ChooseScorer row={row} JudgeForm={JudgeForm} />}
    </li>
  );
}

function sentence(probes: ProbeScorer[]): string {
  const scored = probes.filter(({ deciding }) => deciding.length > 0).length;
  if (scored === 0) return "No scorer has read these answers, so the logs’ own verdicts count.";
  if (scored === probes.length) return `A scorer reads the answers to ${scored === 1 ? "this probe" : "every probe"}.`;
  return `A scorer reads the answers to ${scored} of ${plural(probes.length, "probe")}. For the rest, the logs’ own verdicts count.`;
}

/** The study's own scorers, probe by probe. */
export function ProbeScorers({ probes, unlisted, doubts, JudgeForm }: Props) {
  if (probes.length === 0) return null;
  return (
    <PageSection
      title="This study’s scorers"
      about={`${sentence(probes)} A choice holds for the whole probe, whatever the filters.`}
    >
      <Notices texts={doubts.map(({ text }) => text)} />
      <ul className="divide-y rounded-lg border">
        {probes.map((row) => (
          <ProbeRow key={row.probe} row={row} JudgeForm={JudgeForm} />
        ))}
      </ul>
      {unlisted > 0 && <p className="text-muted">Filter by probe to reach the other {formatCount(unlisted)}.</p>}
      <Allowed to="manage" or="choose a scorer">
        {null}
      </Allowed>
    </PageSection>
  );
}
