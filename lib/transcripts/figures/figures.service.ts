import type { Db } from "@/db/connection";
import { plural } from "@/lib/core/format";
import { PriceList } from "@/lib/core/price-list";
import type { Study } from "@/lib/core/study";
import { perSequence } from "@/lib/studies/cache.service";
import { THREAD_ID } from "../types";
import { figuresOf, type SafeLengths } from "./figures";
import { countSubagents, lineOf, listLines, subagentLines, wholeTranscripts } from "./list.queries";
import { FACETS, lengthChoice, PLAIN_VIEW, transcriptLink, TRANSCRIPTS_A_PAGE, type TranscriptView } from "./params";
import { chosenCall, COMPACTIONS_A_PAGE, lanesOf, rulesOf, SUBAGENTS_A_PAGE, type TranscriptDetail } from "./picture";
import type { TranscriptLine, TranscriptsReply } from "./reply";
import { rolledUp, transcriptValues } from "./rollup.queries";
import { sumsOf } from "./sums";
import { failureSentence, nameOf, roughly, workSentence } from "./words";

export const valuesOfTranscripts = perSequence((db, study) => transcriptValues(db, study.id));

async function unknownValues(db: Db, study: Study, view: TranscriptView): Promise<string[]> {
  const values = await valuesOfTranscripts(db, study);
  return FACETS.flatMap((facet) => {
    const asked = view[facet];
    return asked === null || values[facet].includes(asked)
      ? []
      : `No transcript of this study has the ${facet} "${asked}".`;
  });
}

const lastPage = (total: number, size: number) => Math.max(1, Math.ceil(total / size));
const sliceOf = (page: number, size: number) => ({ limit: size, offset: (page - 1) * size });

/** The three answers, and one page of the list. `safe` is the study that the view compares with, if any. */
export async function transcriptsTab(db: Db, study: Study, view: TranscriptView, safe: SafeLengths | null) {
  const { sums, modelSets } = await rolledUp(db, study.id, view);
  const figures = figuresOf(sums, view, safe);
  const list = view.list ?? (figures.threads.main === 0 ? "subagents" : "main");
  const page = Math.min(view.page, lastPage(figures.threads[list], TRANSCRIPTS_A_PAGE));
  const [lines, notices] = await Promise.all([
    listLines(db, study.id, { ...view, list }, modelSets, sliceOf(page, TRANSCRIPTS_A_PAGE)),
    unknownValues(db, study, view),
  ]);
  return { figures, lines, list, page, notices };
}

export async function transcriptsReply(
  db: Db,
  study: Study,
  view: TranscriptView,
  safe: SafeLengths | null,
): Promise<TranscriptsReply> {
  const { sums, modelSets } = await rolledUp(db, study.id, view);
  const figures = figuresOf(sums, view, safe);
  const { finding, z, p } = figures.failures.byLength.any;
  return {
    transcripts: await listLines(db, study.id, view, modelSets),
    finding,
    trend: { z, p },
    ...figures,
    simulated: figures.threads.simulated > 0,
    notices: await unknownValues(db, study, view),
  };
}

/** One sentence, for the list of studies. */
export const transcriptsFinding = perSequence(async (db, study) => {
  const figures = figuresOf((await rolledUp(db, study.id, PLAIN_VIEW)).sums, PLAIN_VIEW, null);
  return `${workSentence(figures)} ${failureSentence(figures)}`;
});

export async function findTranscript(db: Db, study: Study, id: string): Promise<TranscriptLine | undefined> {
  return THREAD_ID.test(id) ? lineOf(db, study.id, id) : undefined;
}

/** Null if the transcript has just been withdrawn. */
export async function transcriptDetail(
  db: Db,
  study: Study,
  line: TranscriptLine,
  view: TranscriptView,
  safe: SafeLengths | null,
): Promise<TranscriptDetail | null> {
  const subagentCount = await countSubagents(db, study.id, line.id);
  const subagentPage = Math.min(view.lanes, lastPage(subagentCount, SUBAGENTS_A_PAGE));
  const subagents = await subagentLines(db, study.id, line.id, sliceOf(subagentPage, SUBAGENTS_A_PAGE));
  const [whole, parent = null, prices] = await Promise.all([
    wholeTranscripts(db, study.id, [line.id, ...subagents.map(({ id }) => id)]),
    line.parent === null ? null : lineOf(db, study.id, line.parent),
    PriceList.load(),
  ]);
  const transcript = whole.get(line.id);
  if (!transcript) return null;

  const lanes = subagents.flatMap((subagent) => {
    const own = whole.get(subagent.id);
    const label = `${nameOf(subagent)}: ${plural(subagent.calls, "call")}, peak ${roughly(subagent.peak ?? 0)}`;
    return own ? { transcript: own, label, href: transcriptLink(study.slug, own.id, lengthChoice(view)) } : [];
  });
  const chosen = view.call === null ? null : chosenCall(transcript, view.call, prices);
  const compactions = transcript.compactions.map((compaction, index, all) => {
    const last = all[index - 1];
    const messagesSinceLast = last ? compaction.messagesBefore - last.messagesBefore : null;
    return { ...compaction, number: index + 1, messagesSinceLast };
  });
  const compactionPage = Math.min(view.page, lastPage(compactions.length, COMPACTIONS_A_PAGE));
  return {
    line,
    parent,
    lanes: lanesOf(transcript, lanes, chosen && view.zoom ? chosen.number : null),
    rules: rulesOf(transcript, prices, view.beyond, safe),
    chosen,
    compactions: compactions.slice((compactionPage - 1) * COMPACTIONS_A_PAGE, compactionPage * COMPACTIONS_A_PAGE),
    subagents,
    subagentCount,
    figures: figuresOf(sumsOf(transcript, prices), view, safe),
    compactionPage,
    subagentPage,
  };
}
