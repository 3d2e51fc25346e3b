const hostnameIn = (host: string) => (/^[\w.:[\]-]+$/.test(host) ? URL.parse(`http://${host}`)?.hostname : undefined);

const isAddress = (hostname: string) => /^(\d+\.){3}\d+$|^\[/.test(hostname);

/** Takes a host name, or an address with or without its brackets. */
export function isLoopback(name: string): boolean {
  const hostname = hostnameIn(/^[^[]*:/.test(name) ? `[${name}]` : name) ?? "";
  return /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/**
 * Whether a Host header names this server. A site can point its own name at 127.0.0.1 and then read it as its own
 * origin (DNS rebinding), but the browser still sends that name. A bare address cannot be such a name.
 */
export function isKnownHost(host: string | undefined, names: string[], anyAddress: boolean): boolean {
  const hostname = hostnameIn(host ?? "");
  if (hostname === undefined) return false;
  return (
    isLoopback(hostname) || (anyAddress && isAddress(hostname)) || names.some((name) => name.toLowerCase() === hostname)
  );
}

interface Sent {
  method?: string;
  headers: { host?: string; origin?: string; "sec-fetch-site"?: string | string[] };
}

/** A page on another site can make a browser post here, and the browser then says where the page came from. */
export function isForeignWrite({ method = "", headers }: Sent, ownOrigin: string | null): boolean {
  if (["GET", "HEAD", "OPTIONS"].includes(method)) return false;
  const { host, origin, "sec-fetch-site": site } = headers;
  if (site === "cross-site" || site === "same-site") return true;
  if (origin === undefined || origin === ownOrigin) return false;
  return host === undefined || URL.parse(origin)?.host !== host;
}

const SHUT = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/**
 * Only a script or stylesheet that carries this request's nonce runs, or one that it loads. Cells are coloured by
 * style attributes, which cannot take a nonce. A PNG export draws its SVG from a blob.
 */
export function pagePolicy(nonce: string, dev: boolean): string {
  return [
    SHUT,
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ""}`,
    `style-src 'self' ${dev ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' blob:",
    "connect-src 'self'",
    "form-action 'self'",
    ...(dev ? ["font-src 'self'"] : []),
  ].join("; ");
}

/** For a reply that is no page of the app. An HTML report or an SVG can be opened, but runs and loads nothing. */
export const FILE_POLICY = `${SHUT}; form-action 'none'; style-src 'unsafe-inline'; img-src data:`;
