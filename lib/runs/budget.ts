/** A hard stop on spending. A call holds the most that it could cost until it is known what it did cost. */
export class Budget {
  private readonly held = new Set<{ amount: number }>();
  private readonly waiting: (() => void)[] = [];

  constructor(
    readonly limit: number,
    public spent: number,
  ) {}

  /** Waits for room, and gives the function that settles the call; null when there will never be room. */
  async reserve(amount: number): Promise<((cost: number) => void) | null> {
    while ([...this.held].reduce((sum, hold) => sum + hold.amount, this.spent + amount) > this.limit) {
      if (this.held.size === 0) return null;
      await new Promise<void>((resolve) => this.waiting.push(resolve));
    }
    const hold = { amount };
    this.held.add(hold);
    return (cost) => {
      this.held.delete(hold);
      this.spent += cost;
      for (const wake of this.waiting.splice(0)) wake();
    };
  }
}
