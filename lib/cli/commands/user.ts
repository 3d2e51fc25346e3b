import { Argument, Command, Option } from "commander";
import {
  type Invitation,
  invitationSchema,
  newPersonSchema,
  peopleSchema,
  type PersonEdit,
  personEditSchema,
  personSchema,
} from "@/lib/access/people";
import { addPerson, editPerson, invite, teamMembers } from "@/lib/access/people.service";
import { formatTime } from "@/lib/core/format";
import { type Role, ROLE_TEXTS, ROLES } from "@/lib/core/roles";
import { validate } from "@/lib/core/validate";
import { callRoute, withBackend } from "../backend";
import { print, printAside, printJson, table } from "../terminal";

const personPath = (email: string) => `people/${encodeURIComponent(email)}`;

async function printInvitation(
  direct: Parameters<typeof withBackend<Invitation>>[0]["direct"],
  path: string,
  body?: object,
) {
  let origin = URL.parse(process.env.ROTMAP_URL ?? "")?.origin;
  const { person, link, expiresAt } = await withBackend({
    sayWhere: true,
    direct,
    viaServer(server) {
      origin = server.url;
      return callRoute(server, invitationSchema, "POST", path, body);
    },
  });
  const where = origin ? "at this link" : "at this path on the server (with ROTMAP_URL set, the whole link is printed)";
  printAside(`${person.name} (${person.role}) can choose a password ${where}, once, until ${formatTime(expiresAt)}:`);
  print(`${origin ?? ""}${link}`);
}

async function edit(email: string, change: PersonEdit): Promise<void> {
  const { name, role, status } = await withBackend({
    direct: ({ db }) => editPerson(db, email, change),
    viaServer: (server) => callRoute(server, personSchema, "PATCH", personPath(email), change),
  });
  print(`${name}: ${role}, ${status}.`);
}

export const userCommand = new Command("user").description("manage the people who can sign in");

userCommand
  .command("add")
  .description("add a person, and print the link with which they choose a password; with a provider they need none")
  .argument("<email>")
  .requiredOption("--name <name>", "what the review trail calls them; it cannot be changed")
  .addOption(
    new Option("--role <role>", ROLES.map((role) => `${role} ${ROLE_TEXTS[role]}`).join("; "))
      .choices(ROLES)
      .makeOptionMandatory(),
  )
  .action((email: string, { name, role }: { name: string; role: Role }) => {
    const person = validate(newPersonSchema, { email, name, role }, "The person");
    return printInvitation(({ db }) => addPerson(db, person), "people", person);
  });

userCommand
  .command("link")
  .description("print a new link with which to choose a password, as when one is forgotten")
  .argument("<email>")
  .action((email: string) => printInvitation(({ db }) => invite(db, email), `${personPath(email)}/invitation`));

userCommand
  .command("list")
  .description("list everyone")
  .option("--json", "print what the people route answers")
  .action(async ({ json }: { json?: boolean }) => {
    const reply = await withBackend({
      direct: ({ db }) => teamMembers(db),
      viaServer: (server) => callRoute(server, peopleSchema, "GET", "people"),
    });
    const rows = reply.people.map(({ name, email, role, status }) => [name, email, role, status]);
    if (json) printJson(reply);
    else print(rows.length > 0 ? table([["name", "email", "role", "status"], ...rows], Infinity) : "Nobody yet.");
  });

userCommand
  .command("role")
  .description("change a person's role")
  .argument("<email>")
  .addArgument(new Argument("<role>").choices(ROLES))
  .action((email: string, role: Role) => edit(email, { role }));

userCommand
  .command("email")
  .description("correct a person's email; this signs them out, and cancels their link")
  .argument("<email>")
  .argument("<new-email>")
  .action((email: string, corrected: string) =>
    edit(email, validate(personEditSchema, { email: corrected }, "The change")),
  );

userCommand
  .command("disable")
  .description("sign a person out, and stop their tokens; what they wrote stays")
  .argument("<email>")
  .action((email: string) => edit(email, { disabled: true }));

userCommand
  .command("enable")
  .description("let a disabled person in again")
  .argument("<email>")
  .action((email: string) => edit(email, { disabled: false }));
