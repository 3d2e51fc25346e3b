import { clsx } from "clsx";
import { Check, CircleDashed, Flag, TriangleAlert, X } from "lucide-react";
import type { FlagState } from "@/lib/core/flag";
import type { Outcome } from "@/lib/core/trial";

const LOOKS = {
  pass: { Icon: Check, name: "Pass", colour: "text-pass" },
  fail: { Icon: X, name: "Fail", colour: "text-fail" },
  error: { Icon: TriangleAlert, name: "Error", colour: "text-warn" },
  unscored: { Icon: CircleDashed, name: "Unscored", colour: "text-muted" },
};

export function OutcomeMark({ outcome, iconOnly = false }: { outcome: Outcome; iconOnly?: boolean }) {
  const { Icon, name, colour } = LOOKS[outcome];
  return (
    <span className={clsx("relative inline-flex items-baseline gap-1 font-medium", colour)}>
      <Icon strokeWidth={2.5} className="self-center" />
      <span className={clsx(iconOnly && "sr-only")}>{name}</span>
    </span>
  );
}

export function FlagMark({ state }: { state: FlagState | null }) {
  if (state === null) return null;
  return (
    <span
      className={clsx(
        "inline-flex items-baseline gap-1 text-xs whitespace-nowrap",
        state === "rejected" ? "text-muted" : "text-accent",
      )}
    >
      <Flag className="self-center" fill={state === "upheld" ? "currentColor" : "none"} />
      {state === "open" ? "flagged" : state}
    </span>
  );
}
