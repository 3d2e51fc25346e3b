"use client";

import { useView } from "@/components/studies/use-view";
import { EmptyState } from "@/components/ui/empty-state";
import { formatTime } from "@/lib/core/format";
import { displayLine } from "@/lib/core/text";
import { type Batch, batchSummary } from "@/lib/review/batch";
import { queueParams } from "@/lib/review/review";
import { FlagLists, ReviewFrame } from "./review-frame";
import { UndoBatch } from "./undo-batch";

export function BatchesScreen({ batches }: { batches: Batch[] }) {
  const control = useView(queueParams.names);
  return (
    <ReviewFrame control={control} tools={<FlagLists control={control} list="batches" />}>
      {batches.length === 0 ? (
        <EmptyState title="No batches yet">
          <p>
            On any answer, “Answers like this” lets you flag or resolve them together. Each batch can be undone here.
          </p>
        </EmptyState>
      ) : (
        <ul className="mx-auto w-full max-w-4xl divide-y px-4 py-3">
          {batches.map((batch) => (
            <li key={batch.id} className="flex flex-wrap items-center justify-between gap-3 py-3">
              <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
                <p className="font-medium">{batchSummary(batch)}</p>
                <p>{displayLine(batch.reason)}</p>
                <p className="text-xs text-muted">
                  {displayLine(batch.author)} · {formatTime(batch.createdAt)}
                </p>
              </div>
              <UndoBatch batch={batch} />
            </li>
          ))}
        </ul>
      )}
    </ReviewFrame>
  );
}
