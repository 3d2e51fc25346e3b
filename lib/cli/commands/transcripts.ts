import { Command, Option } from "commander";
import { formatCount } from "@/lib/core/format";
import { apiLink } from "@/lib/core/links";
import { displayLine } from "@/lib/core/text";
import { safeLengthsFor } from "@/lib/findings/summary/safe-lengths.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { transcriptsReply } from "@/lib/transcripts/figures/figures.service";
import {
  requireTranscriptView,
  TRANSCRIPT_SORTS,
  type TranscriptSort,
  withView,
} from "@/lib/transcripts/figures/params";
import { type TranscriptsReply, transcriptsReplySchema } from "@/lib/transcripts/figures/reply";
import { COLUMNS, columnsFor, failureTables, workTables } from "@/lib/transcripts/figures/tables";
import {
  beyondNotes,
  compactionSentence,
  failureSentence,
  habitLines,
  habitsSentence,
  kindsSentence,
  nameOf,
  NO_EXPERIMENT,
  QUESTIONS,
  tallyText,
  workNotes,
  workSentence,
} from "@/lib/transcripts/figures/words";
import { withBackend } from "../backend";
import { studyOption } from "../options";
import { print, printAside, printJson, table } from "../terminal";

const MOST_LISTED = 20;

function listText({ transcripts, threads }: TranscriptsReply, sort: TranscriptSort): string {
  const lines = transcripts.filter(({ parent }) => parent === null || threads.main === 0);
  const columns = columnsFor(sort).map((name) => COLUMNS[name]);
  const rows = lines
    .slice(0, MOST_LISTED)
    .map((line) => [displayLine(nameOf(line)), displayLine(line.agent), ...columns.map(({ text }) => text(line))]);
  const rest =
    lines.length > MOST_LISTED ? `\n…and ${formatCount(lines.length - MOST_LISTED)} more. --json lists all.` : "";
  return table([["Transcript", "Agent", ...columns.map(({ heading }) => heading)], ...rows], 2) + rest;
}

function paragraphsOf(reply: TranscriptsReply, sort: TranscriptSort): string[] {
  if (reply.transcripts.length === 0) return ["No transcripts."];
  const tables = (all: string[][][]) => all.map((rows) => table(rows, 1));
  const habits = habitLines(reply).map(({ title, measured }) => `${title}: ${measured}`);
  return [
    `${reply.simulated ? "Simulated data. " : ""}${tallyText(reply)}`,
    `${QUESTIONS.work}\n${workSentence(reply)}`,
    ...tables(workTables(reply)),
    [...beyondNotes(reply), ...workNotes(reply)].join("\n"),
    `${QUESTIONS.failures}\n${failureSentence(reply)}`,
    ...(reply.failures.failed > 0
      ? [`${kindsSentence(reply)}\n${compactionSentence(reply)}`, ...tables(failureTables(reply)), NO_EXPERIMENT]
      : []),
    reply.threads.main > 0 ? [QUESTIONS.habits, habitsSentence(reply), ...habits].join("\n") : "",
    listText(reply, sort),
  ].filter(Boolean);
}

export const transcriptsCommand = new Command("transcripts")
  .description("say how long agents' contexts get, and whether tool calls fail more there")
  .addOption(studyOption())
  .option("--agent <name>", "keep only this agent's transcripts")
  .option("--model <name>", "keep only transcripts that used this model")
  .option("--project <name>", "keep only this project's transcripts")
  .option("--from <date>", "keep only those that started on or after this day, in UTC")
  .option("--to <date>", "keep only those that started on or before this day, in UTC")
  .option("--beyond <tokens>", "say what share of the work lies beyond this length")
  .option("--against <study>", "or beyond the safe lengths that this study measured")
  .option("--target <percent>", "the accuracy that a safe length must keep (default: 90)")
  .addOption(new Option("--sort <column>", "list the largest first (default: started)").choices(TRANSCRIPT_SORTS))
  .option("--json", "print what the transcripts route answers")
  .action(async ({ study: slug, json, ...flags }: { study: string; json?: boolean }) => {
    const view = requireTranscriptView(new URLSearchParams(flags));
    const answer = await withBackend<unknown>({
      direct: async ({ db }) => {
        const study = await requireStudy(db, slug);
        return transcriptsReply(db, study, view, await safeLengthsFor(db, study, view));
      },
      viaServer: async (server): Promise<unknown> =>
        (await server.request(withView(apiLink(slug, "transcripts"), view))).json(),
    });
    const reply = transcriptsReplySchema.parse(answer);
    reply.notices.forEach(printAside);
    if (json) printJson(answer);
    else print(paragraphsOf(reply, view.sort).join("\n\n"));
  });
