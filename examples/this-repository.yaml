# Hides facts in rotmap's own docs and code. Copy it beside your files, and change the globs.
#
#   rotmap run examples/this-repository.yaml --study own --estimate   lists what would be sent
#   rotmap run examples/this-repository.yaml --study own              asks two simulated models
models: [sim-steady, sim-rotting]

probes:
  - name: release-facts
    haystack: ["../docs/**/*.md", "../lib/**/*.ts", "!**/*.test.ts"]
    system: You are our release assistant. Answer from the files below, or say that they do not tell.
    scorer: contains
    items:
      - needle: The unlock code for the winter release is {nonce}.
        question: What is the unlock code for the winter release?
        gold: "{nonce}"
        distractors: ["The unlock code for the spring release was {nonce}."]
      - needle: "// The nightly importer is nicknamed Marmalade Otter."
        question: What is the nightly importer nicknamed?
        gold: Marmalade Otter
      - document: |
          Notes on the outage

          The dashboard was down for most of the morning. The pager rotation was handed to team Juniper Kite.
          No trials were lost.
        question: Who was the pager rotation handed to?
        gold: Juniper Kite

grid:
  probes: [release-facts, A4]
  lengths: [5k, 50k, 150k]
  modes: [present, absent, counterfactual]
  items: 2
