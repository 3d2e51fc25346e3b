import { Command, Option } from "commander";
import { configOption } from "../options";
import { serve, type ServeOptions } from "../server";

export const serveCommand = new Command("serve")
  .description("serve the dashboard")
  .option("--port <number>", "the port (default: PORT, or 3000)")
  .option("--host <address>", "the address to bind (default: 127.0.0.1)")
  .option("--no-demo", "do not put the demo study into an empty embedded database")
  .option("--team", "ask people to sign in (also ROTMAP_TEAM=1; needs ROTMAP_SECRET)")
  .option("--url <url>", "the address at which people reach the server (also ROTMAP_URL)")
  .option("--public-read", "with --team, let anyone read (also ROTMAP_PUBLIC_READ=1)")
  .option("--second-reviewer", "with --team, let nobody uphold their own flag (also ROTMAP_SECOND_REVIEWER=1)")
  .option("--allow-no-sign-in", "serve other machines with no sign-in, so that anyone there can change anything")
  .addOption(configOption())
  .addOption(new Option("--dev", "reload as the source changes").hideHelp())
  .action((options: ServeOptions) => serve(options));
