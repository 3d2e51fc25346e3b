import { BLANK_CONDITION, type Condition } from "@/lib/core/condition";
import { contentId } from "@/lib/core/ids";
import type { Trial } from "@/lib/core/trial";
import { FLAT_FORMAT } from "./formats/export/row";
import type { FileRow } from "./read-batches";
import { contradicts, type EarlierFile, type FileContext, type Relations, UNRELATED } from "./relations";
import { isUnique } from "./row-keys";

/** A row of an earlier file. */
export interface Holding {
  key: bigint;
  importId: number;
  trialId: string;
  runId: number;
}

/** A trial that the study has, as it is read now. */
export interface KnownTrial {
  visible: boolean;
  reading: string;
  condition: Condition;
  scorer: string | null;
  runId: number;
  /** Those of the import which reads it so. */
  format: string;
  context: FileContext;
}

/** A row, as the trial that it is in this study. */
export interface MatchedTrial extends FileRow {
  /** Null for a new trial. */
  runId: number | null;
  /** `reread`: the study counts it already, but reads it another way. */
  standing: "new" | "existing" | "reread";
  /** The earlier file in which it was found. */
  foundIn: number | null;
  /** The study's own reading of it, which stands in place of the row's. */
  keptReading?: string;
}

interface Candidate {
  holding: Holding;
  file: EarlierFile;
  known: KnownTrial;
}

const EXPORT_FORMAT = "rotmap-export";

/** A file that merely lacks a value does not take it away from a trial. */
function withValuesOf(trial: Trial, { condition, context, scorer }: KnownTrial, given: FileContext): Trial {
  const lacking = Object.keys({ ...context, ...given }).filter(
    (factor) => trial.condition[factor] === BLANK_CONDITION[factor] && trial.condition[factor] !== condition[factor],
  );
  if (lacking.length === 0) return trial;
  const filled = { ...trial.condition };
  for (const factor of lacking) filled[factor] = condition[factor];
  if (lacking.includes("length")) filled.unit = condition.unit;
  return { ...trial, condition: filled, scorer: trial.scorer ?? scorer };
}

/** Says which trial each row of one file is. A row that is none of the study's keeps its own id, unless that is taken. */
export class Matcher {
  /** The files that gave up trials which they had wrongly shared with another. */
  readonly unmerged = new Set<EarlierFile>();
  private readonly same: Map<number, EarlierFile>;
  private readonly separate: Map<number, EarlierFile>;
  /** For a record that several trials have: those not yet given to a row, and those that are. */
  private readonly contested = new Map<bigint, { spare: Candidate[]; used: Set<string> }>();

  constructor(
    private readonly relations: Relations,
    private readonly context: FileContext,
    /** Makes an id that is taken unique. */
    private readonly salt: string,
    private readonly readingOf: (trial: Trial) => string,
  ) {
    this.same = new Map(relations.same.map(({ file }) => [file.id, file]));
    this.separate = new Map(relations.separate.map(({ file }) => [file.id, file]));
  }

  /** The files in which these rows are to be looked for. */
  filesFor(rows: FileRow[]): number[] {
    const anyOld = [...this.same.values()].some(({ rules }) => rules === 1);
    const anyUnique = rows.some(({ trial }) => isUnique(trial));
    const others = [...this.separate.values()].filter(
      ({ rules, format }) => anyUnique || format === EXPORT_FORMAT || (anyOld && rules === 1),
    );
    return [...this.same.keys(), ...others.map(({ id }) => id)];
  }

  /** `holdings` are the earlier rows with this row's key; `known` has their trials, and any with the row's own id. */
  match(row: FileRow, holdings: Holding[], known: Map<string, KnownTrial>): MatchedTrial {
    const { trial } = row;
    const namesake = known.get(trial.id);
    const asNamesake = { ...row, runId: namesake?.runId ?? null, foundIn: null };
    if (namesake && row.history?.abridged)
      return { ...asNamesake, standing: namesake.visible ? "existing" : "new", keptReading: namesake.reading };
    // A flat export has its trials' ids but not their records, so only its id can show that a row is one of them.
    const wasAbridged = namesake?.format === FLAT_FORMAT && this.relations !== UNRELATED;
    if (row.keepsId || wasAbridged) return { ...asNamesake, standing: this.standing(trial, namesake) };

    const found = this.take(row.digest, this.candidates(trial, holdings, known));
    if (!found) {
      const id = namesake ? contentId(`${trial.id} ${this.salt}`, trial.id.length) : trial.id;
      return { ...row, trial: { ...trial, id }, runId: null, standing: "new", foundIn: null };
    }
    const { holding, file } = found;
    const keepsValues = found.known.visible && !this.relations.replaced.includes(file);
    const filled = keepsValues ? withValuesOf(trial, found.known, file.context) : trial;
    return {
      ...row,
      trial: { ...filled, id: holding.trialId },
      runId: holding.runId,
      standing: this.standing(filled, found.known),
      foundIn: file.id,
    };
  }

  private standing(trial: Trial, known: KnownTrial | undefined): MatchedTrial["standing"] {
    if (!known?.visible) return "new";
    return known.reading === this.readingOf(trial) ? "existing" : "reread";
  }

  /** The trials that a row could be, the likeliest first. */
  private candidates(trial: Trial, holdings: Holding[], known: Map<string, KnownTrial>): Candidate[] {
    const order = [...this.same.keys(), ...this.separate.keys()];
    const usable = holdings.flatMap((holding) => {
      const file = this.same.get(holding.importId) ?? this.separate.get(holding.importId);
      const its = known.get(holding.trialId);
      const candidate = file && its && { holding, file, known: its };
      return candidate && this.isUsable(trial, candidate, holdings) ? candidate : [];
    });
    return usable.sort(
      (a, b) =>
        Number(b.known.visible) - Number(a.known.visible) ||
        Number(b.holding.trialId === trial.id) - Number(a.holding.trialId === trial.id) ||
        order.indexOf(a.file.id) - order.indexOf(b.file.id),
    );
  }

  private isUsable(trial: Trial, { holding, file, known }: Candidate, holdings: Holding[]): boolean {
    const ownId = holding.trialId === trial.id;
    // An export has the trials of many files under their ids, and does not say which file each came from.
    if (file.format === EXPORT_FORMAT && ownId) return true;
    if (!ownId && !this.relations.replaced.includes(file) && contradicts(known.context, this.context)) return false;
    if (isUnique(trial)) return true;
    if (!this.same.has(file.id)) return false;
    // The first rules took equal rows of separate files for one trial, which stays with the first of those files.
    const merged = holdings.some(({ trialId, importId }) => {
      const other = this.separate.get(importId);
      return trialId === holding.trialId && importId < file.id && other?.published && other.format !== EXPORT_FORMAT;
    });
    if (file.rules > 1 || !merged) return true;
    this.unmerged.add(file);
    return false;
  }

  /** Where files were joined into one, each repeat of a record is another file's trial. */
  private take(digest: bigint, candidates: Candidate[]): Candidate | undefined {
    const [first] = candidates;
    const disputed = candidates.some(({ holding }) => holding.trialId !== first?.holding.trialId);
    if (!disputed && !this.contested.has(digest)) return first;
    const contest = this.contested.get(digest) ?? { spare: [], used: new Set<string>() };
    this.contested.set(digest, contest);
    contest.spare.push(...candidates.toReversed());
    for (let next = contest.spare.pop(); next; next = contest.spare.pop()) {
      if (contest.used.has(next.holding.trialId)) continue;
      contest.used.add(next.holding.trialId);
      return next;
    }
    return undefined;
  }
}
