import { execFile, spawnSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { expect, it, onTestFinished } from "vitest";
import { DISK_FULL } from "@/lib/core/errors";

// A mount namespace gives the script a small disk of its own, which goes away with it.
const OWN_DISK = ["--map-root-user", "--mount", "sh", "-c"];
const canMount = spawnSync("unshare", [...OWN_DISK, `mount -t tmpfs tmpfs "$0"`, os.tmpdir()]).status === 0;

it(
  "names a full disk, loses nothing, recovers with room, and closes either way",
  { timeout: 180_000 },
  async ({ skip }) => {
    if (!canMount) skip("This needs Linux's unshare, to mount a small disk.");
    const disk = await mkdtemp(path.join(os.tmpdir(), "rotmap-disk-"));
    onTestFinished(() => rm(disk, { recursive: true }));
    const script = `mount -t tmpfs -o size=200m tmpfs "$0" && exec "$1" --import tsx test/fill-disk.ts "$0"`;
    const { stdout, stderr } = await promisify(execFile)("unshare", [...OWN_DISK, script, disk, process.execPath]);

    const rounds = JSON.parse(stdout);
    expect(rounds).toHaveLength(2);
    for (const { told, whileFull, afterwards, acknowledged, stored } of rounds) {
      expect({ told, whileFull, afterwards }).toEqual({ told: DISK_FULL, whileFull: DISK_FULL, afterwards: null });
      expect(acknowledged).toBeGreaterThan(0);
      expect(stored).toBe(acknowledged);
    }
    // A table that cannot grow is an error. A log that cannot grow is the end of Postgres.
    expect(rounds.map(({ died }) => died)).toEqual([false, true]);
    expect(stderr).toContain("The disk is full");
  },
);
