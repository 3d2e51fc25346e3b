import { useState } from "react";
import { OutcomeMark } from "@/components/trials/outcome-mark";
import { Notice } from "@/components/ui/notice";
import { BLANK_CONDITION, DIMENSIONS } from "@/lib/core/condition";
import { formatCount, plural, scoreText } from "@/lib/core/format";
import { groupBy } from "@/lib/core/group";
import { valueLabel } from "@/lib/core/labels";
import { displayLine } from "@/lib/core/text";
import { relationText } from "@/lib/import/relations";
import { type FileReport, type SampleRow, transcriptsText } from "@/lib/import/report";
import { type FileGroup, groupFiles, total } from "./file-groups";
import { Answers, type Choosing, RelationNotice } from "./question";

interface Entry {
  /** The file or line that it is about. */
  where?: string;
  text: string;
}

/** A folder may have a line for each of a thousand files, so the first few stand for them until more are asked for. */
function ShortList({ label, entries, first = 5 }: { label: string; entries: Entry[]; first?: number }) {
  const [all, setAll] = useState(false);
  if (entries.length === 0) return null;
  return (
    <div className="space-y-1">
      <p className="caption">{label}</p>
      <ul
        aria-label={label}
        tabIndex={all ? 0 : undefined}
        className={all ? "max-h-80 space-y-1 overflow-y-auto" : "space-y-1"}
      >
        {(all ? entries : entries.slice(0, first)).map(({ where, text }, index) => (
          <li key={index} className="wrap-anywhere">
            {where && <span className="mr-2 font-mono text-xs text-muted">{displayLine(where)} </span>}
            {displayLine(text)}
          </li>
        ))}
      </ul>
      {entries.length > first && (
        <button className="link" aria-expanded={all} onClick={() => setAll(!all)}>
          {all ? "Show fewer" : `Show all ${formatCount(entries.length)}`}
        </button>
      )}
    </div>
  );
}

const TEXTS = ["score", "answer", "gold"] as const;

