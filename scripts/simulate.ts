import { rotRate } from "@/lib/findings/simulation";
import { seeded } from "@/lib/runs/simulated/random";

// Prints the table of false alarms and power in docs/findings.md.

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
