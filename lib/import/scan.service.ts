import { conditionIdOf, readingOf } from "@/db/ledger/stored-trial";
import { UserError } from "@/lib/core/errors";
import type { OwnFactor } from "@/lib/core/factors";
import { plural } from "@/lib/core/format";
import { changeGrading, type Grading } from "@/lib/core/grading";
import { groupBy } from "@/lib/core/group";
import type { Trial } from "@/lib/core/trial";
import { noteText, offersIn } from "./formats/question";
import type { Layout, OpenedFile } from "./formats/types";
import type { Identity } from "./identify.service";
import type { Job } from "./job.service";
import { type MatchedTrial, Matcher } from "./matching";
import { type ScoredTrial, stateOf } from "./preview";
import { type FileRow, readBatches } from "./read-batches";
import { ALL_NEW, type EarlierFile, relationOf, type Relations, relationText } from "./relations";
import { emptyFileReport, type FileReport } from "./report";
import { FileScoring } from "./scoring.service";
import { gradingFor, type GradingSeen, scaleOf } from "./settings.service";

const MOST_PROBLEMS_LISTED = 100;

export function layoutOf({ options }: Job, { columns = [], mapping = {} }: Layout) {
  return { mapping, columns: options.dryRun ? columns : [] };
}

/** One pass over a file, which says what trial each row is, scores it, and keeps count. */
export class Scan implements GradingSeen {
  readonly scales = new Set<string>();
  exportedGrading: Grading | null = null;
  readonly scoring: FileScoring;
  private readonly matcher: Matcher;
  private readonly standings = { new: 0, existing: 0, reread: 0 };
  private readonly problems: FileReport["problems"] = [];
  private poolingNotes: string[] = [];
  private rows = 0;
  private found = 0;
  private invalid = 0;

  constructor(
    private readonly job: Job,
    private readonly opened: OpenedFile,
    readonly identity: Identity,
    private readonly relations: Relations,
    /** The id that its import has, or would have. */
    readonly number: number,
    private readonly onRows: (rows: number) => void,
  ) {
    this.scoring = new FileScoring(job.choices);
    this.matcher = new Matcher(relations, identity.context, `${identity.contentKey} ${number}`, (trial) =>
      readingOfTrial(job.factors.asStored(trial)),
    );
  }

  /** After a bad row the rest is still read, so that one command reports every problem; and then the file is refused. */
  async *batches(): AsyncGenerator<ScoredTrial[]> {
    const { job, opened } = this;
    const pooling = job.pooling.watch(this.identity.path, opened.format);
    const refused = () => this.invalid > 0 && !job.options.skipInvalid;
    for await (const { rows, problems } of readBatches(opened, job.batchRows)) {
      if (job.addsOnly && rows.some(({ history }) => history?.flags.length))
        throw new UserError("forbidden", "It carries flags under people's names, which only an admin can import.");
      if (job.addsOnly && rows.some(({ history }) => history?.labels?.length))
        throw new UserError("forbidden", "It carries labels under people's names, which only an admin can import.");
      this.rows += rows.length;
      this.invalid += problems.length;
      this.problems.push(...problems.slice(0, MOST_PROBLEMS_LISTED - this.problems.length));
      if (!refused() && rows.length > 0) {
        const batch = (await this.match(rows)).map((row) => this.scoring.score(row));
        for (const row of batch) this.count(row);
        for (const { trial, standing } of batch) if (standing === "new") pooling.add(trial);
        yield batch;
      }
      this.onRows(this.rows);
    }
    if (refused() || this.rows === 0) throw badRowsError(this.report());
    this.poolingNotes = pooling.finish();
  }

  private async match(rows: FileRow[]): Promise<MatchedTrial[]> {
    const { holdings } = this.job;
    // The first file of a study has nothing to be looked up in.
    if (this.number === 1 || this.relations === ALL_NEW)
      return rows.map((row) => this.matcher.match(row, [], new Map()));
    const held = await holdings.rows(
      rows.map(({ key }) => key),
      this.matcher.filesFor(rows),
    );
    const known = await holdings.trials([...rows.map(({ trial }) => trial.id), ...held.map(({ trialId }) => trialId)]);
    const byKey = groupBy(held, ({ key }) => key);
    return rows.map((row) => this.matcher.match(row, byKey.get(row.key) ?? [], known));
  }

  private count(row: ScoredTrial): void {
    this.standings[row.standing]++;
    if (row.foundIn !== null) this.found++;
    const scale = scaleOf(this.job, row);
    if (scale !== null) this.scales.add(scale);
    // A row of a flat export has only the settings that bear on it.
    const grading = row.keptReading === undefined ? row.history?.grading : undefined;
    if (grading) this.exportedGrading = changeGrading(grading, this.exportedGrading ?? {});
    const { sample } = this.job;
    if (sample.wants(row.trial))
      sample.add(row.trial, stateOf(row, gradingFor(this.job, row, scale)).reviewed, this.identity.path);
  }

  /** The published imports that this one takes the place of. One that gave up merged trials must have no other rows. */
  replaced(): EarlierFile[] {
    const unmerged = this.relations.same
      .filter(({ file, shared }) => file.published && shared === file.rows && this.matcher.unmerged.has(file))
      .map(({ file }) => file);
    return [...new Set([...this.relations.replaced, ...unmerged])];
  }

  /** The published import of the same content, where reading the file again has changed nothing. */
  repeated(): EarlierFile | undefined {
    if (this.standings.existing < this.rows) return undefined;
    const twin = this.relations.same.find(
      ({ file }) => file.published && file.contentKey === this.identity.contentKey && file.rows === this.rows,
    );
    return this.replaced().every((file) => file === twin?.file) ? twin?.file : undefined;
  }

  /** The factors that an export brings with its new trials, and that the study lacks. */
  exportedFactors(): OwnFactor[] {
    const { listed } = this.job.factors;
    const brought = this.standings.new > 0 ? (this.opened.factors ?? []) : [];
    return brought.filter(({ name }) => !listed.some((own) => own.name === name));
  }

  /** The run that a new trial joins, where it belongs with an earlier file's. */
  correctedRun(): number | null {
    const [corrected] = [...this.relations.replaced, ...this.matcher.unmerged];
    return corrected?.runId ?? null;
  }

  report(): FileReport {
    const relation = relationOf(this.rows, this.found, { ...this.relations, replaced: this.replaced() });
    return {
      ...emptyFileReport(this.identity.path, "failed", null),
      ...layoutOf(this.job, this.opened),
      format: this.opened.format,
      rows: this.rows,
      added: this.standings.new,
      existing: this.standings.existing,
      remapped: this.standings.reread,
      invalid: this.invalid,
      relation,
      problems: this.problems,
      offers: offersIn(this.opened.notes),
      notes: [...this.opened.notes.map(noteText), ...(relation ? [relationText(relation)] : []), ...this.poolingNotes],
    };
  }
}

export const readingOfTrial = (trial: Trial) => readingOf(conditionIdOf(trial), trial);

function badRowsError({ problems: [first], invalid, rows }: FileReport): UserError {
  if (!first) return new UserError("unreadable", "It holds no trials.");
  const count = invalid === 1 ? "" : ` ${plural(invalid, "row")} are bad in all.`;
  const advice = rows > 0 ? ` --skip-invalid takes the other ${plural(rows, "row")}.` : "";
  const cause = first.message.replace(/\.$/, "");
  return new UserError(
    "unreadable",
    `line ${first.line}: ${cause}.${count} Nothing from this file was imported.${advice}`,
  );
}
