// A judge is a job: it becomes the probe's scorer, and grades the answers that the study had when it was started.
import { z } from "zod";
import type { Db } from "@/db/connection";
import type { Decision } from "@/lib/core/decision";
import { UserError } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/ids";
import { valueLabel } from "@/lib/core/labels";
import { JUDGE } from "@/lib/scoring/choice";
import { choicesOf } from "@/lib/scoring/choices.queries";
import { judgeVersion, recordChoices, recordDecisions, requireProbe } from "@/lib/scoring/choices.service";
import { perSequence } from "@/lib/studies/cache.service";
import { holdingStudy } from "@/lib/studies/studies.service";
import { Calls, connect } from "../caller";
import { type Configuration, configuredModel, readConfiguration } from "../config";
import { Budget, estimateCalls, withListPrices } from "../cost";
import { type Awaiting, judgeRequestSchema } from "../jobs/jobs";
import type { JobKind, Sitting } from "../jobs/kind.service";
import { checkBudget, needsBudget, priceNotes } from "../jobs/spending";
import { TIMEOUT_SECONDS } from "../plan";
import { countDocket, lastImportOf, latestChoice, waitingAnswers } from "./judge.queries";
import { caseOf, instructions, readGrade } from "./prompt";
import { simulatedJudge, simulatedJudges } from "./simulated";

const CONCURRENCY = 4;
const RETRIES = 3;
/** A judge that cannot keep to the form is not paid to fail on every answer. */
const MOST_UNGRADED_IN_A_ROW = 25;

/** On the high side: English has about four bytes to a token. */
const tokensIn = (bytes: number) => Math.ceil(bytes / 3);

const termsSchema = z.object({
  probe: z.string(),
  settings: z.object({ model: z.string(), rubric: z.string() }),
  /** The study as it was when the job was started. */
  lastImport: z.int(),
  sequence: z.int(),
});
type Terms = z.infer<typeof termsSchema>;

const gradeSchema = z.object({
  id: z.string(),
  outcome: z.enum(["pass", "fail", "unscored"]),
  rule: z.string(),
  reason: z.string(),
  partial: z.boolean(),
});

/** The simulated models answer only probes, so a simulated judge takes their place. */
export const judgesIn = ({ models }: Configuration) => [
  ...models.filter(({ provider }) => provider !== "simulated"),
  ...simulatedJudges(),
];

async function judgeNamed(title: string) {
  const config = await readConfiguration();
  const named = configuredModel({ ...config, models: judgesIn(config) }, title);
  const [model = named] = await withListPrices([named]);
  const simulated = model.provider === "simulated";
  return {
    model,
    simulated,
    providers: simulated ? new Map([[model, simulatedJudge]]) : await connect([model], TIMEOUT_SECONDS),
    limits: { needsBudget: needsBudget([model]), highestBudget: null },
    notes: priceNotes([model]),
  };
}

/** Whether the job's judge is the probe's scorer. Refuses if another has been chosen since the job was started. */
async function isChosen(db: Db, studyId: number, { probe, settings, sequence }: Terms): Promise<boolean> {
  const latest = await latestChoice(db, studyId, probe);
  if (latest?.choice.scorer === JUDGE && judgeVersion(latest.choice.settings) === judgeVersion(settings)) return true;
  if (!latest || latest.sequence <= sequence) return false;
  throw new UserError(
    "conflict",
    "The probe has been given another scorer, model or rubric since this job was started.",
  );
}

