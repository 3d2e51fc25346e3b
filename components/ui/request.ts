import { useState } from "react";
import { messageOf } from "@/lib/core/errors";
import { checkReply, RequestFailure } from "@/lib/core/reply";

export async function send(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => {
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

export function postJson<T>(url: string, body: unknown): Promise<T> {
  return getJson<T>(url, jsonRequest(body));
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
