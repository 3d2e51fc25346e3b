import { formatCount, plural } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import type { estimateTasks } from "@/lib/runs/cost";
import { type Sent, sentSummary } from "@/lib/runs/own/sent";
import type { RunProgress } from "@/lib/runs/run.service";
import type { ErrorGroup } from "@/lib/runs/troubles";
import { table } from "../terminal";

export const dollars = (amount: number) => `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;

export function estimateText(rows: ReturnType<typeof estimateTasks>, stored: number): string {
  const money = (amount: number | null) => (amount === null ? "no price" : dollars(amount));
  const lines = rows.map(({ model, variant, trials, anchors, tokens, cost, costAtMost }) => [
    variant === null ? model : `${model} (${variant})`,
    ...[trials, anchors, tokens].map(formatCount),
    ...[cost, costAtMost].map(money),
  ]);
  const sum = (field: "trials" | "tokens" | "cost") => rows.reduce((total, row) => total + (row[field] ?? 0), 0);
  const cost = rows.some((row) => row.cost === null)
    ? "at a cost that --price would give"
    : `about ${dollars(sum("cost"))}`;
  return [
    ...(rows.length > 0
      ? [table([["model", "trials", "anchors", "input tokens", "cost", "at most"], ...lines], 1)]
      : []),
    `To run: ${plural(sum("trials"), "trial")}, ${formatCount(sum("tokens"))} input tokens, ${cost}.` +
      (stored > 0 ? ` The study has ${formatCount(stored)} more already.` : ""),
  ].join("\n");
}

/** Every file of an own probe that would be sent, and every one that is left out. */
export function sentList(sent: Sent): string {
  const rows = sent.files.map(({ file, tokens }) => [`  ${displayLine(file)}`, formatCount(tokens)]);
  return [
    ...(rows.length > 0 ? [table([[`${sent.probe} would send`, "tokens"], ...rows], 1)] : []),
    ...sent.leftOut.map(({ file, reason }) => `  Left out ${displayLine(file)}: ${reason}.`),
    sentSummary(sent),
    "",
  ].join("\n");
}

function duration(ms: number): string {
  const minutes = ms / 60_000;
  if (minutes < 1.5) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 90 ? `${Math.round(minutes)} min` : `${(minutes / 60).toFixed(1)} h`;
}

/** `spend` is "" where no model has a price. */
export function progressText({ done, total, outcomes }: RunProgress, spend: string): string {
  const { pass, fail, error, unscored } = outcomes;
  const others = [error > 0 && plural(error, "error"), unscored > 0 && `${formatCount(unscored)} unscored`, spend];
  return [
    `${formatCount(done)} of ${plural(total, "trial")}: ${formatCount(pass)} passed`,
    `${formatCount(fail)} failed`,
    ...others,
  ]
    .filter(Boolean)
    .join(", ");
}

export function errorsText({ model, kind, trials, message }: ErrorGroup): string {
  const what = kind === "overflow" ? `${plural(trials, "trial")} did not fit in the window` : plural(trials, "error");
  return `  ${model}: ${what}. ${trials === 1 ? "It" : "The first"} says: ${displayLine(message)}`;
}

export const timeLeft = (elapsedMs: number, share: number) =>
  `${duration((elapsedMs * Math.max(0, 1 - share)) / share)} left`;
