import { z } from "zod";
import type { Db } from "@/db/connection";
import type { Visitor } from "@/lib/access/visitor";
import { UserError } from "@/lib/core/errors";
import { MAX_AUTHOR_LENGTH, MAX_NOTE_LENGTH } from "@/lib/core/flag";
import { formatCount } from "@/lib/core/format";
import { randomId } from "@/lib/core/ids";
import { cellJson } from "@/lib/core/json";
import { dependentTurnNotices, unknownValueNotices } from "@/lib/core/notices";
import type { Study } from "@/lib/core/study";
import { isId } from "@/lib/core/trial";
import { printView, requireView } from "@/lib/core/url";
import { withLatestRun } from "@/lib/core/view";
import { requireStudy, studyValues, viewValues } from "@/lib/studies/studies.service";
import { inSnapshot, numbersOf, splitOf } from "./figures.service";
import { canTraceMoves, foldMoves, isSimulated, mayDeletePin, pinLink, type PinReport } from "./pin";
import { findPin, insertPin, movesSince, recentPins, removePin } from "./pins.queries";

/** A pin's cells are stored in one row, and sent whole. */
const MAX_PINNED_CELLS = 50_000;

export const newPinSchema = z.object({
  query: z.string().max(16_000),
  note: z.string().trim().max(MAX_NOTE_LENGTH).nullish(),
  author: z.string().trim().max(MAX_AUTHOR_LENGTH).nullish(),
});

export async function createPin(db: Db, study: Study, { query, note, author }: z.infer<typeof newPinSchema>) {
  const asked = requireView(new URLSearchParams(query), study);
  // A pin is of one run for good, and does not follow whichever is the latest.
  const view = { ...withLatestRun(asked, (await studyValues(db, study)).run), cursor: null };
  const notices = unknownValueNotices(view, await viewValues(db, study, view));
  const seen = await inSnapshot(db, async (tx) => {
    const { sequence } = await requireStudy(tx, study.slug);
    const split = await splitOf(tx, study, view);
    const numbers = await numbersOf(tx, study, view, split);
    return { sequence, split, numbers };
  });
  const { length } = seen.numbers.cells;
  if (length > MAX_PINNED_CELLS) {
    const size = `This view has ${formatCount(length)} cells, and a pin holds ${formatCount(MAX_PINNED_CELLS)}.`;
    throw new UserError("too_large", `${size} Add a filter, or pool a factor.`);
  }
  const id = randomId(10);
  await insertPin(db, {
    studyId: study.id,
    id,
    query: printView(view),
    note: note ?? "",
    author: author || null,
    ...seen,
  });
  return { id, url: pinLink(study.slug, id), notices };
}

/** Read in one snapshot, so that the changes listed add up to the difference between the two sets of numbers. */
export async function lookUpPin(db: Db, study: Study, id: string): Promise<PinReport | undefined> {
  const pin = isId(id) ? await findPin(db, study.id, id) : undefined;
  if (!pin) return undefined;
  const view = requireView(new URLSearchParams(pin.query), null);
  const values = await viewValues(db, study, view);
  const notices = [...unknownValueNotices(view, values), ...dependentTurnNotices(pin.split.filters, values)];
  const traced = canTraceMoves(pin.split);
  return inSnapshot(db, async (tx) => ({
    ...pin,
    view,
    current: await numbersOf(tx, study, view, pin.split),
    changes: traced
      ? foldMoves(await movesSince(tx, study.id, pin.sequence, { ...pin.split, verdict: view.verdict }))
      : null,
    runs: values.run,
    notices,
  }));
}

const noSuchPin = (study: Study, id: string) =>
  new UserError("not_found", `The study "${study.slug}" has no pin "${id}". It may have been deleted.`);

export async function deletePin(db: Db, study: Study, id: string, visitor: Visitor): Promise<void> {
  const pin = isId(id) ? await findPin(db, study.id, id) : undefined;
  if (!pin) throw noSuchPin(study, id);
  if (!mayDeletePin(visitor, pin)) throw new UserError("forbidden", "Only its author or an admin can delete a pin.");
  await removePin(db, study.id, id);
}

export async function requirePin(db: Db, study: Study, id: string): Promise<PinReport> {
  const pin = await lookUpPin(db, study, id);
  if (pin) return pin;
  throw noSuchPin(study, id);
}

export async function pinReply(db: Db, study: Study, id: string) {
  const pin = await requirePin(db, study, id);
  const { view, split, pinned, current, runs: _, ...rest } = pin;
  return {
    ...rest,
    url: pinLink(study.slug, id),
    by: split.by,
    verdict: view.verdict,
    level: view.level,
    simulated: isSimulated(pin),
    pinned: pinned.cells.map(cellJson),
    current: current.cells.map(cellJson),
  };
}

const PINS_LISTED = 50;

export async function latestPins(db: Db, study: Study) {
  const pins = await recentPins(db, study.id, PINS_LISTED);
  return pins.map((pin) => ({ ...pin, url: pinLink(study.slug, pin.id) }));
}
