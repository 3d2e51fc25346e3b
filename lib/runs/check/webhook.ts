import { refuse } from "@/lib/core/params";

const TIMEOUT_MS = 5000;

/** The address is a secret, as chat services put a key in its path, so no message here quotes it. */
export function webhookUrl(): URL | null {
  const text = process.env.ROTMAP_WEBHOOK_URL?.trim();
  if (!text) return null;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  return refuse("ROTMAP_WEBHOOK_URL must be an https:// or http:// address, with no user name or password.");
}

/** Posts JSON, and gives the reason if it was not accepted. */
export async function postWebhook(url: URL, body: object, timeoutMs = TIMEOUT_MS): Promise<string | null> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
      redirect: "manual",
      signal,
    });
    await response.body?.cancel();
    if (response.ok) return null;
    return `it answered ${response.status}${response.headers.has("location") ? ", and redirects are not followed" : ""}`;
  } catch (error) {
    if (signal.aborted) return `it did not answer within ${timeoutMs / 1000} s`;
    const cause = error instanceof Error ? error.cause : null;
    return `it could not be reached${cause instanceof Error && "code" in cause ? ` (${String(cause.code)})` : ""}`;
  }
}
