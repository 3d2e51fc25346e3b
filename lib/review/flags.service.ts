import { z } from "zod";
import type { Db } from "@/db/connection";
import { recordChange } from "@/db/ledger/record-change";
import { restate } from "@/db/ledger/restate";
import { UserError } from "@/lib/core/errors";
import {
  ACTIONS,
  decidingEvent,
  EVENT_VERBS,
  type Flag,
  FLAG_EVENT_TYPES,
  type FlagState,
  MAX_AUTHOR_LENGTH,
  MAX_NOTE_LENGTH,
  mayUphold,
  NO_RULES,
  SECOND_REVIEWER,
  STATE_AFTER,
} from "@/lib/core/flag";
import { formatTime } from "@/lib/core/format";
import { randomId } from "@/lib/core/ids";
import type { Study } from "@/lib/core/study";
import { isId, OUTCOMES } from "@/lib/core/trial";
import type { Filters, View } from "@/lib/core/view";
import type { Neighbours } from "@/lib/trials/origin";
import { requireSummaries } from "@/lib/trials/trials.service";
import { appendEvents, flagQueue, flagsWithIds, insertFlags, queueNeighbours } from "./flags.queries";
import type { Queue } from "./review";

export const authorSchema = z.string().trim().min(1, "a name is needed").max(MAX_AUTHOR_LENGTH);

export const signatureSchema = z.object({ author: authorSchema });

export const newFlagSchema = z.object({
  proposed: z.enum(OUTCOMES),
  reason: z.string().trim().min(1, "a reason is needed").max(MAX_NOTE_LENGTH),
  author: authorSchema,
});

export const newFlagId = () => randomId(12);

export function raiseFlag(db: Db, study: Study, trialId: string, flag: z.infer<typeof newFlagSchema>) {
  return recordChange(db, study.id, async (change) => {
    await requireSummaries(change.tx, study, [trialId]);
    const id = newFlagId();
    await insertFlags(change, [{ id, trialId, ...flag }]);
    await restate(change, [trialId]);
    const summary = `Flagged ${trialId} as ${flag.proposed}`;
    return { note: { kind: "review", summary, author: flag.author }, result: { id } };
  });
}

export const flagEventSchema = z
  .object({
    type: z.enum(FLAG_EVENT_TYPES),
    note: z
      .string()
      .trim()
      .max(MAX_NOTE_LENGTH)
      .nullish()
      .transform((note) => note ?? ""),
    author: authorSchema,
  })
  .refine(({ type, note }) => type !== "comment" || note !== "", { path: ["note"], error: "a comment needs a note" });

function alreadyDone(flag: Flag): string {
  const last = decidingEvent(flag);
  if (!last) return "This flag is open already.";
  return `${last.author} ${EVENT_VERBS[last.type]} this flag already, at ${formatTime(last.createdAt)}.`;
}

/**
 * Adds an event to a flag's thread. Of two people who act at once, the later finds the state changed: their action is
 * refused, and their note is kept as a comment.
 */
export async function actOnFlag(
  db: Db,
  study: Study,
  flagId: string,
  event: z.infer<typeof flagEventSchema>,
  rules = NO_RULES,
) {
  const { late, ...reply } = await recordChange(db, study.id, async (change) => {
    const [flag] = isId(flagId) ? await flagsWithIds(change.tx, study.id, [flagId]) : [];
    if (!flag) throw new UserError("not_found", `The study "${study.slug}" has no flag "${flagId}".`);
    if (event.type === "uphold" && !mayUphold(flag, event.author, rules))
      throw new UserError("forbidden", SECOND_REVIEWER);
    const late = event.type === "comment" || ACTIONS[flag.state].includes(event.type) ? null : alreadyDone(flag);
    if (late !== null && event.note === "") throw new UserError("conflict", late);

    const type = late === null ? event.type : "comment";
    await appendEvents(change, [flag], [{ ...event, type }]);
    if (type !== "comment") await restate(change, [flag.trialId]);
    const verb = EVENT_VERBS[type].replace(/^./, (letter) => letter.toUpperCase());
    const summary = `${verb}${type === "comment" ? " on" : ""} ${flag.author}’s flag that ${flag.trialId} should be ${flag.proposed}`;
    const state = type === "comment" ? flag.state : STATE_AFTER[type];
    return { note: { kind: "review", summary, author: event.author }, result: { id: flag.id, state, late } };
  });
  if (late !== null) throw new UserError("conflict", `${late} Your note is kept as a comment.`);
  return reply;
}

/** A page of the flags under a view's filters. */
export function queueOf(
  db: Db,
  study: Study,
  view: View,
  asked: { state: FlagState | "all"; author: string | null; after: string | null },
): Promise<Queue> {
  const state = asked.state === "all" ? null : asked.state;
  return flagQueue(db, study.id, { ...asked, state, filters: view.filters, limit: view.limit });
}

export function flaggedAround(
  db: Db,
  study: Study,
  asked: { state: FlagState | "all"; author: string | null; filters: Filters },
  trialId: string,
): Promise<Neighbours> {
  return queueNeighbours(db, study.id, { ...asked, state: asked.state === "all" ? null : asked.state }, trialId);
}
