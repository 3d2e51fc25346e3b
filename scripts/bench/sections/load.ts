import { messageOf } from "@/lib/core/errors";
import { studyId } from "../baselines";
import type { Bench, OnServer } from "../sites";
import { CELL } from "../studies";
import { count, ms, none, type Row } from "../table";
import { quantile } from "../timing";
import { CELLS } from "./reads";

const READERS = 50;
const REVIEWERS = 5;
const SECONDS = 30;
/** Few, so that reviewers meet on the same trials. */
const CONTESTED = 10;

async function lostWrites({ sql }: OnServer, acknowledged: string[]): Promise<number> {
  const rows = await sql<{ key: string }[]>`
    select id as key from flags union all select concat_ws('/', flag_id, type, note) from flag_events`;
  const stored = new Set(rows.map(({ key }) => key));
  return acknowledged.filter((key) => !stored.has(key)).length;
}

async function recount({ sql }: OnServer): Promise<Row> {
  const id = await studyId(sql);
  // The reviewed outcome is worked out again from the flags, so that a stale state shows as well.
  const [{ wrong, buckets }] = await sql<[{ wrong: number; buckets: number }]>`
    with upheld as (
      select distinct on (trial_id) trial_id, proposed from flags
      where study_id = ${id} and state = 'upheld' order by trial_id, changed_at desc
    ), again as (
      select condition_id, logged, rescored, coalesce(proposed, rescored) as reviewed, count(*) as trials
      from trial_states left join upheld using (trial_id)
      where study_id = ${id} and excluded is null group by 1, 2, 3, 4
    )
    select count(*) filter (where coalesce(again.trials, 0) <> coalesce(kept.trials, 0))::int as wrong,
      count(*)::int as buckets
    from again full join (select * from rollup where study_id = ${id}) kept
      using (condition_id, logged, rescored, reviewed)`;
  return none("Rollup counts that differ from a recount", wrong, count(buckets));
}

export async function* loadRows({ servers }: Bench): AsyncGenerator<Row> {
  const site = (await servers()).largest;
  const { client } = site;
  const ids = (await client.list(`${CELL}&limit=${CONTESTED}`)).trials.map(({ id }) => id);
  const trialAt = (turn: number) => ids[turn % ids.length] ?? "";
  const errors: string[] = [];
  const times: number[] = [];
  const acknowledged: string[] = [];

  async function read(turn: number): Promise<void> {
    const route = [CELLS, `trials?${CELL}`, `trials/${trialAt(turn)}`][turn % 4];
    times.push(await (route ? client.timeRoute(route) : client.timePage()));
  }

  async function review(turn: number, author: string): Promise<void> {
    const flagId = await client.flag(trialAt(turn), turn % 3 === 0 ? "pass" : "fail", author);
    acknowledged.push(flagId);
    const types = turn % 2 === 0 ? ["comment", "uphold"] : ["uphold", "reopen", "reject"];
    for (const type of types) {
      const note = `${author}, turn ${turn}`;
      await client.act(flagId, type, note, author);
      acknowledged.push([flagId, type, note].join("/"));
    }
  }

  const end = performance.now() + 1000 * SECONDS;
  const crowd = (people: number, act: (turn: number, name: string) => Promise<void>) =>
    Array.from({ length: people }, async (_, person) => {
      for (let turn = person; performance.now() < end; turn++) {
        await act(turn, `bench-${person}`).catch((error: unknown) => errors.push(messageOf(error)));
      }
    });
  await Promise.all([...crowd(READERS, read), ...crowd(REVIEWERS, review)]);

  if (errors[0]) console.error(`The first error: ${errors[0]}`);
  const requests = `${count(times.length + acknowledged.length + errors.length)} requests`;
  const who = `${READERS} readers and ${REVIEWERS} reviewers for ${SECONDS} s, ${count(site.size)}`;
  yield none(`Errors: ${who}`, errors.length, requests);
  const lost = await lostWrites(site, acknowledged);
  yield none("Lost flags and events", lost, `${count(acknowledged.length)} acknowledged`);
  yield await recount(site);
  yield {
    what: "A read under that load, median and p95",
    figure: [0.5, 0.95].map((share) => ms(quantile(times, share))).join(", "),
  };
}
