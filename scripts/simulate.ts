import { rotRate } from "@/lib/findings/simulation";
import { alarmRates } from "@/lib/runs/simulated/alarms";
import { seeded } from "@/lib/runs/simulated/random";

// Prints the tables of false alarms and power in docs/findings.md and docs/transcripts.md.

const STUDIES = 1000;
const DROPS = [0, 0.1, 0.2, 0.3];

console.log(
  `| Series | Trials in a cell | ${DROPS.map((drop) => (drop ? `${drop * 100}-point drop` : "No drop")).join(" | ")} |`,
);
console.log(`|${" --- |".repeat(DROPS.length + 2)}`);
for (const series of [1, 20]) {
  for (const trialsPerItem of [8, 32]) {
    const rates = DROPS.map((drop) => {
      const random = seeded(series, trialsPerItem, drop);
      return `${(100 * rotRate({ series, trialsPerItem, drop }, STUDIES, () => random.next())).toFixed(1)}%`;
    });
    console.log(`| ${series} | ${trialsPerItem * 3} | ${rates.join(" | ")} |`);
  }
}

const TEAMS = 1000;
const percentOf = (share: number) => `${(100 * share).toFixed(1)}%`;

console.log(
  "\n| Transcripts | Odds for each doubling | Rises | Falls | After a compaction | Raw rate | Bounds hold it |",
);
console.log(`|${" --- |".repeat(7)}`);
for (const size of [20, 100]) {
  for (const rot of [1, 1.25, 1.5]) {
    const rates = Object.values(alarmRates(rot === 1 ? TEAMS : TEAMS / 5, size, rot));
    console.log(`| ${size} | ${rot}× | ${rates.map(percentOf).join(" | ")} |`);
  }
}
