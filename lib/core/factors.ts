/** A factor that a study adds to the built-in ones. */
export interface OwnFactor {
  name: string;
  /** The column that it is read from; null for a setting that a tool logs, and for a value that `--set` gives. */
  column: string | null;
}
