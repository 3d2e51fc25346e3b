import { seeded } from "@/lib/runs/simulated/random";

// Studies that have very much of one thing, and as little as they can of all else.

type Rows = object[];

export interface Oversized {
  name: string;
  /** The rows of each of its files. */
  files: Rows[];
}

const MODELS = ["sim-first", "sim-second"];
const LENGTHS = [5_000, 20_000, 50_000, 90_000, 150_000];
const ENDS = [5_000, 150_000];

const times = <T>(length: number, make: (index: number) => T[]) => Array.from({ length }, (_, at) => make(at)).flat();

/** A trial that passes less often the longer its context is. */
function trial(fields: { length: number } & Record<string, string | number | undefined>): object {
  const passes = seeded(JSON.stringify(fields)).next() > fields.length / 300_000;
  const answer = passes ? "It is 42." : "I cannot find it.";
  return { ...fields, outcome: passes ? "pass" : "fail", answer, gold: "42", scorer: "contains", simulated: true };
}

function manyProbes(count: number): Oversized {
  const rows = times(count, (at) =>
    MODELS.flatMap((model, second) =>
      ENDS.slice(second).map((length) => trial({ model, probe: `suite/long-context/question-${at}`, length })),
    ),
  );
  return { name: `${count.toLocaleString("en-US")} probes`, files: [rows] };
}

function manyModels(count: number): Oversized {
  const rows = times(count, (at) =>
    ["find", "count"].flatMap((probe) =>
      LENGTHS.flatMap((length) =>
        [{ position: "front" }, { position: "end" }, { position: "end", mode: "absent" }].map((place, item) =>
          trial({ model: `sim-laboratory/checkpoint-${at}`, probe, length, item, ...place }),
        ),
      ),
    ),
  );
  return { name: `${count} models`, files: [rows] };
}

function manyRuns(runs: number, files: number): Oversized {
  const rowsOf = (run: number) =>
    MODELS.flatMap((model) =>
      ENDS.map((length) => trial({ model, probe: "find", length, run_label: `nightly build ${run} of main` })),
    );
  const each = runs / files;
  return {
    name: `${runs.toLocaleString("en-US")} runs in ${files.toLocaleString("en-US")} files`,
    files: times(files, (file) => [times(each, (run) => rowsOf(file * each + run))]),
  };
}

/** The texts are rich in what HTML and JSON must escape. */
function longTexts(megabytes: number): Oversized {
  const line = '<p class="a">It’s "42" & more</p>\n';
  const text = line.repeat((megabytes * 1e6) / line.length);
  const rows = ["answer", "question", "gold", "error", "notes"].map((field, at) => ({
    ...trial({ model: MODELS[at % 2] ?? "", probe: "find", length: ENDS[at % 2] ?? 0, item: at }),
    ...(field === "error" && { outcome: "error" }),
    [field]: text,
  }));
  return { name: `An answer, question, gold, error and record of ${megabytes} MB`, files: [rows] };
}

/** At full size, or at a tenth of it for a quick look. */
export function oversizedStudies(full: boolean): Oversized[] {
  const sized = (count: number) => (full ? count : count / 10);
  return [
    manyProbes(sized(12_000)),
    manyModels(sized(300)),
    manyRuns(sized(2_000), sized(1_000)),
    longTexts(sized(20)),
  ];
}
