import { plainName } from "../columns";
import type { Field } from "../fields/fields";

/** What people call each field, as `plainName` spells it. Within a field, the surest names come first. */
export const NAMES = {
  model: [
    /^model$/,
    /^(model|llm)_?(name|id|label|slug|key)$/,
    /^(llm|lm|engine|modell|modelo|modèle|(target|tested|eval)_model|model_(version|tested|used)|checkpoint|deployment)$/,
  ],
  probe: [
    /^probe$/,
    /^(probe|task|test|eval|benchmark)_(name|type|kind)$/,
    /^(task|subtask|test|eval|benchmark|dataset|suite|scenario|question_type)$/,
  ],
  length: [
    /^length$/,
    /^(target|nominal|requested|approx|approximate)_(context_|ctx_|input_)?(tokens|length|len|size)(_tokens)?$|^token_(limit|budget)$/,
    /^(context|ctx|haystack|seq|sequence|input|prompt|doc|document)_?(length|len|size)(_in)?(_(k|k_?tokens|tokens?|toks?|chars?|characters|words|docs))?$/,
    /^(length|len|size)(_in)?_(k|tokens?|chars?|characters|words|docs|bucket|bin)$|^(n_ctx|ctx|context|len|context_k|ctx_k)$/,
    /^(context|ctx|haystack|filler|padding)_(tokens?|toks?|chars|characters|words|docs)$|^kontextlänge$/,
    /^((num|n|total|number_of)_?)(docs|documents|passages)$|^(docs|documents|(doc|document)_count)$/,
    /^((num|n)_)?(input_|prompt_)?(tokens|toks|chars|characters|words)$|^(token|word|char)_count$|^tokens_in$/,
    /^(context_window|window|window_size|size)$/,
  ],
  position: [
    /^position$/,
    /^((needle|target|doc|document|insertion|insert|fact|gold|answer|key|rel|relative)_?)?(depth|position|pos|location|loc|placement)(_in)?(_(pct|percent|percentage|frac|fraction|ratio|rel))?$/,
    /^(gold|needle|answer|target|relevant)_((doc|document|passage)_)?(index|idx|rank|position|pos)$|^(insertion|needle)_(pct|percent|frac|at)$|^tiefe$/,
    /^((needle|fact|gold)_)?((token|char)_)?offset(_(tokens|chars))?$|^((needle|fact)_)?(token_(position|pos|depth|index)|(position|pos|depth)_tokens?)$/,
  ],
  mode: [
    /^(needle_)?mode$/,
    /^(needle_present|has_needle|with_needle|needle_inserted|needle_absent|no_needle|is_control|control)$/,
    /^((needle_)?condition|cond|arm|trial_type)$/,
  ],
  variant: [
    /^(variant|run|run_(id|name|label|no|number)|prompt|prompt_(id|name|variant|version|style|template|type)|template|method|strategy|setting|temperature)$/,
  ],
  item: [/^item$/, /^(item|question|example|sample|case|needle|problem)_?id$|^qid$/],
  question: [/^question$/, /^(query|retrieval_question|question_text)$/],
  answer: [
    /^(model|llm|assistant)_(response|answer|output|reply|completion|prediction)$/,
    /^(response|reply|completion|prediction|pred|output|generation|predicted|generated|actual)(_(text|answer|output|content))?$/,
    /^(raw|given)_(response|output|answer)$|^(response_)?(choices_)?message_content$/,
  ],
  gold: [
    /^gold$/,
    /^(gold|golden|expected|correct|true|reference|ref|target|ground_truth|gt)_(answers?|outputs?|response|value|text|label)$/,
    /^(expected|ground_?truth|references?|targets?|truth|gt|ideal|answers|solution)$/,
  ],
  error: [
    /^(error|err|exception)(_(message|msg|text|code))?$|^(api|call|request|http|is|has|had)_error$|^(timeout|timed_out|errored)$|(^|_)(answer|call|request|api|response|generation)_failed$/,
  ],
  outcome: [
    /(^|_)(outcome|pass|passed|correct|correctness|success|successful|verdict|match|matched|matches|em|hit|found|retrieved|recalled|judge|judged|judgement|judgment|grade|result|ok|solved|right|contains|score|acc|accuracy|korrekt|richtig)(_|$)/,
  ],
  score: [/(^|_)(score|rating|grade|f1|rouge\w*|bleu|recall|similarity|reward|accuracy|acc|points|correctness)(_|$)/],
  collected_at: [/^(collected_at|timestamp|created_at|ts)$/],
} satisfies Partial<Record<Field, RegExp[]>>;

export const CALL_STATUS = /^((api|call|request|http|run)_)?status(_code)?$/;

/** Names that hold a verdict's or a score's word, but are about something else. */
export const NOT_A_GRADE =
  /(^|_)(per|count|num|n|threshold|mark|max|min|reason|reasoning|explanation|model|prompt|tokens|time|latency|cache|parse|parsed|format|json|api|call|request|http|confidence|difficulty|index|id|failed|error|not|no|distractor|wrong|refusal)(_|$)/;

/** A length that was counted, not chosen. */
export const MEASURED = {
  tokens:
    /^((actual|measured|num|n)_)?(input|prompt|context)_tokens(_actual)?$|^(actual|measured|num|n)_tokens$|^(token_count|tokens|tokens_in)$/,
  characters: /^(context|input|prompt)_(chars|characters)$|^char_count$/,
  words: /^(context|input|prompt)_words$|^word_count$/,
};

/** The names that a column answers to: its whole path, its last two parts, and its last. */
export function namesOf(path: string): string[] {
  const parts = path.split(".").filter((part) => !/^\d+$/.test(part));
  // A judge's model and reply are not the trial's.
  const apart = parts.slice(0, -1).some((part) => /judge|grader|scorer|evaluator|embed/i.test(part));
  return [parts, ...(apart ? [] : [parts.slice(-2), parts.slice(-1)])].map((some) => plainName(some.join("_")));
}

/** The fields that change a cell's numbers when their column goes unread. */
const FIELDS_THAT_COUNT = [
  "model",
  "probe",
  "length",
  "position",
  "mode",
  "variant",
  "answer",
  "gold",
  "outcome",
  "score",
  "error",
] as const;

/** For each field that the file lacks, an unread column that seems to hold it. */
export function findLookalikes(has: (field: Field) => boolean, unread: string[]): Map<Field, string> {
  const found = new Map<Field, string>();
  for (const field of FIELDS_THAT_COUNT) {
    const isGrade = field === "outcome" || field === "score";
    const names = field === "error" ? [...NAMES.error, CALL_STATUS] : NAMES[field];
    const fits = (name: string) => names.some((own) => own.test(name)) && !(isGrade && NOT_A_GRADE.test(name));
    // With no gold beside it, `answer` may be the gold of a reply in another column.
    const settled = has(field) && (field !== "answer" || has("gold"));
    const column = settled ? undefined : unread.find((candidate) => namesOf(candidate).some(fits));
    if (column !== undefined) found.set(field, column);
  }
  return found;
}
