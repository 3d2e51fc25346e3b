import type { z } from "zod";
import type { Parameter } from "@/lib/core/params";
import type { Need } from "@/lib/core/roles";

/** What a route declares. It is enforced on each request, and the OpenAPI description is made from it. */
export interface Spec<Body = unknown> {
  summary: string;
  needs: Need;
  /** A study's write that is done once for each `Idempotency-Key`. It needs a `body`, and may use only the call's `db`. */
  once?: boolean;
  query?: Parameter[];
  /** The JSON body. Its `author`, if it has one, is replaced by the signed-in person. */
  body?: z.ZodType<Body>;
  /** The media types of a body that the handler reads itself. */
  takes?: string[];
  /** The fields of the JSON reply that scripts can rely on. It may have more. */
  reply?: z.ZodType;
  /** The media types of a reply that is not, or not always, JSON. */
  gives?: string[];
  /** Of a success, where that is not 200 alone. */
  statuses?: number[];
}
