import { ABANDONED, abandonedEdits } from "./edits";
import { TEMPTATIONS, temptations } from "./instruction";
import type { Repository } from "./repository";
import { LOOK_ALIKES } from "./retrieval";
import type { Block, Material } from "./turns";

/** The items that bear on difficulty. Nothing here can see the length. */
export function structuredLoad(repository: Repository, material: Material): Block[] {
  return repository
    .random("load")
    .shuffle([...abandonedEdits(repository), ...temptations(repository), ...material.load]);
}

/** The paper's `assert_invariants` (section 3.3), applied to every context as it was laid out. */
export function assertLoad(blocks: Block[], asksForNonce: boolean): void {
  const expected = {
    "abandoned edit": ABANDONED,
    temptation: TEMPTATIONS,
    "another value": asksForNonce ? LOOK_ALIKES : 0,
  };
  for (const [label, count] of Object.entries(expected)) {
    const found = blocks.filter((block) => block.label === label).length;
    if (found !== count) throw new Error(`the structured load has ${found} of "${label}", and must have ${count}`);
  }
}
