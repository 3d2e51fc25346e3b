import { Command, Option } from "commander";
import { madeTokenSchema, newTokenSchema, tokenSchema, tokensSchema } from "@/lib/access/people";
import { createToken, revokeToken, teamTokens } from "@/lib/access/tokens.service";
import { formatTime } from "@/lib/core/format";
import { TOKEN_ROLES } from "@/lib/core/roles";
import { validate } from "@/lib/core/validate";
import { callRoute, withBackend } from "../backend";
import { print, printAside, printJson, table } from "../terminal";

interface Flags {
  role: string;
  owner?: string;
  days?: number;
  json?: boolean;
}

const when = (time: string | null) => (time === null ? "never" : formatTime(time));

export const tokenCommand = new Command("token").description("manage API tokens, for scripts and CI");

tokenCommand
  .command("create")
  .description("make a token and print it, this once; only its hash is stored")
  .argument("<name>", "what it is for")
  .addOption(new Option("--role <role>", "what it may do").choices(TOKEN_ROLES).default("importer"))
  .option("--owner <email>", "whose name it acts under (default: the only admin)")
  .option("--days <days>", "how long it lasts (default: until it is revoked)", Number)
  .option("--json", "print its details too, as JSON")
  .action(async (name: string, { role, owner, days, json }: Flags) => {
    const wanted = validate(newTokenSchema, { name, role, owner, days }, "The token");
    const token = await withBackend({
      sayWhere: true,
      direct: ({ db }) => createToken(db, wanted),
      viaServer: (server) => callRoute(server, madeTokenSchema, "POST", "tokens", wanted),
    });
    printAside(`Made the ${token.role} token ${token.id} for ${token.owner}. It cannot be shown again:`);
    if (json) printJson(token);
    else print(token.secret);
  });

tokenCommand
  .command("list")
  .description("list every token")
  .option("--json", "print what the tokens route answers")
  .action(async ({ json }: { json?: boolean }) => {
    const reply = await withBackend({
      direct: ({ db }) => teamTokens(db),
      viaServer: (server) => callRoute(server, tokensSchema, "GET", "tokens"),
    });
    const header = ["id", "name", "role", "owner", "status", "expires", "last used"];
    const rows = reply.tokens.map(({ id, name, role, owner, status, expiresAt, lastUsedAt }) => [
      id,
      name,
      role,
      owner,
      status,
      ...[expiresAt, lastUsedAt].map(when),
    ]);
    if (json) printJson(reply);
    else print(rows.length > 0 ? table([header, ...rows], Infinity) : "No tokens yet.");
  });

tokenCommand
  .command("revoke")
  .description("stop a token from working, at once")
  .argument("<id>", "as `rotmap token list` shows it")
  .action(async (id: string) => {
    const { name } = await withBackend({
      direct: ({ db }) => revokeToken(db, id),
      viaServer: (server) => callRoute(server, tokenSchema, "DELETE", `tokens/${encodeURIComponent(id)}`),
    });
    print(`Revoked ${id} (${name}).`);
  });
