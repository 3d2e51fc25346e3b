import type { Condition } from "@/lib/core/condition";
import { groupBy } from "@/lib/core/group";
import { quoted } from "../problem";

const NAMED_FACTORS = ["model", "probe", "length", "composition", "variant"] as const;
const KEPT_VALUES = 1000;
const LISTED_GROUPS = 5;

/** Without case, spaces and punctuation. Between digits they tell 4.1 from 41, and a sign tells C from C#. */
const bare = (value: string) =>
  value
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}+#<>]+/gu, (gap, at: number, text: string) =>
      /\d/.test(text.charAt(at - 1)) && /\d/.test(text.charAt(at + gap.length)) ? "." : "",
    );

/** Finds a factor's values that differ only in case or punctuation, which split what was meant as one cell. */
export class NearSpellings {
  private readonly values = new Map(NAMED_FACTORS.map((factor) => [factor, new Set<string>()]));

  add(condition: Condition): void {
    for (const [factor, values] of this.values) if (values.size < KEPT_VALUES) values.add(condition[factor]);
  }

  notes(): string[] {
    return [...this.values].flatMap(([factor, values]) => {
      const groups = [...groupBy([...values], bare).values()].filter((group) => group.length > 1);
      const listed = groups
        .slice(0, LISTED_GROUPS)
        .map((group) => group.map(quoted).join(", "))
        .join("; ");
      return listed
        ? `Some values of ${factor} differ only in case or punctuation, and are counted apart: ${listed}. If they mean the same, spell them alike in the file.`
        : [];
    });
  }
}
