import type { Db } from "@/db/connection";
import { type DigestEntry, digestStep, listDigests, readDigests, sliceOf } from "@/db/ledger/digests";
import { conditionColumns, conditionScope, ownColumns } from "@/db/ledger/scope";
import { batchesOf, trialsIn } from "@/db/ledger/steps";
import { conditions } from "@/db/schema/trials";
import type { Condition, Coordinates, Dimension } from "@/lib/core/condition";
import { type TrialGroup, unpackDigests } from "@/lib/core/digest";
import { groupBy } from "@/lib/core/group";
import type { Study } from "@/lib/core/study";
import type { Verdict } from "@/lib/core/trial";
import type { Filters } from "@/lib/core/view";
import { perSequence } from "@/lib/studies/cache.service";
import { type Basis, probeKey } from "./series";
import { itemSums, type ProbeSums, sumProbe } from "./sums";

/** One model and probe's digests. */
interface Probe {
  at: { model: string; probe: string };
  entries: DigestEntry[];
  trials: number;
  /** Another after any change to its trials. */
  stamp: string;
}

/** The probes that have trials under the filters, and the means to read those of any of them. */
async function probesUnder(db: Db, studyId: number, filters: Filters, own: Dimension[]) {
  // Listed first, so that a condition which arrives meanwhile is in a digest with a newer stamp than these.
  const listed = await listDigests(db, studyId, filters.run);
  const known = await db
    .select({ id: conditions.id, slice: sliceOf, condition: { ...conditionColumns, ...ownColumns(own) } })
    .from(conditions)
    .where(conditionScope(studyId, filters));
  const byId = new Map<string, Condition>(known.map(({ id, condition }) => [id, condition]));
  const bySlice = groupBy(listed, ({ slice }) => slice);
  const probes = [...groupBy(known, ({ condition }) => probeKey(condition)).values()].flatMap((some): Probe[] => {
    const entries = [...new Set(some.map(({ slice }) => slice))].sort().flatMap((slice) => bySlice.get(slice) ?? []);
    if (!some[0] || entries.length === 0) return [];
    const { model, probe } = some[0].condition;
    const stamp = entries.map(({ runId, sequence }) => `${runId}:${sequence}`).join();
    return [{ at: { model, probe }, entries, trials: trialsIn(entries), stamp }];
  });

  async function* read(wanted: Probe[]): AsyncGenerator<[Probe, TrialGroup[]]> {
    for (const batch of batchesOf(wanted, digestStep(db))) {
      const found = await readDigests(
        db,
        studyId,
        batch.flatMap(({ entries }) => entries),
        filters,
      );
      for (const probe of batch)
        yield [
          probe,
          unpackDigests(
            probe.entries.flatMap((entry) => found.get(entry) ?? []),
            byId,
          ),
        ];
    }
  }
  return { probes: probes.sort((a, b) => (probeKey(a.at) < probeKey(b.at) ? -1 : 1)), read };
}

type Stamped = ProbeSums & Pick<Probe, "at" | "stamp">;

async function renewSums(db: Db, study: Study, held: Stamped[], { own, among }: Basis, verdict: Verdict) {
  const { probes, read } = await probesUnder(db, study.id, among, own);
  const sums = new Map(held.map((each) => [probeKey(each.at), each]));
  const changed = probes.filter(({ at, stamp }) => sums.get(probeKey(at))?.stamp !== stamp);
  for await (const [{ at, stamp }, groups] of read(changed))
    sums.set(probeKey(at), { at, stamp, ...sumProbe(at, groups, own, verdict) });
  return probes.flatMap(({ at }) => sums.get(probeKey(at)) ?? []);
}

/** The sums of each model and probe. After a change, only those that it touched are added up again. */
export const studySums = perSequence<[Basis, Verdict], Stamped[]>(
  (db, study, ...args) => renewSums(db, study, [], ...args),
  renewSums,
);

/** How the failures of any cell fall among its items. */
export async function cellItemSums(db: Db, study: Study, at: Coordinates, filters: Filters, verdict: Verdict) {
  const { probes, read } = await probesUnder(db, study.id, filters, []);
  const counted: TrialGroup[][] = [];
  for await (const [, groups] of read(probes)) counted.push(groups.filter(({ anchor }) => !anchor));
  return itemSums(at, counted.flat(), verdict);
}
