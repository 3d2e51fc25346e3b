"use client";

import { useNames } from "@/components/studies/names";
import { Fact, Facts } from "@/components/ui/facts";
import type { TrialDetail } from "@/lib/core/answer";
import { type BuiltIn, FACTORS, MISSING, ownEntries } from "@/lib/core/condition";
import { ESTIMATED, formatCount, formatDollars, formatSeconds, formatTime, plural } from "@/lib/core/format";
import { valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";

/** A trial that was stored before usage was read has the count only in its record. */
function outputTokens({ outputTokens, record }: TrialDetail): string | null {
  const logged =
    typeof record === "object" && record !== null && "output_tokens" in record ? record.output_tokens : null;
  const count = outputTokens ?? logged;
  return typeof count === "number" ? `${formatCount(count)} tokens` : null;
}

export function TrialFacts({ trial }: { trial: TrialDetail }) {
  const { condition, measured, inputTokens, cost, costEstimated, latency } = trial;
  const { label, title } = useNames();
  const unit = condition.unit === "label" ? "" : condition.unit;
  const factor = (name: BuiltIn) => {
    const value = condition[name];
    const real = label(name, value) === valueLabel(name, value) ? undefined : `(${value})`;
    const beside = name === "length" ? unit : (real ?? title(name, value));
    return value !== MISSING && `${label(name, value)} ${beside ?? ""}`;
  };
  return (
    <Facts>
      {FACTORS.map((name) => (
        <Fact key={name} name={<span className="capitalize">{name}</span>}>
          {factor(name)}
        </Fact>
      ))}
      {ownEntries(condition).map(([name, value]) => (
        <Fact key={name} name={name}>
          {displayLine(value)}
        </Fact>
      ))}
      <Fact name="Run">{displayLine(trial.run)}</Fact>
      <Fact name="Item">{trial.item}</Fact>
      <Fact name="Seed">{trial.seed}</Fact>
      <Fact name="Measured">{measured !== null && `${formatCount(measured)} ${unit || "tokens"}`}</Fact>
      <Fact name="Input">{inputTokens !== null && inputTokens !== measured && plural(inputTokens, "token")}</Fact>
      <Fact name="Output">{outputTokens(trial)}</Fact>
      <Fact name="Cost">
        {cost !== null && `${formatDollars(cost, costEstimated)}${costEstimated ? `, ${ESTIMATED}` : ""}`}
      </Fact>
      <Fact name="Latency">{latency !== null && formatSeconds(latency)}</Fact>
      <Fact name="Collected">{trial.collectedAt && formatTime(trial.collectedAt)}</Fact>
      <Fact name="Context">
        {trial.contextHash && <code className="text-xs">{displayLine(trial.contextHash)}</code>}
      </Fact>
      <Fact name="Source">
        {trial.sources.map(({ file, line }, index) => (
          <div key={index}>
            {displayLine(file)}, line {line}
          </div>
        ))}
      </Fact>
      <Fact name="Simulated">{trial.simulated && "yes, made up by a program"}</Fact>
    </Facts>
  );
}
