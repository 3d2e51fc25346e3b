import { writeFile } from "node:fs/promises";
import { Command, Option } from "commander";
import { UserError } from "@/lib/core/errors";
import { plural } from "@/lib/core/format";
import { jsonLine } from "@/lib/import/formats/export/write";
import { connect, type RunStop } from "@/lib/runs/caller";
import { hasPrice, isHosted } from "@/lib/runs/cost";
import { sentFiles, sentSummary } from "@/lib/runs/own/sent";
import { type Plan, PRESETS } from "@/lib/runs/plan";
import { resumedBudget, type RunProgress, runTasks } from "@/lib/runs/run.service";
import { Saver } from "@/lib/runs/saver";
import { planUnder } from "@/lib/runs/schedule";
import { estimateWork, plannedWork, planNotes, remainingWork, trialsOfWork, type Workload } from "@/lib/runs/workload";
import { repeatable, studyOption } from "../options";
import { type PlanFlags, planOf } from "../run/plan-flags";
import { type RunFlags, type RunStore, withRunStore } from "../run/store";
import { dollars, errorsText, estimateText, progressText, sentList, timeLeft } from "../run/text";
import { print, printAside, printJson, progressLine } from "../terminal";

interface Flags extends PlanFlags, RunFlags {
  study: string;
  estimate?: boolean;
  json?: boolean;
}

const GRACE_MS = 20_000;
/** Under npm one Ctrl-C arrives twice: from the terminal, and passed on. */
const ECHO_MS = 500;

/** The first Ctrl-C lets the calls in flight finish, as they are paid for. Another, or time, gives them up. */
function catchInterrupts() {
  const interrupt = new AbortController();
  const abandon = new AbortController();
  let firstAt: number | null = null;
  function onSignal() {
    if (firstAt === null) {
      firstAt = Date.now();
      printAside("\nStopping once the calls in flight have ended. Press Ctrl-C again to give them up.");
      interrupt.abort();
      setTimeout(() => abandon.abort(), GRACE_MS).unref();
    } else if (Date.now() - firstAt > ECHO_MS) abandon.abort();
  }
  const signals = ["SIGINT", "SIGTERM"];
  for (const signal of signals) process.on(signal, onSignal);
  return {
    interrupt: interrupt.signal,
    abandon: abandon.signal,
    release: () => signals.forEach((signal) => process.off(signal, onSignal)),
  };
}

function stopMessage({ why, message = "" }: RunStop, { budget = 0 }: Plan): string {
  if (why === "budget")
    return `Stopped at the budget of ${dollars(budget)}, which the next call could have passed. Raise it to go on.`;
  return `${why === "interrupted" ? "Interrupted." : message} The same command resumes the run.`;
}

/** Results that were paid for and could not be stored are kept in a file. */
async function rescue({ unsaved }: Saver, { study, run }: Flags): Promise<void> {
  if (unsaved.length === 0) return;
  const file = `rotmap-unsaved-${Date.now()}.jsonl`;
  await writeFile(file, unsaved.map(jsonLine).join(""));
  const label = run === undefined ? "" : ` --run='${run.replaceAll("'", "'\\''")}'`;
  printAside(
    `${plural(unsaved.length, "result")} could not be stored. Before resuming, run: rotmap import ${file} --study ${study}${label}`,
  );
}

async function execute(plan: Plan, work: Workload, store: RunStore, flags: Flags): Promise<void> {
  const providers = await connect(plan.models, plan.timeoutSeconds);
  printAside(store.watch);
  if (plan.budget === undefined && plan.models.some(isHosted)) {
    printAside("No budget is set, so nothing limits the spending. Ctrl-C stops the run; --budget sets a limit.");
  }
  const limit = plan.budget === undefined ? "" : ` of ${dollars(plan.budget)}`;
  const summary = (progress: RunProgress) =>
    progressText(progress, plan.models.some(hasPrice) ? `${dollars(progress.spent)}${limit} spent` : "");

  const line = progressLine();
  const saver = new Saver(store.save);
  const startedAt = Date.now();
  const { release, ...signals } = catchInterrupts();
  const result = await runTasks({
    plan,
    ...work,
    providers,
    saver,
    anchors: store.state.anchors,
    ratios: store.state.ratios,
    budget: resumedBudget(plan, store.state),
    ...signals,
    onProgress: (progress) => line.show(`${summary(progress)}, ${timeLeft(Date.now() - startedAt, progress.share)}`),
    onWarning(text) {
      line.clear();
      printAside(`Warning: ${text}`);
    },
  }).finally(release);
  line.clear();
  await rescue(saver, flags);

  const simulated = plan.models.some((model) => model.provider === "simulated");
  if (flags.json) printJson({ ...result, simulated });
  else print(`Ran ${summary(result)}.${simulated ? " Simulated data." : ""}`);
  for (const group of result.errors) printAside(errorsText(group));
  if (result.stop) throw new UserError("conflict", stopMessage(result.stop, plan));
  await store.announce();
  if (result.outcomes.error > 0)
    printAside("The same command tries the errors again, but not a context that is too long for its model.");
  if (result.errors.some(({ kind }) => kind === "overflow"))
    printAside("To ask those on a larger window, start a run with a new --run label.");
}

export const runCommand = new Command("run")
  .description("run the context-rot experiment on a model, filling a study")
  .argument("[plan]", "a plan in YAML")
  .addOption(studyOption())
  .addOption(new Option("--preset <name>", "a ready plan").choices(Object.keys(PRESETS)))
  .addOption(repeatable("--model <name>", "a model, such as sim-rotting, gpt-5.4-mini or anthropic:NAME"))
  .option("--run <label>", "the run's label: a new one asks everything afresh, and the same one resumes")
  .option("--commit <commit>", "the commit that the run tests")
  .option("--note <text>", "a note on the run")
  .option("--base-url <url>", "an OpenAI-compatible endpoint, or another address for the model's provider")
  .option("--price <input,output>", "dollars for a million tokens")
  .option(
    "--budget <dollars>",
    "a hard stop, which counts what was spent on these models under this label, or with none in this study",
  )
  .option("--repeats <count>", "content seeds for each cell and item")
  .option("--concurrency <count>", "calls at once")
  .option("--estimate", "print the trials, tokens, cost and files to be sent, and call nothing")
  .option("--json", "print the estimate or the result as JSON")
  .action(async (file: string | undefined, flags: Flags) => {
    const plan = planUnder(await planOf(file, flags), flags.run);
    const planned = plannedWork(plan);
    for (const note of planNotes(plan)) printAside(note);
    await withRunStore(flags.study, flags, async (store) => {
      const work = remainingWork(plan, planned, store.state);
      const stored = trialsOfWork(planned) - trialsOfWork(work);
      const models = await estimateWork(work);
      const sent = sentFiles(plan, work.tasks);
      const told = [...sent.map(flags.estimate ? sentList : sentSummary), estimateText(models, stored)];
      if (flags.estimate && flags.json) printJson({ models, stored, sent });
      else (flags.json ? printAside : print)(told.join("\n"));
      if (!flags.estimate) await execute(plan, work, store, flags);
    });
  });
