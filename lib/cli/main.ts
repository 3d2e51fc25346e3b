import { parentPort } from "node:worker_threads";
import { Command } from "commander";
import { isUserError, messageOf, OUTAGE, outageOf } from "@/lib/core/errors";
import manifest from "@/package.json";
import { chooseServer, type ServerFlags, serverOptions } from "./backend";
import { backupCommand } from "./commands/backup";
import { cellsCommand } from "./commands/cells";
import { checkCommand } from "./commands/check";
import { exportCommand } from "./commands/export";
import { factorCommand } from "./commands/factor";
import { importCommand } from "./commands/import";
import { judgeCommand } from "./commands/judge";
import { reportCommand } from "./commands/report";
import { rescoreCommand } from "./commands/rescore";
import { restoreCommand } from "./commands/restore";
import { runCommand } from "./commands/run";
import { scorerCommand } from "./commands/scorer";
import { serveCommand } from "./commands/serve";
import { strategiesCommand } from "./commands/strategies";
import { summaryCommand } from "./commands/summary";
import { tokenCommand } from "./commands/token";
import { transcriptsCommand } from "./commands/transcripts";
import { userCommand } from "./commands/user";
import { serveAsThread } from "./server/job-thread";
import { printAside } from "./terminal";

const program = new Command("rotmap").description(manifest.description).version(manifest.version);
program.addCommand(serveCommand);

const ON_STUDIES = [
  importCommand,
  factorCommand,
  cellsCommand,
  summaryCommand,
  strategiesCommand,
  transcriptsCommand,
  exportCommand,
  scorerCommand,
  rescoreCommand,
  reportCommand,
  checkCommand,
  runCommand,
  judgeCommand,
];
for (const command of [...ON_STUDIES, backupCommand, restoreCommand, userCommand, tokenCommand]) {
  program.addCommand(command);
  for (const leaf of command.commands.length > 0 ? command.commands : [command]) {
    for (const option of serverOptions()) leaf.addOption(option);
    leaf.hook("preAction", () => chooseServer(leaf.opts<ServerFlags>()));
  }
}

// Commander's own errors quote what was typed.
for (const command of [program, ...program.commands.flatMap((each) => [each, ...each.commands])])
  command.configureOutput({ outputError: (text) => printAside(text.trimEnd()) });

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") printAside(`rotmap: ${error.message}`);
  process.exit(error.code === "EPIPE" ? 0 : 1);
});

try {
  if (parentPort) serveAsThread(parentPort);
  else await program.parseAsync();
} catch (error) {
  // Drizzle's own message is the whole query with its parameters; the database's is in the cause.
  const cause = error instanceof Error && "query" in error && error.cause ? error.cause : error;
  const outage = isUserError(error) ? null : outageOf(error);
  printAside(
    `rotmap: ${outage === OUTAGE ? `The connection was lost (${messageOf(cause)}).` : (outage ?? messageOf(cause))}`,
  );
  process.exitCode = 1;
}
