/** Marks a request as a page's, whose refusal is read by a person and not by a script's author. */
export const FROM_PAGE = "rotmap-page";
export const IDEMPOTENCY_KEY = "idempotency-key";

/** A refusal from the server, or no answer at all, in words fit to show. */
export class RequestFailure extends Error {
  constructor(
    message: string,
    readonly code: string,
  ) {
    super(message);
  }
}

function field(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? Reflect.get(value, name) : undefined;
}

function failureIn(body: unknown, otherwise: string): RequestFailure {
  const message = field(field(body, "error"), "message");
  const code = field(field(body, "error"), "code");
  return new RequestFailure(
    typeof message === "string" ? message : otherwise,
    typeof code === "string" ? code : "internal",
  );
}

export async function checkReply(response: Response): Promise<Response> {
  if (response.ok) return response;
  throw failureIn(await response.json().catch(() => null), `The server answered with status ${response.status}.`);
}

/** Reads a reply of `{progress}` lines to its `{result}`. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- the caller knows its route's types
export async function readProgress<Progress = unknown, Result = unknown>(
  response: Response,
  onProgress: (progress: Progress) => void,
): Promise<Result> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.filter(Boolean)) {
      // eslint-disable-next-line @typescript-eslint/no-unsafe-assignment -- the lines come from our own route
      const body: { progress: Progress; result?: Result } = JSON.parse(line);
      if (field(body, "error")) throw failureIn(body, "The work failed.");
      if (body.result !== undefined) return body.result;
      onProgress(body.progress);
    }
  }
  throw new RequestFailure("The server stopped answering before the work was done.", "unavailable");
}
