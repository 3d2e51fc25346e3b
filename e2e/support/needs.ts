// What each page and route must ask of its visitor. It is written out here, apart from the routes' own declarations,
// so that a new or changed one fails the walk until someone has decided who may use it.

const S = "/api/v1/studies/[study]";
const UI = "/api/ui/[study]";
const each = (method, base, rests) => rests.map((rest) => `${method} ${base}${rest}`);

export const NEEDS = {
  nothing: [
    ...each("PAGE", "/", ["sign-in", "join"]),
    ...each("GET", "/api/", ["v1/health", "v1/me", "auth/callback/oidc"]),
    ...each("POST", "/api/auth/", ["sign-in", "sign-out", "provider", "invitation", "join"]),
    ...["GET", "POST", "PUT", "PATCH", "DELETE"].map((method) => `${method} /api/[...unknown]`),
  ],
  read: [
    ...each("PAGE", "/", ["", "account"]),
    ...each("PAGE", "/s/[study]", [
      "",
      "/runs",
      "/scorers",
      "/transcripts",
      "/transcripts/[id]",
      "/p/[id]",
      "/trials",
      "/trials/[id]",
      "/trials/[id]/similar",
    ]),
    ...each("PAGE", "/s/[study]/review", ["", "/audit", "/sample"]),
    `GET ${S}/audit`,
    ...each("GET", UI, ["/audit", "/trials/[id]/blind"]),
    ...each("PAGE", "/s/[study]/findings", ["", "/compare", "/evidence"]),
    ...each("GET", "/api/v1/", ["studies", "mappings", "mappings/[name]"]),
    ...each("GET", S, ["", "/cells", "/cells/export", "/checks", "/compare", "/export", "/findings", "/grading"]),
    ...each("GET", S, ["/summary", "/transcripts"]),
    `GET ${S}/prices`,
    `GET ${S}/factors`,
    ...each("GET", S, [
      "/names",
      "/pins",
      "/pins/[id]",
      "/report",
      "/report/check",
      "/scorer-cases",
      "/scorers",
      "/search",
    ]),
    ...each("GET", S, ["/trials", "/trials/[id]", "/trials/[id]/context", "/uploads", "/uploads/[id]"]),
    ...each("GET", S, ["/check", "/runs", "/runs/[id]"]),
    `GET ${UI}/history`,
    ...each("GET", S, ["/jobs", "/jobs/[id]"]),
    ...each("GET", UI, ["/numbers", "/panel", "/scorer-preview", "/search", "/sequence", "/trials/[id]", "/values"]),
    ...each("POST", S, ["/report", "/report/check"]),
    "POST /api/auth/password",
  ],
  review: [
    ...each("POST", S, ["/trials/[id]/flags", "/flags/[id]/events", "/batches", "/batches/[id]/undo", "/pins"]),
    ...each("POST", S, ["/trials/[id]/labels", "/trials/[id]/labels/withdraw"]),
    `POST ${UI}/batch-preview`,
    `DELETE ${S}/pins/[id]`,
  ],
  import: [
    "PAGE /import",
    `POST ${S}/imports`,
    `GET ${S}/fingerprints`,
    `GET ${S}/run-state`,
    `POST ${S}/check/announce`,
    "GET /api/ui/import-choices",
  ],
  manage: [
    ...each("POST", S, ["/names", "/rescore", "/scorers", "/imports/[id]/[action]", "/uploads/[id]/[action]"]),
    ...[`PATCH ${S}`, `DELETE ${S}`, `PATCH ${S}/grading`],
    ...[`PATCH ${S}/runs/[id]`, `POST ${S}/runs/[id]/[action]`],
    ...[`POST ${S}/factors`, `DELETE ${S}/factors/[name]`],
    ...each("POST", S, ["/jobs", "/jobs/estimate", "/jobs/[id]/stop", "/jobs/[id]/resume"]),
    "GET /api/v1/configuration",
    ...["PUT /api/v1/mappings/[name]", "DELETE /api/v1/mappings/[name]"],
  ],
  accounts: [
    ...each("GET", "/api/v1/", ["people", "tokens", "backup"]),
    ...each("POST", "/api/v1/", ["people", "people/[email]/invitation", "tokens", "restore"]),
    ...["PAGE /team", "PATCH /api/v1/people/[email]", "DELETE /api/v1/tokens/[id]"],
  ],
};
