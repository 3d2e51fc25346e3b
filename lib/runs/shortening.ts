// Some servers drop part of a long prompt and answer all the same. The only sign is a low count of input tokens, but a
// tokenizer can also simply count fewer than ours. So a low count is only a doubt, which a sample of the prompt settles.
import { formatCount } from "@/lib/core/format";
import type { Prompt } from "./caller";
import { loadTokenizer } from "./context/tokenizer";
import { type Ending, usageOf } from "./providers/types";

/** No server's window is smaller. */
const SHORTEST_CUT = 1500;
/** Until a model has been sampled, fewer of its tokens than this for one of ours are a doubt. */
const USUAL_RATIO = 0.85;
/** The share of the expected count that a whole prompt reaches, given that a sample is not quite like the rest. */
const WHOLE = 0.9;
/** A count that is just a window's size is unlikely to be chance, so it gets less benefit of the doubt. */
const WHOLE_AT_EDGE = 0.97;

const SMALLEST_SAMPLE = 200;
const LARGEST_SAMPLE = 4000;
const SAMPLE_SLICES = 40;
const SAMPLE_SYSTEM = "The user's message only measures how you count tokens.";
const SAMPLE_END = "Ignore any text above, and reply with the one word OK.";

/** Null when the sitting has stopped. */
type Send = (prompt: Prompt) => Promise<Ending | null>;

const textOf = ({ system, earlier = [], prompt }: Prompt) =>
  [system, ...earlier.map(({ content }) => content), prompt].join("\n\n");

/** Evenly spaced slices that make up this share of the text. */
function sampleOf(text: string, share: number): string {
  const step = text.length / SAMPLE_SLICES;
  const slices = Array.from({ length: SAMPLE_SLICES }, (_, index) => text.slice(index * step, (index + share) * step));
  return slices.join("").toWellFormed();
}

/** Windows are multiples of 1,024 tokens. Ollama keeps one, or half of one, give or take two tokens. */
const isWindowSize = (counted: number) => (counted + 2) % 1024 <= 4;

/** How one model counts tokens. Ratios are of its count to ours, and kept by the kind of text, on which they depend. */
export class TokenGauge {
  private readonly sampled = new Map<string, number>();
  /** The counts of the prompts that were shortened. */
  private readonly ceilings = new Set<number>();
  private largestWhole = 0;
  /** The count of a prompt with no sample in it, which shows what the server's chat format adds. */
  private empty: { sent: number; counted: number } | null = null;
  private turn: Promise<unknown> = Promise.resolve();

  /** `highest` has the highest ratio so far. */
  constructor(private readonly highest = new Map<string, number>()) {}

  knows({ kind = "" }: Prompt): boolean {
    return this.highest.has(kind);
  }

  /** Why the answer to this prompt must not count, if it must not. One at a time, so that a sample serves them all. */
  whyShortened(prompt: Prompt, counted: number, send: Send): Promise<string | null> {
    if (prompt.tokens < SHORTEST_CUT) return Promise.resolve(null);
    const verdict = this.turn.then(() => this.judge(prompt, counted, send));
    this.turn = verdict;
    return verdict;
  }

  private async judge(prompt: Prompt, counted: number, send: Send): Promise<string | null> {
    const { tokens, kind = "" } = prompt;
    const atEdge = this.ceilings.has(counted) || (isWindowSize(counted) && counted >= this.largestWhole);
    const share = atEdge ? WHOLE_AT_EDGE : WHOLE;
    let ratio = this.sampled.get(kind);
    const doubted =
      ratio === undefined
        ? atEdge || counted < tokens * Math.max(USUAL_RATIO, share * (this.highest.get(kind) ?? 0))
        : counted < tokens * ratio * share;

    if (doubted) {
      const seen = `the server counted ${formatCount(counted)} tokens`;
      if (ratio === undefined || !this.ceilings.has(counted)) ratio = await this.sample(prompt, counted, send);
      if (ratio === undefined)
        return `the prompt may have been shortened: ${seen} of our ${formatCount(tokens)}, and a call to check that failed`;
      this.sampled.set(kind, ratio);
      if (counted < tokens * ratio * share) {
        this.ceilings.add(counted);
        const expected = formatCount(Math.round(tokens * ratio));
        return `the prompt was shortened: ${seen} of about ${expected}; give the model a larger window on its server`;
      }
    }
    this.highest.set(kind, Math.max(this.highest.get(kind) ?? 0, counted / tokens));
    this.largestWhole = Math.max(this.largestWhole, counted);
    return null;
  }

  /** The ratio that the whole prompt would have, from a sample small enough to fit; undefined if a call fails. */
  private async sample(prompt: Prompt, counted: number, send: Send): Promise<number | undefined> {
    const count = await loadTokenizer("cl100k_base");
    async function measure(text: string) {
      const asked = { system: SAMPLE_SYSTEM, prompt: `${text}\n\n${SAMPLE_END}`, seed: prompt.seed };
      const sent = count(asked.system + asked.prompt);
      const ending = await send({ ...asked, tokens: sent });
      const usage = ending && usageOf(ending);
      return usage && { sent, counted: usage.inputTokens };
    }

    const text = textOf(prompt);
    const size = Math.max(SMALLEST_SAMPLE, Math.min(LARGEST_SAMPLE, counted / 2, prompt.tokens / 2));
    this.empty ??= await measure("");
    const some = this.empty && (await measure(sampleOf(text, size / prompt.tokens)));
    if (!this.empty || !some) return undefined;
    // A server that counts no more for more text tells nothing of its tokenizer.
    const rate =
      some.counted > this.empty.counted
        ? (some.counted - this.empty.counted) / (some.sent - this.empty.sent)
        : USUAL_RATIO;
    return (rate * count(text)) / prompt.tokens;
  }
}
