"use client";

import { Play } from "lucide-react";
import { useState } from "react";
import { Dialog } from "@/components/ui/dialog";
import { ErrorText } from "@/components/ui/notice";
import { Select } from "@/components/ui/select";
import { formatCount, formatDollars } from "@/lib/core/format";
import { MAX_RUN_LABEL } from "@/lib/core/run";
import { displayLine } from "@/lib/core/text";
import type { Configured } from "@/lib/runs/jobs/jobs";
import { StartJob } from "./start-job";
import { useConfigured } from "./use-jobs";

const PRESET_TEXTS = new Map([
  ["quick", "quick: three probes, to 50k tokens"],
  ["paper", "paper: six probes and both controls, to 150k tokens"],
  ["strategies", "strategies: episodes of 40 turns, played in eight ways"],
]);

function modelFacts({ simulated, price, window }: Configured["models"][number]): string {
  const priced = price && price.input + price.output > 0;
  return [
    simulated && "simulated",
    priced && `${formatDollars(price.input)} in, ${formatDollars(price.output)} out a million tokens`,
    window !== null && `window of ${formatCount(window)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function RunForm({ configured, onStarted }: { configured: Configured; onStarted: () => void }) {
  const [models, setModels] = useState<string[]>([]);
  const [plan, setPlan] = useState(configured.plans[0] ?? "");
  const [label, setLabel] = useState("");
  const toggle = (name: string) =>
    setModels(models.includes(name) ? models.filter((each) => each !== name) : [...models, name]);
  return (
    <div className="space-y-4">
      <fieldset className="min-w-0 space-y-1">
        <legend className="caption">Models</legend>
        <div className="max-h-48 space-y-1 overflow-auto">
          {configured.models.map((model) => (
            <label key={model.name} className="flex items-baseline gap-2">
              <input type="checkbox" checked={models.includes(model.name)} onChange={() => toggle(model.name)} />
              <span className="min-w-0 wrap-anywhere">
                {model.name} <span className="text-xs text-muted">{modelFacts(model)}</span>
              </span>
            </label>
          ))}
        </div>
        {configured.models.every(({ simulated }) => simulated) && (
          <p className="text-xs text-muted">
            Real models appear here once the server is started with <code>--config</code>, a file that lists them.
          </p>
        )}
      </fieldset>
      <Select
        label="Plan"
        options={configured.plans}
        value={plan}
        onChange={setPlan}
        render={(name) => PRESET_TEXTS.get(name) ?? name}
      />
      <label className="block space-y-1">
        <span className="caption block">Label (optional)</span>
        <input
          className="field block w-full"
          maxLength={MAX_RUN_LABEL}
          value={label}
          onChange={(event) => setLabel(event.target.value)}
        />
        <span className="block text-xs text-muted">
          A new label asks everything afresh. With none, only what the study lacks is asked.
        </span>
      </label>
      <div className="border-t pt-3">
        {models.length === 0 ? (
          <p className="text-muted">Pick a model to see the estimate.</p>
        ) : (
          <StartJob
            request={{ kind: "run", plan, models, label: label.trim() || undefined }}
            action="Start the run"
            onStarted={onStarted}
          />
        )}
      </div>
    </div>
  );
}

function RunDialog({ onClose }: { onClose: () => void }) {
  const { data, error } = useConfigured();
  return (
    <Dialog title="New run" onClose={onClose}>
      <ErrorText>{error && displayLine(error.message)}</ErrorText>
      {data ? <RunForm configured={data} onStarted={onClose} /> : !error && <p className="text-muted">Loading…</p>}
    </Dialog>
  );
}

export function NewRun() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button className="button button-primary" onClick={() => setOpen(true)}>
        <Play /> New run
      </button>
      {open && <RunDialog onClose={() => setOpen(false)} />}
    </>
  );
}
