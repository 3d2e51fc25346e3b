import { z } from "zod";
import { UserError } from "@/lib/core/errors";
import { importOptionsSchema } from "./report";

/** The import options that say how files are read. Skipping bad rows is decided anew each time. */
export const mappingSchema = importOptionsSchema.pick({
  format: true,
  map: true,
  set: true,
  factors: true,
  passMark: true,
  emptyAsError: true,
});
export type Mapping = z.infer<typeof mappingSchema>;

export interface SavedMapping {
  name: string;
  mapping: Mapping;
  savedAt: string;
}

export const isMappingName = (name: string) => /^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}(?<! )$/u.test(name);

export function checkMappingName(name: string): void {
  if (isMappingName(name)) return;
  throw new UserError(
    "invalid",
    `"${name}" cannot name a mapping. Use up to 64 letters, digits, spaces, dots, hyphens and underscores, starting with a letter or digit.`,
  );
}
