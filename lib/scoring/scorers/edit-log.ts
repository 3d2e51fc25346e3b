import type { Gold, LoggedEdit } from "@/lib/core/trial";
import { type Finding, judgeRecall, mark, quote, quoteAt, type Scorer, withoutGold } from "./judgement";
import { CHANGE_STEMS, fold, type Folded, type Mark, type Range, rangeOf, stem, wordSet } from "./text";

interface ExpectedEdit extends LoggedEdit {
  path: string;
  /** The stem of the change's first word: "fixed compute_1" is a fix. */
  kind: string;
}

function parseEdit(line: string): LoggedEdit {
  const [file = "", ...change] = line.trim().split(/[:\s]+/);
  return { file, change: change.join(" ") };
}

/** The edits in a gold, which may spell each as "file: change". Null unless every part has both. */
function expectedEdits(gold: Gold | null): ExpectedEdit[] | null {
  const parts = typeof gold === "string" ? gold.split(/[;\n]/).filter((part) => part.trim() !== "") : (gold ?? []);
  const edits = parts.map((part): ExpectedEdit => {
    const edit = typeof part === "string" ? parseEdit(part) : part;
    const kind = stem(/[a-z]+/.exec(fold(edit.change).text)?.[0] ?? "");
    const path = fold(edit.file).text.trim().replaceAll("\\", "/").replace(/^\.\//, "");
    return { ...edit, kind, path: typeof part === "string" && !/[./]/.test(path) ? "" : path };
  });
  return edits.length > 0 && edits.every(({ path, kind }) => path !== "" && kind !== "") ? edits : null;
}

/** Deeper than any real checkout; it bounds the work on a token of nothing but slashes. */
const MAX_DEPTH = 12;

/** Finds the expected path that a token means: in full, under a longer prefix, or by a name that no other file has. */
function pathResolver(edits: ExpectedEdit[]): (token: string) => string | undefined {
  const paths = new Set(edits.map(({ path }) => path));
  const short = new Map<string, string | undefined>();
  for (const path of paths) {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const bare = /[_\d]/.test(name) ? [name, path].map((each) => each.replace(/\.\w+$/, "")) : [];
    for (const alias of new Set([name, ...bare])) short.set(alias, short.has(alias) ? undefined : path);
  }
  return (token) => {
    if (paths.has(token)) return token;
    if (!/[/\\]/.test(token)) return short.get(token);
    const steps = token.split(/[/\\]/).slice(-MAX_DEPTH);
    return steps.map((_, from) => steps.slice(from).join("/")).find((tail) => paths.has(tail)) ?? short.get(token);
  };
}

interface FileName extends Range {
  path: string;
}

interface Change extends Range {
  kind: string;
  /** How it stands to the change named before it. */
  link: "none" | "alternative" | "replacement";
}

/** The files and changes between two commas, conjunctions or line ends. */
interface Phrase {
  files: FileName[];
  changes: Change[];
  /** Phrases of one line or sentence share it. */
  sentence: number;
  /** It says that its files were not changed. */
  denied: boolean;
  respectively: boolean;
}

const TOKEN = /[a-z0-9][\w/\\'-]*(?:\.[a-z0-9][\w/\\-]*){0,8}|[,;\n()]|[.!?](?=\s)/g;
const BREAKS = wordSet(", ; and but while whereas");
const DENIALS = wordSet(
  "not never wasn't weren't isn't didn't haven't previously earlier originally formerly than instead",
);
const WITHDRAWALS = wordSet("abandoned reverted unchanged untouched excluding excluded ignoring ignored");
const REPLACEMENTS = wordSet("then now actually finally later correction sorry wait mean");
const FILE = /^[\w/\\.-]{2,200}\.[a-z]{1,4}$/;

function phrasesOf(text: string, resolve: (token: string) => string | undefined, kinds: ReadonlySet<string>): Phrase[] {
  const phrases: Phrase[] = [];
  const blank = (sentence: number): Phrase => ({
    files: [],
    changes: [],
    sentence,
    denied: false,
    respectively: false,
  });
  let phrase = blank(0);
  let link: Change["link"] = "none";
  let negated = false;
  let previous = "";
  const close = (sentence: number) => {
    if (phrase.files.length + phrase.changes.length > 0) phrases.push(phrase);
    phrase = blank(sentence);
    negated = false;
  };

  for (const match of text.matchAll(TOKEN)) {
    // Markdown's underscores and a closing quote cling to a word.
    const word = match[0].replace(/(?:'s?|_{1,2})$/, "");
    const range = { ...rangeOf(match), end: match.index + word.length };
    const path = resolve(word) ?? (FILE.test(word) ? word : undefined);
    const isNoun = /^logs?$/.test(word) && !/^(?:a|added|)$/.test(previous);
    if (path !== undefined) {
      phrase.files.push({ ...range, path });
      link = "none";
    } else if (/^[\n.!?]$/.test(word)) close(phrase.sentence + 1);
    else if (BREAKS.has(word)) close(phrase.sentence);
    else if (word === ")") negated = false;
    else if (DENIALS.has(word)) negated = true;
    else if (WITHDRAWALS.has(word) && !kinds.has(stem(word))) phrase.denied ||= previous !== "(" && !negated;
    else if (word === "respectively")
      (phrase.changes.length > 0 ? phrase : (phrases.at(-1) ?? phrase)).respectively = true;
    else if (word === "or" || word === "maybe" || word === "possibly") link = "alternative";
    else if (REPLACEMENTS.has(word)) [link, negated] = ["replacement", false];
    else if (!isNoun && !negated) {
      const named = word
        .split("/")
        .map(stem)
        .filter((kind) => kinds.has(kind));
      for (const [index, kind] of named.entries())
        phrase.changes.push({ ...range, kind, link: index > 0 ? "alternative" : link });
      if (named.length > 0) link = "none";
    }
    previous = word;
  }
  close(0);
  return phrases;
}

/** What an answer says of one file. */
interface Claim {
  file: FileName;
  change: Change | null;
  /** A second change offered in the first one's place. */
  rival: Change | null;
  /** It names other changes for this file too. */
  mixed: boolean;
}

/** One more change than this for a file is a list of guesses, not a description. */
const MAX_CHANGES = 2;

function claimOf(file: FileName, changes: Change[]): Claim {
  const claim: Claim = { file, change: null, rival: null, mixed: false };
  const kinds = new Set<string>();
  for (const change of changes) {
    kinds.add(change.kind);
    if (claim.change === null || change.link === "replacement") [claim.change, claim.rival] = [change, null];
    else if (change.kind !== claim.change.kind && (change.link === "alternative" || kinds.size > MAX_CHANGES))
      claim.rival = change;
  }
  return { ...claim, mixed: kinds.size > 1 };
}

/** "A and B were fixed and renamed, respectively" becomes one phrase that is read in step. */
function mergeRespective(phrases: Phrase[]): Phrase[] {
  const inStep = new Set(phrases.filter((phrase) => phrase.respectively).map((phrase) => phrase.sentence));
  const merged: Phrase[] = [];
  for (const phrase of phrases) {
    const last = merged.at(-1);
    if (last?.sentence === phrase.sentence && inStep.has(phrase.sentence)) {
      for (const file of phrase.files) last.files.push(file);
      for (const change of phrase.changes) last.changes.push(change);
    } else merged.push(phrase);
  }
  return merged;
}

/** Enough to see a hedge or a correction, and it keeps many files under many changes linear. */
const KEPT_CHANGES = 8;

/** Gives each named file its change, whether that comes before it, after it, or in a heading over it. */
function claimsOf(phrases: Phrase[]): Claim[] {
  const pairs: { files: FileName[]; changes: Change[] }[] = [];
  let waiting: FileName[] = [];
  let waitingSince = -1;
  let leading: { changes: Change[]; sentence: number | null } | null = null;
  let trailing: { changes: Change[]; sentence: number } | null = null;
  const settle = (changes: Change[]) => {
    if (waiting.length > 0) pairs.push({ files: waiting, changes });
    waiting = [];
  };

  for (const { files, changes, sentence, denied } of mergeRespective(phrases)) {
    const [file] = files;
    const [change] = changes;
    if (denied) continue;
    if (file && change) {
      const changeFirst = change.start < file.start;
      settle(!changeFirst && waitingSince === sentence ? changes : []);
      if (files.length > 1 && files.length === changes.length) {
        files.forEach((each, index) => pairs.push({ files: [each], changes: changes.slice(index, index + 1) }));
      } else pairs.push({ files, changes });
      leading = changeFirst ? { changes, sentence } : null;
      trailing = { changes, sentence };
    } else if (file) {
      trailing = null;
      if (leading && (leading.sentence ?? sentence) === sentence) pairs.push({ files, changes: leading.changes });
      else {
        if (waitingSince !== sentence) settle([]);
        for (const each of files) waiting.push(each);
        waitingSince = sentence;
      }
    } else if (waiting.length > 0) {
      settle(changes);
      trailing = null;
    } else if (trailing && (trailing.sentence === sentence || change?.link === "replacement")) {
      trailing.changes.push(...changes.slice(0, KEPT_CHANGES));
    } else leading = { changes, sentence: null };
  }
  settle([]);
  return pairs.flatMap(({ files, changes }) => files.map((file) => claimOf(file, changes.slice(0, KEPT_CHANGES))));
}

/** The last thing said of each file, so that a correction counts. */
function lastClaims(claims: Claim[]): Map<string, Claim> {
  const last = new Map<string, Claim>();
  for (const claim of claims) {
    const earlier = last.get(claim.file.path);
    if (earlier?.change && !claim.change) continue;
    const revised = earlier?.change ? earlier.mixed || earlier.change.kind !== claim.change?.kind : false;
    last.set(claim.file.path, { ...claim, mixed: claim.mixed || revised });
  }
  return last;
}

function fault(folded: Folded, edit: ExpectedEdit, claim: Claim | undefined): Pick<Finding, "rule" | "reason"> | null {
  const file = quote(edit.file);
  if (!claim) return { rule: "missing-file", reason: `leaves out ${file}` };
  if (!claim.change)
    return { rule: "missing-change", reason: `names ${file} without its change, ${quote(edit.change)}` };
  if (claim.rival) return { rule: "no-commitment", reason: `offers several changes for ${file}, and commits to none` };
  if (claim.change.kind === edit.kind) return null;
  return {
    rule: "wrong-change",
    reason: `gives ${quoteAt(folded, claim.change)} for ${file}, where the log has ${quote(edit.change)}`,
  };
}

function marksOf(claim: Claim | undefined, supports: Mark["supports"]): Mark[] {
  return [claim?.file, claim?.change, claim?.rival].flatMap((range) => (range ? [mark(range, supports)] : []));
}

function check(folded: Folded, edits: ExpectedEdit[], claims: Map<string, Claim>): Finding {
  const checked = edits.map((edit) => ({
    claim: claims.get(edit.path),
    fault: fault(folded, edit, claims.get(edit.path)),
  }));
  const right = checked.filter((each) => !each.fault);
  const wrong = checked.filter((each) => each.fault);
  const paths = new Set(edits.map(({ path }) => path));
  const extra = [...claims.values()].find((claim) => claim.change && !paths.has(claim.file.path));
  const marks = [
    ...wrong.flatMap(({ claim }) => marksOf(claim, "fail")),
    ...right.flatMap(({ claim }) => marksOf(claim, "pass")),
    ...marksOf(extra, "neither"),
  ];
  const credit = right.length / edits.length;

  const first = wrong[0]?.fault;
  if (first) {
    const unsure = wrong.every(({ claim }) => claim && (claim.mixed || !claim.change));
    const reason = `${first.reason} (${right.length} of ${edits.length} files right)`;
    return { outcome: "fail", rule: first.rule, reason, marks, credit, unsure };
  }
  const reason = "names every file in the log with its change";
  if (!extra)
    return {
      outcome: "pass",
      rule: "all-edits",
      reason,
      marks,
      credit,
      unsure: right.some(({ claim }) => claim?.mixed),
    };
  const also = `${reason}, but also ${quoteAt(folded, extra.file)}, which is not in it`;
  return { outcome: "pass", rule: "extra-file", reason: also, marks, credit, unsure: true };
}

export const editLog: Scorer = {
  name: "edit-log",
  version: 1,
  title: "Edit log",
  description:
    "Passes when the answer names every file in the edit log, each with its own change, in a list, a table or prose. " +
    "A missing file, or a change given to the wrong file, fails.",
  score(input) {
    const edits = expectedEdits(input.gold);
    if (!edits) return withoutGold(input, "a list of files and their changes");
    const folded = fold(input.answer);
    const kinds = new Set([...CHANGE_STEMS, ...edits.map(({ kind }) => kind)]);
    const claims = lastClaims(claimsOf(phrasesOf(folded.text, pathResolver(edits), kinds)));
    return judgeRecall(input, folded, check(folded, edits, claims));
  },
};
