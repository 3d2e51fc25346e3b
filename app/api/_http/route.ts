import type { Database, Db } from "@/db/connection";
import { getDatabase } from "@/db/current";
import { getAccess } from "@/lib/access/current";
import { identify } from "@/lib/access/identify.service";
import { authorise, type Visitor } from "@/lib/access/visitor";
import { isUserError } from "@/lib/core/errors";
import { log } from "@/lib/core/log";
import { FROM_PAGE, IDEMPOTENCY_KEY } from "@/lib/core/reply";
import type { Study } from "@/lib/core/study";
import { writeOnce } from "@/lib/studies/receipts.service";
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

function failureReply(thrown: unknown, request: Request): Response {
  const { status, ...body } = describeFailure(thrown, request.headers.has(FROM_PAGE));
  return json(body, status);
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
      return failureReply(thrown, request);
    }
  }
  return Object.assign(handler, { spec });
}

type StudyCall<Body> = Call<Body> & { study: Study };
type StudyHandler<Body> = (call: StudyCall<Body>) => Promise<Response> | Response;

async function handleOnce<Body>(key: string, call: StudyCall<Body>, handle: StudyHandler<Body>): Promise<Response> {
  const { db, study, request, visitor } = call;
  const given = await call.body();
  const sent = {
    key: JSON.stringify([visitor.person?.id, new URL(request.url).pathname, key]),
    request: JSON.stringify(given),
  };
  const { status, body } = await writeOnce(db, study, sent, async (tx) => {
    const run = async () => handle({ ...call, db: tx, body: () => Promise.resolve(given) });
    // A refusal can follow a write, as when a late ruling's note is kept, so it too is committed and remembered.
    const response = await run().catch((thrown: unknown) => {
      if (isUserError(thrown)) return failureReply(thrown, request);
      throw thrown;
    });
    return { status: response.status, body: await response.text() };
  });
  return json(JSON.parse(body), status);
}

/** A handler under a study that must exist. */
export function studyRoute<Body = never>(spec: Spec<Body>, handle: StudyHandler<Body>) {
  return route(spec, async (call) => {
    const underStudy = { ...call, study: await requireStudy(call.db, call.params.study) };
    const key = call.request.headers.get(IDEMPOTENCY_KEY);
    return spec.once && key ? handleOnce(key, underStudy, handle) : handle(underStudy);
  });
}
