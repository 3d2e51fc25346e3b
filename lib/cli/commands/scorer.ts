import { Command, Option } from "commander";
import { UserError } from "@/lib/core/errors";
import { formatCount, formatTime } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { apiLink } from "@/lib/core/links";
import { type ScorerSettings, scorerSettingsSchema } from "@/lib/core/scorer-choice";
import { displayLine } from "@/lib/core/text";
import { splitAssignments, validate } from "@/lib/core/validate";
import { authorSchema } from "@/lib/review/flags.service";
import { choiceText, type ProbeScorer, probeScorersSchema, scorerText } from "@/lib/scoring/choice";
import { choiceHeadline, type ChoiceReport, choiceReportSchema, labelsText } from "@/lib/scoring/choice-report";
import { chooseScorer, probeScorers } from "@/lib/scoring/choices.service";
import { requireStudy } from "@/lib/studies/studies.service";
import { withBackend } from "../backend";
import { repeatable, studyOption } from "../options";
import { print, printAside, printJson, table } from "../terminal";
import { confirm, rescoreDetails, scanned } from "./rescore";

interface Flags {
  study: string;
  probe?: string;
  use?: string;
  reset?: boolean;
  set?: string[];
  author?: string;
  dryRun?: boolean;
  yes?: boolean;
  json?: boolean;
}

function listOf(slug: string): Promise<ProbeScorer[]> {
  return withBackend({
    direct: async ({ db }) => probeScorers(db, await requireStudy(db, slug)),
    viaServer: async (server) =>
      probeScorersSchema.parse(await (await server.request(apiLink(slug, "scorers"))).json()).probes,
  });
}

function listText(probes: ProbeScorer[]): string {
  const rows = probes.map((each) => {
    const [choice] = each.choices;
    const chosen = choice?.scorer ? [formatTime(choice.createdAt), choice.author].filter(Boolean).join(" by ") : "";
    return [valueLabel("probe", each.probe), scorerText(each), chosen, formatCount(each.trials)].map(displayLine);
  });
  return table([["probe", "scorer", "chosen", "trials"], ...rows], 3);
}

/** A number or a truth value is read as one, where the setting is not text. */
function settingsIn(assignments: string[]): ScorerSettings {
  const entries = splitAssignments(assignments, "--set").map(([name, text]): [string, unknown] => {
    if (name === "model" || name === "rubric") return [name, text];
    return [
      name,
      text === "true" || text === "false" ? text === "true" : text === "" || isNaN(Number(text)) ? text : Number(text),
    ];
  });
  return validate(scorerSettingsSchema, Object.fromEntries(entries), "--set");
}

function previewText(report: ChoiceReport): string {
  const headline = `${choiceHeadline(report)}${report.simulated ? " Simulated data." : ""}`;
  return [
    headline,
    ...(report.scored > 0 ? [labelsText(report)] : []),
    ...report.doubts,
    ...rescoreDetails({ ...report, versions: [] }),
  ].join("\n");
}

async function choose({ study, probe, use, set = [], dryRun = false, yes, json, author: name }: Flags): Promise<void> {
  if (probe === undefined)
    throw new UserError("invalid", 'Name the probe with --probe. For trials with none, --probe "".');
  const author = validate(authorSchema.optional(), name, "--author");
  const choice = { scorer: use ?? null, settings: settingsIn(set) };
  const pass = (options: { dryRun: boolean; author?: string }) =>
    scanned(study, "scorers", { probe, ...choice, ...options }, choiceReportSchema, (database, found, onProgress) =>
      chooseScorer(database, found, { probe, choice, ...options, onProgress }),
    );
  const say = json ? printAside : print;
  let report = await pass({ dryRun: true });
  say(previewText(report));
  if (!report.isNew && report.appended === 0) report = { ...report, dryRun };
  else if (!dryRun && (yes || !process.stdin.isTTY || (await confirm("\nApply? [y/N] ")))) {
    report = await pass({ dryRun: false, author });
    say(`\nApplied. From now on, ${valueLabel("probe", probe)} is scored by ${choiceText(report.choice)}.`);
  } else say("\nNothing was stored.");
  if (json) printJson(report);
}

export const scorerCommand = new Command("scorer")
  .description("list each probe's scorer, or choose one: preview, then apply it to stored and later answers")
  .addOption(studyOption())
  .option("--probe <name>", "the probe to choose for")
  .option("--use <scorer>", "the scorer to give it")
  .addOption(repeatable("--set <setting=value>", "a setting of that scorer, such as tolerance=0.5"))
  .addOption(new Option("--reset", "go back to the scorer that its files name").conflicts("use"))
  .option("--dry-run", "print the preview, and store nothing")
  .option("-y, --yes", "on a terminal, apply without asking")
  .option("--author <name>", "sign the change with this name")
  .option("--json", "print JSON, and a preview on standard error")
  .action(async (flags: Flags) => {
    if (flags.use !== undefined || flags.reset) return choose(flags);
    if (flags.probe !== undefined || flags.set?.length)
      throw new UserError("invalid", "Name the scorer with --use, or go back to the files' own with --reset.");
    const probes = await listOf(flags.study);
    if (flags.json) printJson({ probes });
    else print(listText(probes));
  });
