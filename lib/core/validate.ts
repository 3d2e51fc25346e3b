import type { z } from "zod";
import { messageOf, UserError } from "./errors";
import { formatCount } from "./format";

/** What is wrong with a form's field, as a sentence. */
function fieldProblem(issue: z.core.$ZodIssue): string {
  const field = issue.path.findLast((part) => typeof part === "string") ?? "form";
  if (issue.code === "too_big" && issue.origin === "string")
    return `Check the ${field}: it can have ${formatCount(Number(issue.maximum))} characters at most.`;
  return `Check the ${field}: ${issue.message.replace(/\.$/, "")}.`;
}

/** Checks a value from outside. `what` names it in the error, as in "The request's body". */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.infer<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issues = result.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": "));
  const onPage = result.error.issues.slice(0, 5).map(fieldProblem).join(" ");
  throw new UserError("invalid", `${what} is not valid. ${issues.join("; ")}.`, onPage);
}

export function parseJson<Schema extends z.ZodType>(schema: Schema, text: string, what: string): z.infer<Schema> {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new UserError("invalid", `${what} is not JSON: ${messageOf(error)}.`);
  }
  return validate(schema, value, what);
}

/** Splits each `name=value` at its first "=". `option` names where they came from, as in "--set". */
export function splitAssignments(texts: readonly string[], option: string): [string, string][] {
  return texts.map((text) => {
    const at = text.indexOf("=");
    if (at < 1) throw new UserError("invalid", `${option} takes name=value, not "${text}".`);
    return [text.slice(0, at), text.slice(at + 1)];
  });
}

/** The same, where each name may have one value. */
export function parseAssignments(texts: readonly string[], option: string): Record<string, string> {
  const pairs = splitAssignments(texts, option);
  const twice = pairs.find(([name, value]) => pairs.some((other) => other[0] === name && other[1] !== value));
  if (twice) throw new UserError("invalid", `${option} gives ${twice[0]} two different values.`);
  return Object.fromEntries(pairs);
}
