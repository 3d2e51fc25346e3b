const SECRET_NAMES = [
  /(^|\/)\.env(\.[^/]*|rc)?$|\.env$/,
  /\.(pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)[^/]*$/,
  /(^|\/)\.(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)$/,
  /(^|\/)\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt|xml|csv|properties))?$/,
  /(^|\/)\.(ssh|aws|gnupg|kube|git)\//,
];

/** Each starts with fixed text, so a search takes time in proportion to the file. */
const SECRET_TEXTS: [what: string, pattern: RegExp][] = [
  ["a private key", /-----BEGIN [A-Z ]{0,20}PRIVATE KEY( BLOCK)?-----/],
  ["an AWS key", /\b(AKIA|ASIA)[0-9A-Z]{16}\b/],
  ["a GitHub or GitLab token", /\b(gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{22}|glpat-[\w-]{20})/],
  ["an API key", /\b(sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20}|[sr]k_live_\w{16}|AIza[\w-]{35}|(hf|npm)_[A-Za-z0-9]{34})/],
  ["a Slack token", /\bxox[abeprs]-[\w-]{10}|hooks\.slack\.com\/services\/T\w{8}/],
  ["a signed token", /\beyJ[\w-]{10,500}\.eyJ[\w-]{10,5000}\.[\w-]{10}/],
  ["an address with a password", /:\/\/[\w.-]{0,64}:(?![$<{%*…]|pass(word)?@)[^\s:@/]{3,128}@[\w.-]/i],
  [
    "a password or key",
    // A value with both letters and digits, since code that only names a secret seldom has one.
    /(password|passwd|secret|token|(api|access|secret)[_-]?key)["']?[ \t]{0,20}[:=][ \t]{0,20}["']?(?=[\w+/=!@#%^&*-]{0,200}\d)(?=[\w+/=!@#%^&*-]{0,200}[a-z])[\w+/=!@#%^&*-]{12,200}(["']|[ \t]*$)/im,
  ],
];

/** Why a file's name marks it as a secret; null if it does not. */
export function secretName(file: string): string | null {
  return SECRET_NAMES.some((pattern) => pattern.test(file.toLowerCase())) ? "it is named like a file of secrets" : null;
}

/** Why a text seems to hold a secret, without quoting it; null if it does not. */
export function secretIn(text: string): string | null {
  const found = SECRET_TEXTS.find(([, pattern]) => pattern.test(text));
  return found ? `it seems to hold ${found[0]}` : null;
}
