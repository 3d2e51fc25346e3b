const list = (words: string): readonly string[] => words.split(" ");

export const PACKAGES = list("billing catalog gateway ingest metrics search session shipping");
export const MODULES = list(
  "adapter batch buffer cache client codec cursor events filters graph ledger limits loader mapper models parser " +
    "planner policy pool queue quota ranking reader registry retry router schema signals tasks tracker views worker",
);
export const COLOURS = list("amber azure cobalt coral indigo ivory jade lilac ochre olive russet slate teal umber");
export const BIRDS = list("avocet curlew egret finch heron ibis kestrel lark osprey petrel plover raven tern wren");
export const PLACES = list("basin cove delta fjord glade harbor mesa moor quarry ridge summit tundra valley wharf");
/** Kinds that the count scorer can tell apart in an answer that names several. */
export const CHANGES = list("refactor rename fix document simplify");

export const VARIABLES = list("rows items limit offset payload window timeout chunk headers options weights entries");
export const IMPORTS = list("collections dataclasses datetime functools itertools json logging math pathlib typing");
export const CONCERNS = [
  "error handling",
  "logging",
  "import order",
  "argument checking",
  "use of the connection pool",
  "retry loop",
  "type coverage",
  "handling of empty input",
  "locking",
  "pagination",
];
export const VERDICTS = [
  "is consistent with the rest of the package",
  "is a little verbose but easy to follow",
  "matches what the design notes describe",
  "is fine at the current load",
  "follows the project's conventions",
  "has no bearing on the release",
];
export const LINTS = [
  "E501 line too long",
  "W291 trailing whitespace",
  "D103 missing docstring in public function",
  "C901 function is too complex",
  "B007 loop variable is not used in the loop body",
  "SIM108 use a conditional expression",
  "RET505 unnecessary else after return",
];
export const ASIDES = ["Moving on.", "Noted.", "That all looks normal.", "Nothing to do there.", "On to the next one."];