function SampleTable({ rows }: { rows: SampleRow[] }) {
  const dimensions = DIMENSIONS.filter((name) =>
    rows.some(({ condition }) => condition[name] !== BLANK_CONDITION[name]),
  );
  const texts = TEXTS.filter((name) => rows.some((row) => row[name] !== null));
  return (
    <div role="group" aria-label="First rows, as read" tabIndex={0} className="relative overflow-x-auto">
      <table className="data-table">
        <thead>
          <tr>
            {["line", "outcome", ...dimensions, ...texts].map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody className="whitespace-nowrap">
          {rows.map((row, index) => (
            <tr key={index}>
              <td className="text-muted">{row.line}</td>
              <td>
                <OutcomeMark outcome={row.outcome} />
              </td>
              {dimensions.map((name) => (
                <td key={name}>{displayLine(valueLabel(name, row.condition[name]))}</td>
              ))}
              {texts.map((name) => {
                const value = row[name] ?? "";
                const text = typeof value === "number" ? scoreText(value) : displayLine(value);
                return (
                  <td key={name} title={text} className="max-w-56 truncate font-mono text-xs">
                    {text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const SAMPLE_ROWS = 5;

function notesOf(files: FileReport[]): Entry[] {
  // Offers and relations are shown apart, with controls in place of their flags.
  const notes = files.flatMap(({ file, notes: texts, offers, relation }) =>
    texts
      .filter((text) => !offers.some(({ note }) => note === text) && !(relation && text === relationText(relation)))
      .map((text) => ({ file, text })),
  );
  return [...groupBy(notes, ({ text }) => text)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([text, about]) => {
      if (about.length >= files.length) return { text };
      return { text, where: about.length === 1 ? about[0]?.file : plural(about.length, "file") };
    });
}

/** Each offer once, however many files make it with figures of their own. */
function Offers({ files, ...choosing }: Choosing & { files: FileReport[] }) {
  const offers = groupBy(
    files.flatMap(({ offers: own, columns, file }) => own.map((offer) => ({ offer, columns, file }))),
    ({ offer }) => JSON.stringify(offer.choices),
  );
  return [...offers].map(
    ([key, [first, ...others]]) =>
      first && (
        <div key={key} className="space-y-1.5">
          <p className="wrap-anywhere">
            {files.length > 1 && (
              <span className="mr-2 font-mono text-xs text-muted">
                {displayLine(first.file)}
                {others.length > 0 && ` and ${formatCount(others.length)} more`}{" "}
              </span>
            )}
            {displayLine(first.offer.text)}
          </p>
          <Answers question={first.offer} columns={first.columns} {...choosing} />
        </div>
      ),
  );
}

function ReadFiles({ group: { first, files }, ...choosing }: Choosing & { group: FileGroup }) {
  const several = files.length > 1;
  const invalid = total(files, "invalid");
  const failed = first.status === "failed";
  const { question, relation } = first;
  const problems = files.flatMap(({ file, problems: rows }) =>
    rows.map(({ line, message }) => ({ where: several ? `${file}:${line}` : `line ${line}`, text: message })),
  );
  const sample = files
    .slice(0, SAMPLE_ROWS)
    .flatMap((file) => file.sample)
    .slice(0, SAMPLE_ROWS);
  const facts = [
    first.format,
    total(files, "rows") > 0 && plural(total(files, "rows"), "row"),
    invalid > 0 && plural(invalid, "bad row"),
    transcriptsText(files),
  ];
  return (
    <>
      <div className="flex flex-wrap items-baseline gap-x-3">
        <h3 className="min-w-0 font-semibold wrap-anywhere">
          {displayLine(first.file)}
          {several && ` and ${plural(files.length - 1, "file")} like it`}
        </h3>
        <p className="text-muted">{facts.filter(Boolean).join(" · ")}</p>
        {failed && (
          <p className="ml-auto font-medium text-fail">{question ? "Needs an answer" : "Cannot be imported"}</p>
        )}
      </div>
      {question && (
        <div className="space-y-2 rounded-md bg-warn-wash p-2">
          <p className="font-medium wrap-anywhere">{displayLine(question.text)}</p>
          <Answers question={question} columns={first.columns} {...choosing} />
        </div>
      )}
      {relation && !failed && <RelationNotice relation={relation} {...choosing} />}
      {failed && !question && (
        <Notice>
          {invalid > 0 && total(files, "rows") > 0
            ? "A file with a bad row is left out whole. Correct the mapping or the file, or tick “Skip bad rows” to take the rest."
            : displayLine(first.reason ?? "It could not be read.")}
        </Notice>
      )}
      <ShortList label={problems.length < invalid ? "The first bad rows" : "Bad rows"} entries={problems} />
      <ShortList label="Inferences and warnings" entries={notesOf(files)} first={8} />
      <Offers files={files} {...choosing} />
      {sample.length > 0 && <SampleTable rows={sample} />}
      {several && (
        <ShortList
          label="Files"
          first={2}
          entries={files.map((each) => ({
            where: each.file,
            text: failed ? "" : (transcriptsText([each]) ?? plural(each.rows, "row")),
          }))}
        />
      )}
    </>
  );
}

export function FileReports({ files, ...choosing }: Choosing & { files: FileReport[] }) {
  return groupFiles(files).map((group) => {
    const { status, relation } = group.first;
    return (
      <section key={group.key} className="space-y-3 rounded-lg border p-3">
        {status === "skipped" || status === "duplicate" ? (
          <ShortList
            label={`${plural(group.files.length, "file")} ${status === "skipped" ? "skipped" : "imported before"}`}
            entries={group.files.map(({ file, reason }) => ({ where: file, text: reason ?? "" }))}
          />
        ) : (
          <ReadFiles group={group} {...choosing} />
        )}
        {status === "duplicate" && relation && <RelationNotice relation={relation} {...choosing} />}
      </section>
    );
  });
}
