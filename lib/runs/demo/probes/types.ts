import type { Gold } from "@/lib/core/trial";
import type { Random } from "../random";
import type { Repository } from "../repository";

export interface Asking {
  repository: Repository;
  mode: string;
  /** Whether the answer is to be right. */
  passes: boolean;
  random: Random;
}

export interface Exchange {
  question: string;
  gold?: Gold;
  answer: string;
}

export interface DemoProbe {
  name: string;
  /** Whether there is a needle, and so a position. */
  hasNeedle: boolean;
  hasControls: boolean;
  ask(asking: Asking): Exchange;
}
