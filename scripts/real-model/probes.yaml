# The model counts about 1.2 tokens for one of ours, so the first length fits its server's window and the last does not.
probes:
  - name: release-facts
    haystack: ["../../docs/start.md", "../../docs/browse.md", "../../docs/import.md"]
    system: Answer the question at the end in one short sentence.
    scorer: contains
    items:
      - needle: The unlock code for the winter release is {nonce}.
        question: What is the unlock code for the winter release?
        gold: "{nonce}"
      - needle: The nightly importer is nicknamed Marmalade Otter.
        question: What is the nightly importer nicknamed?
        gold: Marmalade Otter
grid:
  probes: [A, release-facts]
  lengths: [2000, 4000]
  positions: [end]
  items: 2
concurrency: 1
anchorEvery: 0
