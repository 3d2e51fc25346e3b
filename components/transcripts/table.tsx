import type { ReactNode } from "react";

interface Props {
  label: string;
  /** The first row holds the headings, and each other row starts with its own. */
  rows: ReactNode[][];
}

/** A small table of figures. It scrolls by itself on a narrow page. */
export function FigureTable({ label, rows: [headings = [], ...rows] }: Props) {
  const aligned = (column: number) => (column > 0 ? "text-right whitespace-nowrap" : undefined);
  return (
    <div role="region" aria-label={label} tabIndex={0} className="overflow-x-auto">
      <table className="data-table">
        <thead>
          <tr>
            {headings.map((heading, column) => (
              <th key={column} scope="col" className={aligned(column)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column} className={aligned(column + 1)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
