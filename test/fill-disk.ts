import { rmSync, statfsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startEngine } from "@/db/embedded/engine";
import { outageOf } from "@/lib/core/errors";

// Run by db/embedded/engine.test.ts on a small disk. Writes until the disk is full, makes room, and prints what it saw.

const disk = process.argv[2];
const ballast = path.join(disk, "ballast");
const engine = await startEngine(path.join(disk, "postgres"));
const { client } = engine;
await client`create table filler (text text)`;
await client`alter table filler alter text set storage external`;
let acknowledged = 0;

async function writeUntilFull(freeMb) {
  const { bavail, bsize } = statfsSync(disk);
  writeFileSync(ballast, Buffer.alloc(bavail * bsize - freeMb * 2 ** 20));
  try {
    for (;;) {
      await client.begin(async (tx) => {
        await tx`insert into filler values (repeat('x', 100000))`;
        // The log then needs a new file long before the table needs much.
        if (freeMb > 1) await tx`select pg_switch_wal()`;
      });
      acknowledged++;
    }
  } catch (error) {
    return outageOf(error);
  }
}

const rounds = [];
for (const freeMb of [1, 18]) {
  const told = await writeUntilFull(freeMb);
  const whileFull = await engine.trouble();
  const died = (await engine.outage()) !== null;
  rmSync(ballast);
  for (let tries = 0; tries < 100 && (await engine.outage()); tries++) await sleep(100);
  const afterwards = await engine.trouble();
  const [{ stored }] = await client`select count(*)::int as stored from filler`;
  rounds.push({ told, whileFull, died, afterwards, acknowledged, stored });
}
await writeUntilFull(2);
await engine.close();
console.log(JSON.stringify(rounds));
