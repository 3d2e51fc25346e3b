async function* whole(text: string): AsyncGenerator<string> {
  yield await Promise.resolve(text);
}

/** Sends text or bytes as a file, no faster than the client reads. A failure cuts the connection, so no client takes a part for the whole. */
export function downloadResponse(
  content: string | AsyncIterable<string | Uint8Array>,
  name: string,
  type: string,
): Response {
  const chunks: AsyncIterator<string | Uint8Array, unknown> = (typeof content === "string" ? whole(content) : content)[
    Symbol.asyncIterator
  ]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(typeof next.value === "string" ? Buffer.from(next.value) : next.value);
    },
    async cancel() {
      await chunks.return?.();
    },
  });
  return new Response(body, {
    headers: {
      "content-type": type === "application/gzip" ? type : `${type}; charset=utf-8`,
      "content-disposition": `attachment; filename="${name}"`,
      "cache-control": "no-store, no-transform",
    },
  });
}
