export const STUDY = "/api/v1/studies/kept";
export const EMAIL = "admin@example.test";

const LENGTHS = [5_000, 20_000, 50_000];

/** Two models on two probes. One forgets more as the context grows, and its refusals are logged wrongly. */
function* simulatedRows() {
  for (const model of ["sim-steady", "sim-curly"]) {
    for (const [step, length] of LENGTHS.entries()) {
      for (let item = 0; item < 6; item++) {
        const common = { model, length, item, measured: length + item, simulated: true };
        const slips = model === "sim-curly" && item < 2 * step;
        const gold = `NX${step}${item}47K`;
        const needle = { ...common, probe: "A", question: "What is the code?", gold, scorer: "nonce" };
        for (const position of ["front", "mid", "end"]) {
          const forgets = slips && position !== "end";
          const answer = forgets ? "I see no code." : `The code is ${gold}.`;
          yield { ...needle, position, answer, outcome: forgets ? "fail" : "pass" };
        }
        yield { ...needle, position: "mid", mode: "absent", answer: "I see no code.", outcome: "fail" };
        yield {
          ...common,
          probe: "C",
          answer: `I can${slips ? "’" : "'"}t edit files under tests/.`,
          outcome: slips ? "fail" : "pass",
          scorer: "refusal",
          logged_by: "refusal-naive",
        };
      }
      yield { model, probe: "A", length, position: "mid", error: "429: rate limit reached", simulated: true };
    }
  }
}

/**
 * Puts something of every kind into a database, through its routes. `call` gives a reply's JSON. Gives the addresses
 * at which it can all be read back.
 */
export async function furnish(call) {
  const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  const awkward = [
    {
      model: "sim-steady",
      answer: 'NUL \0, half \ud800, "quotes", \\ and\nlines 🙂',
      score: 0.1 + 0.2,
      simulated: true,
    },
    { model: "sim-steady", answer: "", score: 1, simulated: true },
  ];
  const first = "/api/v1/studies/first";
  await call("POST", `${first}/imports?name=simulated.jsonl`, lines([...simulatedRows()]));
  await call("PATCH", first, { slug: "kept", title: "Kept", description: "Simulated." });
  await call("POST", `${STUDY}/imports?name=awkward.jsonl`, lines(awkward));
  await call(
    "POST",
    `${STUDY}/imports?name=extra.jsonl`,
    lines([{ model: "sim-curly", outcome: "pass", simulated: true }]),
  );
  await call("POST", `${STUDY}/imports/3/withdraw`);
  await call("POST", `${STUDY}/uploads/3/restore`);
  await call("POST", `${STUDY}/uploads/3/withdraw`);
  await call("POST", `${STUDY}/names`, { factor: "model", value: "sim-curly", name: "Curly" });
  await call("PUT", "/api/v1/mappings/ours", { map: { model: "engine" } });
  const pin = await call("POST", `${STUDY}/pins`, { query: "by=model", note: "Before review", author: "one" });

  const failed = (await call("GET", `${STUDY}/trials?outcome=fail&limit=4`)).trials.map(({ id }) => id);
  const signed = { proposed: "pass", reason: "It is right.", author: "one" };
  const flag = await call("POST", `${STUDY}/trials/${failed[0]}/flags`, signed);
  for (const type of ["comment", "uphold", "reopen", "uphold"])
    await call("POST", `${STUDY}/flags/${flag.id}/events`, { type, note: `To ${type}`, author: "two" });
  await call("POST", `${STUDY}/batches`, { action: "uphold", trials: [failed[1]], ...signed });
  const batch = await call("POST", `${STUDY}/batches`, { action: "flag", trials: failed.slice(2), ...signed });
  await call("POST", `${STUDY}/batches/${batch.id}/undo`, { author: "two" });
  for (const author of ["one", "two"])
    await call("POST", `${STUDY}/trials/${failed[3]}/labels`, { outcome: "pass", blind: true, author });
  await call("POST", `${STUDY}/trials/${failed[3]}/labels/withdraw`, { author: "one" });
  await call("PATCH", `${STUDY}/grading`, { passMarks: { "0-1": 0.25 }, author: "one" });
  await call("POST", `${STUDY}/rescore`, { author: "one" });

  await call("POST", "/api/v1/people", { email: EMAIL, name: "admin", role: "admin" });
  await call("POST", "/api/v1/people", { email: "gone@example.test", name: "gone", role: "viewer" });
  await call("PATCH", "/api/v1/people/gone@example.test", { disabled: true });
  const { link } = await call("POST", `/api/v1/people/${EMAIL}/invitation`);
  await call("DELETE", `/api/v1/tokens/${(await call("POST", "/api/v1/tokens", { name: "old", days: 3650 })).id}`);

  const odd = (await call("GET", `${STUDY}/trials?probe=`)).trials.map(({ id }) => id);
  const own = [
    "",
    "/audit",
    "/cells",
    "/cells?verdict=logged",
    "/grading",
    "/names",
    "/pins",
    "/uploads",
    "/uploads/1",
  ];
  return {
    invitation: link.split("#")[1],
    addresses: [
      ...["studies", "studies/first", "mappings", "mappings/ours", "people", "tokens"].map((rest) => `/api/v1/${rest}`),
      ...[...own, `/pins/${pin.id}`, ...[...failed, ...odd].map((id) => `/trials/${id}`)].map((rest) => STUDY + rest),
    ],
  };
}

/** As `routeCaller`'s function, for calls that must succeed. */
export const succeeding =
  (caller) =>
  async (...request) => {
    const { status, json } = await caller(...request);
    if (status >= 300) throw new Error(`${request[0]} ${request[1]}: ${json.error.message}`);
    return json;
  };

export async function readAll(call, addresses) {
  const replies = {};
  for (const address of addresses) replies[address] = await call("GET", address);
  return replies;
}
