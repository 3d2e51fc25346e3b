import { z } from "zod";
import type { Spec } from "@/app/api/_http/spec";
import { ERROR_STATUS } from "@/lib/core/errors";
import { groupBy } from "@/lib/core/group";
import type { Parameter } from "@/lib/core/params";
import { rolesWith } from "@/lib/core/roles";
import { IMPORT_ACTIONS } from "@/lib/import/uploads";
import manifest from "@/package.json";
import { findRoutes } from "./routes";

const BASE = "/api/v1";

const ABOUT = `Without sign-in no token is needed, and a body's \`author\` is the name that goes on the record. With \
sign-in, the author is the token's owner, and \`author\` can be left out. A reply may have more fields than are listed.`;

const failure = z.object({
  error: z.object({ code: z.enum([...Object.keys(ERROR_STATUS), "internal"]), message: z.string() }),
});

/** As "input", which leaves an object open to further fields unless its schema is strict. */
function jsonSchema(schema: z.ZodType): object {
  const { $schema: _, ...described } = z.toJSONSchema(schema, {
    io: "input",
    override({ jsonSchema: part }) {
      if (part.maximum === Number.MAX_SAFE_INTEGER) delete part.maximum;
      if (part.minimum === Number.MIN_SAFE_INTEGER) delete part.minimum;
    },
  });
  return described;
}

function content(schema: z.ZodType | undefined, types: string[] = []) {
  const others = Object.fromEntries(types.map((type) => [type, {}]));
  if (schema) return { "application/json": { schema: jsonSchema(schema) }, ...others };
  return types.length > 0 ? others : { "application/json": { schema: { type: "object" } } };
}

function pathParameters(path: string) {
  return [...path.matchAll(/\[(\w+)\]/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: name === "action" ? { enum: IMPORT_ACTIONS } : { type: "string" },
  }));
}

export async function describeApi() {
  const routes = (await findRoutes()).filter(({ path }) => path.startsWith(`${BASE}/`));
  // The view's parameters are the same on many routes, so each is written once.
  const shared = new Map<string, object>();
  function queryParameter(parameter: Parameter) {
    const described = { ...parameter, in: "query" };
    if (!shared.has(parameter.name)) shared.set(parameter.name, described);
    const isShared = JSON.stringify(shared.get(parameter.name)) === JSON.stringify(described);
    return isShared ? { $ref: `#/components/parameters/${parameter.name}` } : described;
  }
  function operation(method: string, path: string, { summary, needs, query = [], statuses = [200], ...spec }: Spec) {
    const success = { description: "Done", content: content(spec.reply, spec.gives) };
    return {
      operationId: `${method} ${path.slice(BASE.length)}`
        .toLowerCase()
        .replace(/\W+(\w?)/g, (_, first: string) => first.toUpperCase()),
      summary,
      ...(needs === "nothing" ? { security: [] } : { description: `Roles: ${rolesWith(needs).join(", ")}.` }),
      parameters: [...pathParameters(path), ...query.map(queryParameter)],
      ...((spec.body ?? spec.takes) && { requestBody: { required: true, content: content(spec.body, spec.takes) } }),
      responses: {
        ...Object.fromEntries(statuses.map((status) => [status, success])),
        default: { $ref: "#/components/responses/failure" },
      },
    };
  }
  const paths = [...groupBy(routes, ({ path }) => path)].map(([path, own]): [string, object] => [
    path.slice(BASE.length).replace(/\[(\w+)\]/g, "{$1}"),
    Object.fromEntries(own.map(({ method, handler }) => [method.toLowerCase(), operation(method, path, handler.spec)])),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "rotmap", version: manifest.version, description: ABOUT },
    servers: [{ url: BASE }],
    security: [{ token: [] }, {}],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      parameters: Object.fromEntries(shared),
      responses: { failure: { description: "Refused, or failed", content: content(failure) } },
    },
  };
}
