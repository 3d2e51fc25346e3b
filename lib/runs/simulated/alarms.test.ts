import { expect, it } from "vitest";
import { alarmRates } from "./alarms";

it("raises a false alarm about 5% of the time where long tasks are only harder, and the raw rate far more often", () => {
  const { rises, falls, afterCompaction, raw } = alarmRates(200, 20, 1);
  for (const alarms of [rises + falls, afterCompaction]) {
    expect(alarms).toBeGreaterThan(0.02);
    expect(alarms).toBeLessThan(0.085);
  }
  expect(raw).toBeGreaterThan(0.5);
}, 60_000);

it("finds a planted effect, and which way it goes", () => {
  const planted = alarmRates(30, 50, 1.5);
  expect(planted.rises).toBeGreaterThan(0.85);
  expect(planted.afterCompaction).toBeGreaterThan(0.5);
  expect(alarmRates(30, 50, 1 / 1.5).falls).toBeGreaterThan(0.85);
}, 60_000);
