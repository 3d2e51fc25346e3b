import { setDatabase } from "@/db/current";
import { setAccess } from "@/lib/access/current";
import { accessSettings } from "@/lib/access/settings";
import { findRoutes } from "@/scripts/openapi/routes";

export const routes = (await findRoutes()).filter(({ path }) => !path.includes("..."));

const patternOf = (path) => new RegExp(`^${path.replace(/\[(\w+)\]/g, "(?<$1>[^/]*)")}$`);

/** Calls the app's handlers in this process, as the command line would through a server. */
export function routeCaller(database) {
  return async (method, address, body, headers = {}) => {
    setDatabase(database);
    setAccess({ settings: accessSettings({}, {}), commandSecret: "test", sessions: null });
    const [pathname] = address.split("?");
    const { path, handler } = routes.find((each) => each.method === method && patternOf(each.path).test(pathname));
    const parts = Object.entries(patternOf(path).exec(pathname).groups ?? {});
    const params = Object.fromEntries(parts.map(([name, text]) => [name, decodeURIComponent(text)]));
    const isJson = typeof body === "object" && !Buffer.isBuffer(body) && !(body instanceof FormData);
    const sent = isJson ? JSON.stringify(body) : body;
    const request = new Request(`http://localhost${address}`, {
      method,
      body: sent,
      headers: { "rotmap-secret": "test", ...headers },
    });
    const response = await handler(request, { params: Promise.resolve(params) });
    const bytes = Buffer.from(await response.arrayBuffer());
    const json = response.headers.get("content-type")?.startsWith("application/json") ? JSON.parse(bytes) : undefined;
    return { status: response.status, json, bytes, path, spec: handler.spec };
  };
}
