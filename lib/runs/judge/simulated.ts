import { z } from "zod";
import { modelsSchema } from "../model";
import type { Provider } from "../providers/types";

export const SIMULATED_JUDGE = "sim-judge";

export const simulatedJudges = () => modelsSchema.parse([SIMULATED_JUDGE]);

const caseSchema = z.object({ expected: z.unknown(), answer: z.string() });

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** It reads what a real judge is sent, but not the rubric: it passes an answer that holds all of the expected one. */
export const simulatedJudge: Provider = ({ system, prompt }) => {
  const { expected, answer } = caseSchema.parse(JSON.parse(prompt));
  const wanted = textsIn(expected);
  const holds = wanted.length > 0 && wanted.every((text) => answer.toLowerCase().includes(text.toLowerCase()));
  const mark = system.match(/GRADE-\w+/g)?.at(-1) ?? "";
  const said = `The answer ${holds ? "holds" : "lacks"} the expected text (simulated).\n${mark}: ${holds ? "PASS" : "FAIL"}`;
  return Promise.resolve({ reply: { answer: said, cut: false, usage: null, modelVersion: SIMULATED_JUDGE } });
};
