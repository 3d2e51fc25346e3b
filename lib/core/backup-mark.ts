// A backup is gzipped JSON Lines: the header; for each table a heading, then its rows; and the trailer. A row is an
// array of each column's text in Postgres, or null, so the file does not depend on the version of Postgres.

export const BACKUP_FORMAT = "rotmap-backup";
