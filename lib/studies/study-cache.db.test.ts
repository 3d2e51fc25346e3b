import { expect, it } from "vitest";
import { findingsOf } from "@/lib/findings/findings.service";
import { trustOf } from "@/lib/findings/trust/trust.service";
import { actOnFlag, raiseFlag } from "@/lib/review/flags.service";
import { seeded } from "@/lib/runs/simulated/random";
import { useDatabase } from "@/test/database";
import { testStudy, viewOf } from "@/test/studies";

const database = useDatabase();

/** Sums of floats depend on their order, in the last digits. */
const rounded = (value) => JSON.stringify(value, (_, part) => (typeof part === "number" ? +part.toFixed(9) : part));

it("gives after any run of flags and imports what a fresh reading gives", async () => {
  const random = seeded("cache");
  const rows = (count, from) =>
    Array.from({ length: count }, (_, i) => ({
      id: from + i,
      model: `m${i % 2}`,
      probe: `p${i % 3}`,
      length: 1000 * (1 + (i % 5)),
      item: i % 7,
      context_hash: `${i % 40}`,
      measured: 1000 + from,
      outcome: random.chance(0.7) ? "pass" : "fail",
      collected_at: new Date(Date.UTC(2026, 0, 1, 0, from + i)).toISOString(),
    }));
  const made = testStudy(database());
  await made.importRows(rows(240, 0));
  const trials = await made.listAll();
  const read = async (db, study) =>
    rounded([await findingsOf(db, study, viewOf()), await trustOf(db, study, viewOf())]);
  const seen = new Set();
  const upheld = [];

  for (let step = 0; step < 16; step++) {
    const study = await made.study();
    const act = (id, type) => actOnFlag(made.db, study, id, { type, note: "", author: "a" });
    if (step === 8) await made.importRows(rows(30, 1000));
    if (step % 4 === 3) await act(upheld.shift(), "reopen");
    for (let left = step % 3; left > 0; left--) {
      const { id, outcomes } = trials[random.below(trials.length)];
      const proposed = step % 2 ? "error" : outcomes.logged === "pass" ? "fail" : "pass";
      upheld.push((await raiseFlag(made.db, study, id, { proposed, reason: "r", author: "a" })).id);
      await act(upheld.at(-1), "uphold");
    }
    const now = await made.study();
    const cached = await read(made.db, now);
    // A transaction has a cache of its own, which starts empty.
    expect(cached).toBe(await made.db.transaction((tx) => read(tx, now)));
    seen.add(cached);
  }
  expect(seen.size).toBeGreaterThan(10);
});
