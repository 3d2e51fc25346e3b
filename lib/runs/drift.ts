import { groupBy } from "@/lib/core/group";
import type { RunFields } from "@/lib/core/run-record";
import { fisherExact } from "@/lib/core/stats/fisher";

/** Strict, because it is tested again after every anchor. */
const DRIFT_P = 0.01;

const passesIn = (anchors: RunFields[]) => ({
  passed: anchors.filter(({ outcome }) => outcome === "pass").length,
  n: anchors.length,
});

function driftIn(anchors: RunFields[]): [kind: string, what: string][] {
  const found: [string, string][] = [];
  const versions = [...new Set(anchors.flatMap((anchor) => anchor.model_version ?? []))];
  if (versions.length > 1) found.push(["version", `the provider has served it as ${versions.join(" and as ")}`]);
  const counts = [...new Set(anchors.map((anchor) => anchor.measured))];
  if (counts.length > 1)
    found.push(["tokens", `the same context has been counted as ${counts.join(" and as ")} tokens`]);
  // The change can come anywhere, so the latest few are tried against all before them, as well as the halves.
  for (const later of new Set([3, 6, anchors.length >> 1])) {
    if (later < 1 || later >= anchors.length) continue;
    const before = passesIn(anchors.slice(0, -later));
    const after = passesIn(anchors.slice(-later));
    if (fisherExact(before, after) >= DRIFT_P) continue;
    return [
      ...found,
      ["accuracy", `it passed ${before.passed} of ${before.n} at first, and ${after.passed} of the last ${after.n}`],
    ];
  }
  return found;
}

/** A warning for each way in which a model's drift anchor has moved, under a key that stays the same as it moves on. */
export function driftWarnings(anchors: RunFields[]): Map<string, string> {
  const scored = anchors.filter(({ outcome }) => outcome === "pass" || outcome === "fail");
  const inOrder = scored.toSorted((a, b) => a.collected_at.localeCompare(b.collected_at));
  return new Map(
    [...groupBy(inOrder, (anchor) => `${anchor.model}\n${anchor.context_hash}`)].flatMap(([key, own]) =>
      driftIn(own).map(
        ([kind, what]) =>
          [`${key}\n${kind}`, `The drift anchor of ${own[0]?.model ?? ""} has moved: ${what}.`] as const,
      ),
    ),
  );
}