async function work({ database, job, log, signals, ...sitting }: Sitting) {
  const { db } = database;
  const terms = termsSchema.parse(job.terms);
  const { probe, settings, lastImport } = terms;
  const { model, providers, limits } = await judgeNamed(settings.model);
  checkBudget(job.budget, limits);
  const study = await sitting.study();
  const docket = { probe, version: judgeVersion(settings), lastImport };
  const { judged, waiting } = await holdingStudy(database, study, async () => {
    if (!(await isChosen(db, study.id, terms)))
      await recordChoices(db, study.id, new Map([[probe, { scorer: JUDGE, settings }]]), job.author);
    return countDocket(db, study.id, docket);
  });
  sitting.begin({ done: judged, total: judged + waiting, errors: 0 });

  const calls = new Calls(providers, new Budget(job.budget ?? Infinity, job.spent, log.record), RETRIES, signals);
  let ungraded = 0;
  await calls.workThrough(waitingAnswers(db, study.id, docket), CONCURRENCY, async ({ id, answer, ...rest }) => {
    const input = { ...rest, answer: answer ?? "", probe };
    const asked = caseOf(settings.rubric, input);
    const { system, prompt } = asked;
    const tokens = tokensIn(Buffer.byteLength(system + prompt));
    if (tokens > (model.window ?? Infinity)) {
      log.count("an answer may not fit in the judge's window");
      return;
    }
    const called = await calls.ask(model, { system, prompt, tokens, seed: sha256(id).readUInt32BE() >>> 1 });
    if (!called) return;
    if ("failure" in called.ending) {
      if (!signals.abandon.aborted) log.count(called.ending.failure.message);
      return;
    }

    const grade = readGrade(asked, called.ending.reply, input);
    ungraded = "problem" in grade ? ungraded + 1 : 0;
    if (!("problem" in grade)) log.keep({ id, ...grade });
    else if (ungraded === MOST_UNGRADED_IN_A_ROW) calls.stop("failed", `${ungraded} times in a row, ${grade.problem}.`);
    log.count("problem" in grade ? grade.problem : null);
  });
  return calls.stopped();
}

export const judgeJob: JobKind = {
  async propose(db, study, request) {
    const { probe, ...given } = judgeRequestSchema.parse(request);
    await requireProbe(db, study, probe);
    const inForce = (await latestChoice(db, study.id, probe))?.choice.settings;
    const title = given.model ?? inForce?.model;
    // The same rubric has the same version, whichever system saved it.
    const rubric = given.rubric?.replace(/\r\n?/g, "\n") ?? inForce?.rubric;
    if (title === undefined || rubric === undefined)
      throw new UserError("invalid", "This probe has no judge yet, so it needs a model and a rubric.");
    const settings = { model: title, rubric };
    const version = judgeVersion(settings);
    const { model, simulated, limits, notes } = await judgeNamed(title);
    const lastImport = await lastImportOf(db, study.id);
    const { judged, waiting, bytes, anyReal } = await countDocket(db, study.id, { probe, version, lastImport });
    if (simulated && anyReal)
      throw new UserError(
        "invalid",
        `${title} grades only simulated answers. For real ones, add a model to the configuration (ROTMAP_CONFIG).`,
      );
    if (judged + waiting === 0) throw new UserError("invalid", "This probe's logs hold no answer for a judge to read.");
    if (inForce?.rubric !== undefined && judgeVersion(inForce) !== version)
      notes.push("This is another model or rubric than the probe has, so every answer is judged again.");

    const each = estimateCalls(model, [tokensIn(Buffer.byteLength(instructions(rubric, "")) + bytes / (waiting || 1))]);
    const row = {
      model: title,
      trials: waiting,
      tokens: each.tokens * waiting,
      cost: each.cost === null ? null : each.cost * waiting,
      costAtMost: each.costAtMost === null ? null : each.costAtMost * waiting,
    };
    const name = `judging ${valueLabel("probe", probe)} with ${title}, version ${version}`;
    return {
      terms: { probe, settings, lastImport, sequence: study.sequence } satisfies Terms,
      estimate: { title: name, models: [row], stored: judged, ...limits, simulated, notes },
    };
  },

  work,

  async publish({ database, job, study }, results) {
    const terms = termsSchema.parse(job.terms);
    await isChosen(database.db, job.studyId, terms);
    const signed = { scorer: JUDGE, version: judgeVersion(terms.settings), spans: [], unsure: false };
    const decisions = results.map((result): [string, Decision] => {
      const { id, ...grade } = gradeSchema.parse(result);
      return [id, { ...grade, ...signed }];
    });
    await recordDecisions(database, await study(), new Map(decisions), job.author);
  },
};

/** The probes whose scorer is a judge that has not graded all of their answers. */
export const awaitingJudge = perSequence(async (db, study): Promise<Awaiting[]> => {
  const probes: Awaiting[] = [];
  for (const [probe, { scorer, settings }] of await choicesOf(db, study.id)) {
    if (scorer !== JUDGE) continue;
    const { waiting } = await countDocket(db, study.id, { probe, version: judgeVersion(settings) });
    if (waiting > 0) probes.push({ probe, waiting });
  }
  return probes;
});
