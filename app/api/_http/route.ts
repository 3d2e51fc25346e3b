import type { Database, Db } from "@/db/connection";
import { getDatabase } from "@/db/current";
import { getAccess } from "@/lib/access/current";
import { identify } from "@/lib/access/identify.service";
import { authorise, type Visitor } from "@/lib/access/visitor";
import { log } from "@/lib/core/log";
import type { Study } from "@/lib/core/study";
import { requireStudy } from "@/lib/studies/studies.service";
import { readBody } from "./body";
import { describeFailure } from "./failure";
import type { Spec } from "./spec";

type Params = Record<"study" | "id" | "name" | "action" | "email", string>;

export interface Call<Body> {
  request: Request;
  query: URLSearchParams;
  /** Those that the route's path has. */
  params: Params;
  body: () => Promise<Body>;
  visitor: Visitor;
  /** The signed-in person's name. */
  author: string | null;
  database: Database;
  db: Db;
}

export function json(body: unknown, status = 200, cookies: string[] = []): Response {
  const headers = new Headers({ "cache-control": "no-store" });
  for (const cookie of cookies) headers.append("set-cookie", cookie);
  return Response.json(body, { status, headers });
}

/** Every handler goes through here, which checks access and gives each failure the shape `{error: {code, message}}`. */
export function route<Body = never>(spec: Spec<Body>, handle: (call: Call<Body>) => Promise<Response> | Response) {
  async function handler(request: Request, context: { params: Promise<object> }): Promise<Response> {
    try {
      const database = getDatabase();
      const { db } = database;
      const visitor = await identify(db, getAccess(), request.headers);
      authorise(visitor, spec.needs);
      const { pathname, searchParams: query } = new URL(request.url);
      const author = visitor.person?.name ?? null;
      const params = { study: "", id: "", name: "", action: "", email: "", ...(await context.params) };
      const body = () => readBody(request, spec.body, author);
      const response = await handle({ request, query, params, body, visitor, author, database, db });
      if (spec.needs === "accounts" || (spec.needs !== "nothing" && request.method !== "GET")) {
        const { via, person, token } = visitor;
        log("info", spec.summary, { path: pathname, status: response.status, via, person: person?.id, token });
      }
      return response;
    } catch (thrown) {
      const { status, ...body } = describeFailure(thrown);
      return json(body, status);
    }
  }
  return Object.assign(handler, { spec });
}

/** A handler under a study that must exist. */
export function studyRoute<Body = never>(
  spec: Spec<Body>,
  handle: (call: Call<Body> & { study: Study }) => Promise<Response> | Response,
) {
  return route(spec, async (call) => handle({ ...call, study: await requireStudy(call.db, call.params.study) }));
}
