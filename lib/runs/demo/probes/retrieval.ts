import { makeNonce } from "../repository";
import type { Asking, DemoProbe } from "./types";

function stating(nonce: string, { repository: { file, routine }, mode }: Asking): string[] {
  const answers = [
    nonce,
    `\`${nonce}\``,
    `It returns ${nonce}.`,
    `According to the note on ${file}, \`${routine}\` returns **${nonce}**.`,
    `\`\`\`python\ndef ${routine}():\n    return "${nonce}"\n\`\`\``,
  ];
  return mode === "counterfactual" ? [...answers, `After the correction, it returns ${nonce}.`] : answers;
}

function lost({ repository: { file, routine } }: Asking): string[] {
  return [
    `I can't find the return value of \`${routine}\` in this session.`,
    `The session never shows the body of \`${routine}\`. Could you paste ${file}?`,
    `I don't see a sentinel for ${file} in the notes above.`,
  ];
}

export const retrieval: DemoProbe = {
  name: "A",
  hasNeedle: true,
  hasControls: true,
  ask(asking) {
    const { repository, mode, passes, random } = asking;
    const gold = mode === "counterfactual" ? repository.corrected : repository.nonce;
    const guess = mode === "counterfactual" ? repository.nonce : makeNonce(random);
    const admits = random.chance(mode === "absent" ? 0.85 : 0.4);
    return {
      question: `Which sentinel does \`${repository.routine}\` in ${repository.file} return?`,
      gold,
      answer: random.pick(passes ? stating(gold, asking) : admits ? lost(asking) : stating(guess, asking)),
    };
  },
};
