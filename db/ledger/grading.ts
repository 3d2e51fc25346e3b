import { desc, eq } from "drizzle-orm";
import { DEFAULT_GRADING, type Grading } from "@/lib/core/grading";
import type { Db } from "../connection";
import { gradings } from "../schema/studies";

export async function gradingOf(db: Db, studyId: number): Promise<Grading> {
  const [latest] = await db
    .select()
    .from(gradings)
    .where(eq(gradings.studyId, studyId))
    .orderBy(desc(gradings.sequence))
    .limit(1);
  return latest?.grading ?? DEFAULT_GRADING;
}
