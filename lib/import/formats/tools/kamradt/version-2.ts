import type { Table } from "@/lib/import/formats/containers/table";
import { isObject } from "@/lib/import/formats/json/object";
import { column, derived, fixed, type Plan } from "../plan";
import { goodRecords, type Header, shown, textOf } from "../records";

export function isVersion2(header: Header): boolean {
  return (
    header.has("model_id", "context_length", "target_depth_percent") &&
    (header.has("schema_version") || header.has("recipe"))
  );
}

export async function version2Plan(header: Header, table: Table): Promise<Pick<Plan, "sources">> {
  let nested = false;
  for await (const record of goodRecords(table.records())) {
    nested = isObject(record.score);
    if (nested) break;
  }
  const run = header.source("run_name");
  return {
    sources: {
      model: header.source("model_id"),
      probe: header.source("task_type"),
      length: header.source("context_length"),
      position: header.source("target_depth_percent"),
      variant: run && { ...run, note: "Each run_name is a variant. To pool them, add --set variant=." },
      seed: header.source("seed"),
      question: header.source("prompt_question"),
      answer: header.source("response"),
      gold: header.source("expected_answer"),
      score: nested ? column("score.value") : header.source("score.value", "score"),
      score_max: fixed(1),
      error: derived("error, when status is not ok", (record) => {
        const status = textOf(header.value(record, "status")) ?? "ok";
        return status === "ok" ? undefined : shown(header.value(record, "error")) || status;
      }),
      measured: column("recipe.final_context_token_count"),
      collected_at: header.source("timestamp_utc"),
    },
  };
}
