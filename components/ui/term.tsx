"use client";

import { Tooltip } from "radix-ui";
import { type ReactNode, useState } from "react";

/** What each statistical or product term means, for the hint that opens on hover or focus. */
const GLOSSARY = {
  bounds:
    "The exact two-sided Clopper–Pearson interval. It covers the true accuracy at least as often as its level says, if trials are independent.",
  failureCeiling:
    "The exact one-sided upper bound on the failure rate: a true rate above it would seldom give this few failures.",
  detectableDrop:
    "The smallest fall from 100% that this many trials would show, as at least one failure, four times in five.",
  verdict:
    "Which outcome is counted. Logged: what the file said. Rescored: our scorer’s decision where it can make one. Reviewed: rescored, with upheld flags applied.",
  absent:
    "The same question with the needle taken out. It should fail: a pass means that the answer can be had without reading the context.",
  counterfactual: "A stale value, then its correction. It should pass, by giving the corrected value.",
  simulated: "These trials or transcripts were made up by a program. They say nothing about any real model.",
  kappa:
    "Cohen’s kappa: how far two reviewers agree beyond chance. 1 is always, and 0 is no more than chance. It depends on the mix of passes and failures, so compare it only within one sample.",
  unsure: "The scorer’s rule gave an outcome, but the answer is borderline. It is worth reading.",
  partial: "The log kept only the start of this answer. Text that is missing never causes a failure.",
  z: "The trend in standard errors. Below 0, accuracy falls with length.",
  p: "How often chance alone would give a result at least this strong, in either direction.",
  adjusted: "The p after Holm’s correction for every test of this kind in the study, whatever the filters.",
  arm: "Where the needle is. Of depths, up to 10% is front, only 100% is end, and the rest is mid.",
  safeLength:
    "The longest tested length up to which the lower 95% bound always reaches the target, and no single probe is shown to be below it. It rests on single questions, so a long conversation may fail sooner.",
  pairedDifference:
    "The mean, over episodes, of its accuracy less that of one long run on the same episode, with the paired t interval. Better and worse allow for how many strategies were tried.",
  effectiveLength:
    "The longest tested length up to which every length keeps 85% of the shortest length’s accuracy, with positions pooled.",
  assuredLength:
    "The longest tested length up to which every lower 95% bound keeps 85% of the shortest length’s accuracy. It takes enough trials as well as a good model.",
} as const;

type TermName = keyof typeof GLOSSARY;

/** A term that explains itself on hover, focus or a tap. */
export function Term({ name, children }: { name: TermName; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <Tooltip.Provider delayDuration={200}>
      <Tooltip.Root open={open} onOpenChange={setOpen}>
        <Tooltip.Trigger
          type="button"
          className="cursor-help text-left underline decoration-current/40 decoration-dotted underline-offset-3"
          onClick={(event) => {
            event.preventDefault();
            setOpen(true);
          }}
        >
          {children}
        </Tooltip.Trigger>
        <Tooltip.Portal>
          <Tooltip.Content
            sideOffset={4}
            collisionPadding={8}
            className="floating max-w-72 px-3 py-2 text-xs leading-normal"
          >
            {GLOSSARY[name]}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
