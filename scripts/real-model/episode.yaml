# One long run fills the window before the last turn, and resetting does not.
episodes:
  count: 1
  turns: 4
  turnTokens: 500
  strategies: [continuous, "reset:2"]
concurrency: 1
