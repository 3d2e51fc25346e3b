import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";

// The files that a new fixture imports, all made up. The fixture keeps their bytes, so a change here alters no old one.

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const bytesOf = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));
const zipOf = (files) => zipSync(bytesOf(files));

/** Rows with no id. The first comes three times, and each is a trial. */
function plainRows(model) {
  const right = {
    model,
    probe: "recall",
    length: 8000,
    position: 50,
    answer: "Zürich",
    gold: "Zürich",
    outcome: "pass",
  };
  return [
    right,
    right,
    { ...right, length: 32000, answer: 'The café in "Genève", I think,\nor São Paulo', outcome: "fail" },
    { ...right, length: 32000, position: 10, answer: "It is Zurich.", outcome: "fail" },
    right,
    { ...right, length: 32000 },
  ];
}

function csvOf(rows, separator = ",", end = "\n") {
  const cell = (value) => (/[",;\n]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value);
  return [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => row.map(cell).join(separator) + end).join("");
}

/** As a spreadsheet saves it: shared text, numbers, a boolean, a percentage, a date and a formula's result. */
function workbook() {
  const texts = ["model", "probe", "length", "position", "answer", "outcome", "collected_at", "measured"];
  texts.push("from-workbook", "recall", "Zürich", "Bern");
  const text = (at, value) => `<c r="${at}" t="s"><v>${texts.indexOf(value)}</v></c>`;
  const header = texts.slice(0, 8).map((name, column) => text(`${"ABCDEFGH"[column]}1`, name));
  const row = (n, length, answer, passed) => [
    text(`A${n}`, "from-workbook"),
    text(`B${n}`, "recall"),
    `<c r="C${n}"><v>${length}</v></c><c r="D${n}" s="1"><v>0.5</v></c>`,
    text(`E${n}`, answer),
    `<c r="F${n}" t="b"><v>${passed}</v></c><c r="G${n}" s="2"><v>46034.5</v></c>`,
    `<c r="H${n}"><f>C${n}+12</f><v>${length + 12}</v></c>`,
  ];
  const rows = [header, row(2, 8000, "Zürich", 1), row(3, 8000, "Zürich", 1), row(4, 32000, "Bern", 0)];
  const schemas = "http://schemas.openxmlformats.org";
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const related = `${schemas}/officeDocument/2006/relationships`;
  const relationships = (targets) => {
    const each = Object.entries(targets).map(
      ([type, target], at) => `<Relationship Id="rId${at + 1}" Type="${related}/${type}" Target="${target}"/>`,
    );
    return `<Relationships xmlns="${schemas}/package/2006/relationships">${each.join("")}</Relationships>`;
  };
  const sheet = rows.map((cells, at) => `<row r="${at + 1}">${cells.join("")}</row>`).join("");
  return zipOf({
    "[Content_Types].xml": `<Types xmlns="${schemas}/package/2006/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>`,
    "_rels/.rels": relationships({ officeDocument: "xl/workbook.xml" }),
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${related}"><sheets><sheet name="Results" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationships({
      worksheet: "worksheets/sheet1.xml",
      sharedStrings: "sharedStrings.xml",
      styles: "styles.xml",
    }),
    "xl/sharedStrings.xml": `<sst ${main}>${texts.map((each) => `<si><t>${each}</t></si>`).join("")}</sst>`,
    "xl/styles.xml": `<styleSheet ${main}><cellXfs count="3"><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
    "xl/worksheets/sheet1.xml": `<worksheet ${main}><dimension ref="A1:H4"/><sheetData>${sheet}</sheetData></worksheet>`,
  });
}

const withIds = (model, idOf) => plainRows(model).map((row, at) => ({ ...idOf(at), ...row }));
const numbered = (count, make) => Array.from({ length: count }, (_, at) => make(at));

const TABLES = {
  "plain.jsonl": jsonLines(plainRows("plain")),
  "ids/counter.jsonl": jsonLines(withIds("counted", (at) => ({ id: at }))),
  "ids/uuid.jsonl": jsonLines(withIds("unique", (at) => ({ uuid: `3f2b8c1e-7a4d-4e6f-9b1a-00000000000${at}` }))),
  "ids/timed.jsonl": jsonLines(withIds("timed", (at) => ({ collected_at: `2026-01-12T10:0${at}:00Z` }))),
  "ids/python.jsonl":
    '{"outcome": true, "model": "python", "length": 8000.0, "note": NaN, "big": 12345678901234567890, "answer": "\\u00e9"}\r\n',
  "saved/utf-8.csv": csvOf(plainRows("from-utf-8")),
  "saved/marked.csv": `\ufeff${csvOf(plainRows("from-marked"), ",", "\r\n")}`,
  "saved/windows-1252.csv": Buffer.from(
    csvOf(plainRows("from-windows"), ";", "\r\n").replace("It is", "It\x92s"),
    "latin1",
  ),
  "saved/utf-16.tsv": Buffer.from(`\ufeff${csvOf(plainRows("from-utf-16"), "\t", "\r\n")}`, "utf16le"),
  "saved/array.json": JSON.stringify(plainRows("from-array"), null, 2),
  "saved/document.json": JSON.stringify({ title: "A sweep", results: plainRows("from-document") }),
  "saved/workbook.xlsx": workbook(),
  "saved/packed.jsonl.gz": gzipSync(jsonLines(plainRows("from-gzip"))),
  "saved/bundle.zip": zipOf({
    "first/log.csv": csvOf(plainRows("from-zip")),
    "second/log.jsonl": jsonLines(plainRows("from-zip-too")),
  }),
  "one-name/monday/log.jsonl": jsonLines(plainRows("twice")),
  "one-name/tuesday/log.jsonl": jsonLines(plainRows("twice").slice(1, 4).reverse()),
  "ours.csv": csvOf(numbered(4, (at) => ({ ctx: 4000 << (at % 2), said: `reply ${at}`, wanted: "reply 0", ok: +!at }))),
  "graded.csv": csvOf(
    numbered(4, (at) => ({ model: "graded", probe: "summary", answer: `a ${at}`, score: 1 + 3 * at })),
  ),
};

const paperRow = (at) => ({
  model: "paper-model",
  provider: "local",
  probe_kind: "A",
  probeset: "easy",
  target_tokens: at % 2 ? 20000 : 5000,
  needle_position: at % 4 < 2 ? "front" : "end",
  needle_mode: at % 8 < 6 ? "present" : "absent",
  composition: "diverse",
  item: at % 3,
  content_seed: 42,
  passed: at % 8 < 5,
  score_detail: { gold: `NX10${at}` },
  answer_preview: at % 8 < 5 ? `NX10${at}` : "It is not in the context.",
  input_tokens_actual: (at % 2 ? 20000 : 5000) + at,
  ts: 1781675048.5 + at,
});

const needleTrial = (depth, score) => ({
  model: "needle-model",
  context_length: 1000,
  depth_percent: depth,
  version: 1,
  needle: "Eat a fig in the park.",
  model_response: score === 10 ? "Eat a fig in the park." : "Nothing is said of it.",
  score,
});

const TOOLS = {
  "kamradt/needle-model_len_1000_depth_0_results.json": JSON.stringify(needleTrial(0, 10)),
  "kamradt/needle-model_len_1000_depth_5000_results.json": JSON.stringify(needleTrial(50, 1)),
  "chroma/tiny_niah_evaluated.csv":
    "approximate_input_length,needle_depth,answer,output,llm_judge_output\n500,10,fig,fig,true\n500,90,fig,plum,false\n",
  "inspect/log.json": JSON.stringify({
    version: 2,
    status: "success",
    eval: { task: "recall", model: "inspected" },
    samples: ["C", "I", "C"].map((value, id) => ({
      id,
      epoch: 1,
      target: "fig",
      output: { choices: [{ message: { content: value === "C" ? "fig" : "plum" } }] },
      scores: { match: { value } },
      metadata: { context_length: 8000, depth: 0.25 },
    })),
  }),
  "lm-eval/org__tiny/samples_recall_2026-01-21T03-44-18.458309.jsonl": jsonLines(
    numbered(2, (at) => ({
      doc_id: at,
      doc: {},
      target: "0",
      filtered_resps: [`${at}`],
      filter: "none",
      exact_match: 1 - at,
    })),
  ),
  "promptfoo/results.json": JSON.stringify({
    results: {
      version: 3,
      results: ["fig", "plum"].map((output) => ({
        provider: { id: "prompted" },
        prompt: { label: "terse" },
        vars: { expected: "fig", context_length: 2000 },
        response: { output },
        success: output === "fig",
        gradingResult: { pass: output === "fig" },
      })),
    },
  }),
};

const BENCHMARKS = {
  "ruler/tiny/synthetic/4096/pred/niah_multivalue.jsonl": jsonLines(
    ["11, 22", "11"].map((pred, index) => ({
      index,
      pred,
      input: "…",
      outputs: ["11", "22"],
      others: {},
      length: 3990,
    })),
  ),
  "nolima/run.json": JSON.stringify({
    test_name: "0401_T1_C2_onehop",
    model_name: "tiny",
    retrieval_question: "Who has been to the coast?",
    needle: "{CHAR} keeps a lighthouse.",
    gold_answers: "",
    context_length: 4000,
    character_set: ["North", "South"],
    metric: "contains",
    results: [
      { selected_character: "North", placement_metadata: { depth: 0.28 }, metric: 1, response: "North." },
      { selected_character: "North", placement_metadata: { depth: 1 }, metric: 0, response: "South." },
    ],
  }),
  "babilong_evals/acme/tiny/qa1_4k_instruction_yes_examples_no_chat_template_yes.csv":
    ",target,output,question\n0,garden,In the garden.,Where is the cat?\n1,office,In the hallway.,Where is the dog?\n",
};

export const INPUTS = bytesOf({
  ...TABLES,
  "rot-tax/results/raw_trials.jsonl": jsonLines(numbered(8, paperRow)),
  ...TOOLS,
  ...BENCHMARKS,
  "plan.yaml":
    "models: [{ name: sim-rotting }]\ngrid: { probes: [A, C], lengths: [5k, 10k], positions: [front, end], items: 2 }\n",
});

const OURS = {
  map: { length: "ctx", answer: "said", gold: "wanted", outcome: "ok" },
  set: { model: "mapped", probe: "echo" },
};

/** Each is one `rotmap import`. */
export const IMPORTS = [
  { study: "tables", paths: ["plain.jsonl"] },
  { study: "tables", paths: ["ids", "saved"] },
  { study: "tables", paths: ["one-name"] },
  { study: "tables", paths: ["ours.csv"], options: OURS },
  { study: "tables", paths: ["ours.csv"], options: { ...OURS, set: { ...OURS.set, model: "mapped-too" } } },
  { study: "tables", paths: ["graded.csv"], options: { passMark: 7 } },
  { study: "paper", paths: ["rot-tax/results"] },
  ...["kamradt", "chroma", "inspect", "lm-eval", "promptfoo"].map((tool) => ({ study: "tools", paths: [tool] })),
  ...["ruler", "nolima", "babilong_evals"].map((benchmark) => ({ study: "benchmarks", paths: [benchmark] })),
];

/** A file that is the same byte for byte is known without reading its rows. These have one row more, their `tail`. */
export const GROWN = [
  { study: "tables", paths: ["plain.jsonl"], tail: jsonLines(plainRows("plain").slice(0, 1)) },
  { study: "tables", paths: ["ids/counter.jsonl"], tail: jsonLines([{ id: 6, ...plainRows("counted")[0] }]) },
  { study: "tables", paths: ["saved/utf-8.csv"], tail: "from-utf-8,recall,8000,50,Bern,Zürich,fail\n" },
  { study: "tables", paths: ["saved/windows-1252.csv"], tail: "from-windows;recall;8000;50;Bern;Chur;fail\r\n" },
  { study: "tables", paths: ["ours.csv"], options: OURS, tail: "4000,reply 4,reply 0,0\n" },
  { study: "paper", paths: ["rot-tax/results/raw_trials.jsonl"], tail: jsonLines([paperRow(8)]) },
];
