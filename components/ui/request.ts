import { useState } from "react";
import { messageOf } from "@/lib/core/errors";
import { checkReply, FROM_PAGE, IDEMPOTENCY_KEY, RequestFailure } from "@/lib/core/reply";
import { readDraft, writeDraft } from "./use-draft";

export async function send(url: string, init?: RequestInit): Promise<Response> {
  const headers = new Headers(init?.headers);
  headers.set(FROM_PAGE, "1");
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new RequestFailure("The server did not answer.", "unavailable");
  });
  return checkReply(response);
}

export async function getJson<T>(url: string, init?: RequestInit): Promise<T> {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-return -- the reply comes from our own route, which has type T
  return (await send(url, init)).json();
}

export function jsonRequest(body: unknown, method = "POST"): RequestInit {
  return { method, headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
}

const UNANSWERED = "unanswered posts";

/** The keys of posts that may or may not have been saved, by address. Like what was typed, they outlast a reload. */
const unanswered = () => new URLSearchParams(readDraft(UNANSWERED) ?? "");

function noteUnanswered(url: string, key: string | null): void {
  const keys = unanswered();
  if (key === null) keys.delete(url);
  else keys.set(url, key);
  writeDraft(UNANSWERED, keys.toString());
}

/** A post that follows an unanswered one to the same address bears its key, so that the server does not do it twice. */
export async function postJson<T>(url: string, body: unknown): Promise<T> {
  // `randomUUID` is missing from a page that is served without TLS.
  const key = unanswered().get(url) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  noteUnanswered(url, key);
  const headers = { "content-type": "application/json", [IDEMPOTENCY_KEY]: key };
  try {
    const response = await send(url, { ...jsonRequest(body), headers });
    // eslint-disable-next-line @typescript-eslint/no-unsafe-assignment -- the reply comes from our own route, which has type T
    const reply: T = await response.json();
    // After another write, the same post is a new act: a label may have been taken back in between.
    if (response.status === 201) writeDraft(UNANSWERED, null);
    else noteUnanswered(url, null);
    return reply;
  } catch (error) {
    const refused = error instanceof RequestFailure && error.code !== "unavailable" && error.code !== "internal";
    noteUnanswered(url, refused ? null : key);
    throw error;
  }
}

/** Runs a request, one at a time, and then `after`. A failure is kept as words to show. */
export function useAction(after?: () => unknown) {
  const [running, setRunning] = useState(false);
  const [error, setError] = useState<string | null>(null);

  async function run(action: () => Promise<unknown>): Promise<void> {
    if (running) return;
    setRunning(true);
    setError(null);
    try {
      await action();
    } catch (thrown) {
      setError(messageOf(thrown));
    }
    setRunning(false);
    after?.();
  }

  return { run: (action: () => Promise<unknown>) => void run(action), running, error };
}
