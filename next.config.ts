import type { NextConfig } from "next";

// Next has no option for this. Setting it here also covers a bare `npx next build`.
process.env.NEXT_TELEMETRY_DISABLED = "1";

const config: NextConfig = {
  agentRules: false,
  poweredByHeader: false,
  devIndicators: false,
  redirects: () => [
    {
      source: "/s/:study/review/:list(suggested|batches)",
      destination: "/s/:study/review?list=:list",
      permanent: true,
    },
    { source: "/s/:study/data", destination: "/s/:study/runs", permanent: true },
    {
      source: "/s/:study/findings/budget",
      has: [{ type: "query", key: "window" }],
      destination: "/s/:study/findings?curve=window",
      permanent: true,
    },
    { source: "/s/:study/findings/budget", destination: "/s/:study/findings", permanent: true },
    {
      source: "/s/:study/findings",
      has: [{ type: "query", key: "margin" }],
      destination: "/s/:study/findings/evidence",
      permanent: true,
    },
    {
      source: "/s/:study/findings/(series|curves|precision)",
      destination: "/s/:study/findings/evidence",
      permanent: true,
    },
    { source: "/s/:study/findings/trust", destination: "/s/:study/findings/evidence#checks", permanent: true },
  ],
  rewrites: () => [{ source: "/api/v1/openapi.json", destination: "/openapi.json" }],
  // For `forbidden()`.
  experimental: { authInterrupts: true },
  images: { unoptimized: true },
  // Left alone, Next takes the outermost folder with a lockfile for its root.
  turbopack: { root: import.meta.dirname },
};

export default config;
