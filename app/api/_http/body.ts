import { z } from "zod";
import { MAX_JSON_MB } from "@/lib/access/limits";
import { isUserError, messageOf, UserError } from "@/lib/core/errors";
import { formatCount } from "@/lib/core/format";
import { parseJson } from "@/lib/core/validate";

/** A request's bytes, up to a limit. One that says it is larger is refused unread. */
export async function* bytesOf(request: Request, megabytes: number, advice = ""): AsyncGenerator<Uint8Array> {
  const check = (size: number) => {
    if (size > megabytes * 2 ** 20)
      throw new UserError(
        "too_large",
        `The request's body is over the limit of ${formatCount(megabytes)} MB.${advice}`,
        `That is over the limit of ${formatCount(megabytes)} MB.${advice}`,
      );
  };
  check(Number(request.headers.get("content-length")));
  let size = 0;
  try {
    // Cancelling would cut the connection before the refusal is sent.
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      check((size += chunk.length));
      yield chunk;
    }
  } catch (error) {
    throw isUserError(error)
      ? error
      : new UserError(
          "invalid",
          `The request's body broke off: ${messageOf(error)}.`,
          "The connection broke off. Try again.",
        );
  }
}

/** With an `author`, a body that takes one gets that one, whatever it says. */
export async function readBody<Body>(request: Request, schema: z.ZodType<Body> | undefined, author: string | null) {
  if (!schema) throw new Error("The route declares no body");
  const chunks: Uint8Array[] = [];
  for await (const chunk of bytesOf(request, MAX_JSON_MB)) chunks.push(chunk);
  const signs = author !== null && schema instanceof z.ZodObject && "author" in schema.shape;
  const sign = (given: unknown) => (signs && typeof given === "object" ? { ...given, author } : given);
  return parseJson(z.preprocess(sign, schema), Buffer.concat(chunks).toString(), "The request's body");
}
