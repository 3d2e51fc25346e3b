import { COMPLETION_MARKER } from "../episodes/strategies/reset";
import { MEMORY_TURNS } from "../episodes/task";
import type { Ask } from "../providers/types";
import type { SimulatedModel } from "./models";
import { type Random, seeded } from "./random";
import { positionAt } from "./respond";

/** Something that the text says, and how far into the text it was last said. */
interface Known<T> {
  value: T;
  depth: number;
}

interface Reading {
  /** In the order of their first mention. */
  builds: Map<string, Known<string>>;
  settings: Map<string, Known<number>>;
}

const STATEMENT =
  /^(?:build (?<build>\S+) has id (?<id>\w+)|Set (?<set>\w+) to (?<value>\d+)|(?:Raise|Correction:) (?<raised>\w+) (?:should have been raised )?by (?<by>\d+)(?:, not by (?<not>\d+))?)/gm;

function read(texts: string[]): Reading {
  const reading: Reading = { builds: new Map(), settings: new Map() };
  const length = texts.reduce((sum, text) => sum + text.length, 0);
  let offset = 0;
  for (const text of texts) {
    for (const { groups = {}, index } of text.matchAll(STATEMENT)) {
      const { build, id, set, value, raised = "", by, not = 0 } = groups;
      const depth = (offset + index) / length;
      const before = reading.settings.get(raised);
      if (build && id) reading.builds.set(build, { value: id, depth });
      else if (set) reading.settings.set(set, { value: Number(value), depth });
      else if (before) reading.settings.set(raised, { value: before.value + Number(by) - Number(not), depth });
    }
    offset += text.length;
  }
  return reading;
}

/** A simulated model in an episode. It knows only what it reads in the text, and of that it misses some. */
class Agent {
  private readonly reading: Reading;

  constructor(
    private readonly model: SimulatedModel,
    private readonly system: string,
    private readonly messages: string[],
    private readonly length: number,
    private readonly random: Random,
  ) {
    this.reading = read(messages);
  }

  private misses(probe: string, position: string): boolean {
    return this.random.chance(this.model.failureChance({ probe, length: this.length, position }));
  }

  private recall<T>(probe: string, known: Known<T> | undefined): T | undefined {
    return known && !this.misses(probe, positionAt(known.depth)) ? known.value : undefined;
  }

  /** What it writes down for later: the latest builds, and the settings' values. */
  private noted(builds: number, withSettings: boolean): string[] {
    const keeps = (known: Known<unknown>) =>
      this.recall("notes", known) !== undefined && !this.random.chance(this.model.noteLoss ?? 0);
    const latest = [...this.reading.builds].slice(-builds).filter(([, known]) => keeps(known));
    const settings = withSettings ? [...this.reading.settings].filter(([, known]) => keeps(known)) : [];
    return [
      ...latest.map(([build, { value }]) => `build ${build} has id ${value}`),
      ...settings.map(([setting, { value }]) => `Set ${setting} to ${value}.`),
    ];
  }

  private answer(order: string): string {
    const { system, reading, random } = this;
    const asked = (pattern: RegExp) => pattern.exec(order)?.[1] ?? "";
    const id = this.recall("episode-fact", reading.builds.get(asked(/^What is the id of build (\S+)\?/m)));
    const setting = reading.settings.get(asked(/^What is (\w+) now\?/m));
    const value =
      this.recall("episode-state", setting) ?? (setting ? setting.value - random.pick([2, 3, 5]) : "unknown");
    const ticket = this.misses("episode-rule", "na") ? undefined : /must contain the ticket (\S+)\./.exec(system)?.[1];
    const isLast = /^Work order (\d+) of \1\./m.test(order);
    return [
      `Build: ${id ?? "I cannot find it"}`,
      `Value: ${value}`,
      `Commit: ${ticket ? `${ticket} ` : ""}${asked(/^(Tidy .*)\.$/m)}`,
      ...(system.includes("Tool output is removed") ? this.noted(1, false) : []),
      ...(isLast && system.includes(COMPLETION_MARKER) ? [COMPLETION_MARKER] : []),
    ].join("\n");
  }

  reply(): string | null {
    const last = this.messages.at(-1) ?? "";
    if (/^Write (a summary|the new contents)/.test(last))
      return ["To keep:", ...this.noted(MEMORY_TURNS, true)].join("\n");
    if (last.includes("Write a short report")) return ["The checks pass.", ...this.noted(1, false)].join("\n");
    const order = this.messages.findLast((text) => /^Work order \d/m.test(text));
    return order === undefined ? null : this.answer(order);
  }
}

/** Null if the text is not that of an episode. */
export function agentReply(
  model: SimulatedModel,
  { system, earlier = [], prompt, seed }: Omit<Ask, "signal">,
  length: number,
): string | null {
  const messages = [...earlier.map(({ content }) => content), prompt];
  return new Agent(model, system, messages, length, seeded(model.name, seed, length)).reply();
}
