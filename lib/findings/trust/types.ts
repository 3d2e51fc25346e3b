import type { Coordinates } from "@/lib/core/condition";
import { holm } from "@/lib/core/stats/holm";
import type { Concern, Phrase } from "../types";
import type { Control } from "./controls";

/** Stricter than the findings' level, and adjusted too, because a warning that is often false is soon ignored. */
export const CHECK_ALPHA = 0.01;

/** What one check made of one model, probe or series. */
export interface Result {
  at: Coordinates;
  status: "concern" | "clear" | "unchecked" | "not run";
  /** Does not name `at`. */
  phrase: Phrase;
}

export interface Check {
  kind: Concern["kind"];
  /** `clear` only when every result is. */
  status: Result["status"] | "partly checked";
  results: Result[];
}

export const isBroken = ({ status }: Control) => status === "leaks" || status === "fails";

export function checkOf(kind: Check["kind"], results: Result[]): Check {
  const some = (status: Result["status"]) => results.some((result) => result.status === status);
  if (some("concern")) return { kind, status: "concern", results };
  if (some("clear"))
    return { kind, status: some("unchecked") || some("not run") ? "partly checked" : "clear", results };
  return { kind, status: some("not run") && !some("unchecked") ? "not run" : "unchecked", results };
}

/** Holm's adjustment over the tests that could be made. The others get 1. */
export function adjustAmong(ps: readonly (number | undefined)[]): number[] {
  const adjusted = holm(ps.filter((p) => p !== undefined)).values();
  return ps.map((p) => (p === undefined ? 1 : (adjusted.next().value ?? 1)));
}
