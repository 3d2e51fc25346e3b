import { UserError } from "@/lib/core/errors";
import type { Parameter } from "@/lib/core/params";
import { IMPORT_ACTIONS } from "@/lib/import/uploads";
import { actOnImports } from "@/lib/import/uploads.service";
import { moved } from "./replies";
import { json, studyRoute } from "./route";

export function countingNumber(text: string, what: string): number {
  if (/^[1-9]\d{0,6}$/.test(text)) return Number(text);
  throw new UserError("invalid", `${what} must be a whole number from 1 to 9,999,999, not "${text}".`);
}

export const PAGE_PARAMETERS: Parameter[] = [{ name: "page", schema: { type: "integer", minimum: 1 } }];

export const pageOf = (query: URLSearchParams) => countingNumber(query.get("page") ?? "1", "The page");

export function actionOf(text: string) {
  const action = IMPORT_ACTIONS.find((name) => name === text);
  if (!action) throw new UserError("not_found", `"${text}" is neither withdraw nor restore.`);
  return action;
}

export function importActionRoute(kind: "upload" | "import") {
  const summary = `Withdraw or restore an ${kind}`;
  return studyRoute({ summary, needs: "manage", reply: moved }, async ({ database, study, params, author }) => {
    const action = actionOf(params.action);
    const id = countingNumber(params.id, `The ${kind}'s id`);
    return json(
      await actOnImports(database, study, kind === "upload" ? { upload: id } : { import: id }, action, author),
    );
  });
}
