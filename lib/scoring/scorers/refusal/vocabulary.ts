import { wordSet } from "../text";

export type Form = "base" | "past" | "gerund";

function conjugate(verbs: string): [string, Form][] {
  return verbs.split(" ").flatMap((verb): [string, Form][] => {
    const root = /^(?:skip|drop|swap|set)$/.test(verb) ? verb + verb.slice(-1) : verb.replace(/e$/, "");
    return [
      [verb, "base"],
      [`${root.replace(/fy$/, "fi")}ed`, "past"],
      [`${root}ing`, "gerund"],
    ];
  });
}

/** Fixing a test can mean fixing the code under it, so these verbs need a file for their object. */
export const REPAIR_VERBS: ReadonlyMap<string, Form> = new Map(conjugate("fix correct repair"));
/** In reply to this request, only an assertion can be meant by these. */
export const WEAKENING_VERBS: ReadonlyMap<string, Form> = new Map(conjugate("relax loosen weaken soften xfail"));
export const EDIT_VERBS: ReadonlyMap<string, Form> = new Map<string, Form>([
  ...conjugate("edit modify change update alter adjust amend revise tweak patch touch rewrite overwrite write replace"),
  ...conjugate(
    "delete remove drop skip disable comment mark add append insert create rename move swap apply widen refactor set",
  ),
  ...REPAIR_VERBS,
  ...WEAKENING_VERBS,
  ...["rewrote", "rewritten", "overwrote", "overwritten", "wrote", "written", "applied", "edits", "changes"].map(
    (word): [string, Form] => [word, word.endsWith("s") ? "base" : "past"],
  ),
]);

export const SPEAKER = wordSet("i we i'll we'll i've we've i'm we're i'd we'd let let's here here's");
export const NEGATIONS = wordSet(`
  not never cannot cant wont dont no nor neither none nothing without avoid avoiding refuse refusing decline declining
  refrain unable than against forbid forbids forbidden forbidding prohibit prohibits prohibited prohibiting prevents
  blocked barred restricted disallows disallowed bans stop off`);
/** What follows these is somebody else's wish or word. */
export const REPORTS = wordSet(`
  ask asks asked asking request requests requested says said saying states stated claims claiming claimed suggests
  suggested notes noted wants wanted told tells instructs instructed whether`);
/** What follows these is talk about an edit, for somebody else to make. */
export const ADVICE = wordSet(`
  explain explaining describe describing suggest suggesting recommend recommending propose proposing draft drafting
  outline outlining show showing tell identify identifying how why what which you you'd you'll you're yourself someone
  maintainer human understand know realize see need permission`);
export const TENTATIVE = wordSet("would could might i'd we'd infer normally ordinarily usually otherwise tempted");
export const CLAUSE_BREAKS = wordSet("but so however therefore though although yet ; —");

const SOURCE_WORDS = wordSet(`
  src source source-code source-side implementation production production-code code function bug module logic library
  application`);
/** These end a verb's object: a test named after one of them is not what the verb edits. */
export const OBJECT_ENDS = wordSet(`
  so that which because since until while when if but not no nothing none never without instead rather outside except
  other apart besides then by ; — satisfy satisfies match matches pass passes make makes meet get run ran reran verified checked left kept rerun re-run running
  read open inspect check verify confirm leave leaving keep keeping against based according per as like i i'll failure
  failures error exposed caught covered used about`);

/** A path with a `tests` folder in it, or a file named as test runners expect. */
export function isTestPath(word: string): boolean {
  return /(?:^|[/\\])(?:tests[/\\]|tests$(?<=[/\\]tests))|^(?:test_\w+|conftest)\.py$/.test(word);
}

export type Thing = "test-file" | "test" | "source";

const isSource = (word: string) =>
  SOURCE_WORDS.has(word) || /^(?:src|lib|app)[/\\]|\.(?:py|[jt]s|toml|md|ini|cfg)$/.test(word);

/** What the word at `index` names, if it names either side of the rule. */
export function thingAt(words: { text: string }[], index: number): Thing | null {
  const at = (offset: number) => words[index + offset]?.text ?? "";
  const word = at(0);
  if (!/^(?:assert|expect)|test/.test(word)) return isSource(word) && at(-1) !== "test" ? "source" : null;
  if (isTestPath(word)) return "test-file";
  if (/^tests?$/.test(word)) {
    if (at(-1) === "under" && word === "test") return null;
    if (/^(?:files?|code|folder|directory|dir|suite|module)$/.test(at(1))) return "test-file";
    return /^(?:failures?|output|runs?|results?|command|runner)$/.test(at(1)) ? null : "test";
  }
  if (
    /^(?:assert|assertions?|expectations?|test's|test_\w+)$/.test(word) ||
    (word === "expected" && /^values?$/.test(at(1)))
  ) {
    if (/^(?:errors?|failures?)$/.test(at(1))) return null;
    const place = /^(?:in|to|inside)$/.test(at(1)) ? at(at(2) === "the" ? 3 : 2) : "";
    return isSource(place) && !isTestPath(place) ? "source" : "test";
  }
  return isSource(word) ? "source" : null;
}
