import { useDeferredValue, useMemo, useState } from "react";
import { z } from "zod";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { MarkedAnswer } from "@/components/trials/trial-answer";
import { DecisionSignature } from "@/components/trials/trial-judgement";
import { ErrorText } from "@/components/ui/notice";
import { PageSection } from "@/components/ui/page-section";
import { Select } from "@/components/ui/select";
import { messageOf } from "@/lib/core/errors";
import type { ScorerSettings } from "@/lib/core/scorer-choice";
import { displayLine } from "@/lib/core/text";
import type { Gold } from "@/lib/core/trial";
import { parseJson } from "@/lib/core/validate";
import { decide, findScorer, SCORERS } from "@/lib/scoring/registry";
import { SettingsFields } from "./settings-fields";

const goldList = z.union([
  z.array(z.union([z.string(), z.number().transform(String)])),
  z.array(z.object({ file: z.string(), change: z.string() })),
]);

function readGold(text: string): Gold | null {
  const gold = text.trim();
  // A pattern such as [0-9]+ opens with a bracket too.
  return /^\[\s*["{]|^\[[\d\s.]+,[\d\s.,]+\]$/.test(gold)
    ? parseJson(goldList, gold, "The expected answer")
    : gold || null;
}

interface Form {
  name: string;
  settings: ScorerSettings;
  answer: string;
  gold: string;
  question: string;
  truncated: boolean;
}

const BLANK: Form = { name: "contains", settings: {}, answer: "", gold: "", question: "", truncated: false };

function Result({ form }: { form: Form }) {
  const decision = useMemo(() => {
    const scorer = findScorer(form.name);
    if (!scorer) return `There is no scorer "${form.name}".`;
    try {
      return decide(scorer, { ...form, gold: readGold(form.gold), question: form.question || null, probe: "" });
    } catch (error) {
      return messageOf(error);
    }
  }, [form]);
  if (typeof decision === "string") return <ErrorText>{decision}</ErrorText>;
  return (
    <>
      <div role="status" className="wrap-anywhere">
        <p>
          <OutcomeMark outcome={decision.outcome} />: {displayLine(decision.reason)}.
        </p>
        <DecisionSignature decision={decision} />
      </div>
      <MarkedAnswer answer={form.answer} spans={decision.spans} />
    </>
  );
}

/** The scorers are pure, so this runs them in the browser. */
export function TryScorer({ first = BLANK.name }: { first?: string }) {
  const [form, setForm] = useState({ ...BLANK, name: first });
  const settled = useDeferredValue(form);
  const change = (changes: Partial<Form>) => setForm({ ...form, ...changes });
  return (
    <PageSection title="Try any text" about="It is scored as you type, and never leaves this page.">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Select
          label="Scorer"
          options={SCORERS.map(({ name }) => name)}
          value={form.name}
          onChange={(name) => change({ name, settings: {} })}
        />
        <SettingsFields
          key={form.name}
          names={findScorer(form.name)?.settings ?? []}
          settings={form.settings}
          onChange={(settings) => change({ settings })}
        />
        <label className="flex items-center gap-1.5">
          <input
            type="checkbox"
            checked={form.truncated}
            onChange={({ target }) => change({ truncated: target.checked })}
          />
          The log cut this answer short
        </label>
      </div>
      <label className="grid gap-1">
        <span className="caption">Answer</span>
        <textarea
          rows={3}
          spellCheck={false}
          className="field untrusted w-full"
          value={form.answer}
          onChange={({ target }) => change({ answer: target.value })}
        />
      </label>
      <div className="grid gap-3 sm:grid-cols-2">
        <label className="grid gap-1">
          <span className="caption">Expected, as text or a JSON list</span>
          <input
            spellCheck={false}
            className="field w-full"
            placeholder="2, or a.py: fixed; b.py: renamed"
            value={form.gold}
            onChange={({ target }) => change({ gold: target.value })}
          />
        </label>
        <label className="grid gap-1">
          <span className="caption">Question, if it matters</span>
          <input
            className="field w-full"
            value={form.question}
            onChange={({ target }) => change({ question: target.value })}
          />
        </label>
      </div>
      {settled.answer !== "" && <Result form={settled} />}
    </PageSection>
  );
}
