import { expect, it } from "vitest";
import { seeded } from "@/lib/runs/simulated/random";
import { rotRate } from "./simulation";

it("reports rot in at most 5% of studies that have none", () => {
  expect(rotRate({ series: 5, trialsPerItem: 8, drop: 0 }, 300, seeded("level").next)).toBeLessThanOrEqual(0.05);
}, 60_000);

it("finds a large planted drop nearly always", () => {
  expect(rotRate({ series: 5, trialsPerItem: 24, drop: 0.3 }, 50, seeded("planted").next)).toBeGreaterThan(0.9);
}, 60_000);
