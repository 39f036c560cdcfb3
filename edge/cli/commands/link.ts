import { Command } from "commander";
import { connect } from "../client/connect.ts";
import { signinLink } from "../client/signin-link.ts";
import { say } from "../terminal.ts";

export const linkCommand = new Command("link")
  .description("print a fresh link that signs a browser in")
  .option("--name <name>", "whom the link is for, as timelines will record them")
  .action(async ({ name }: { name?: string }) => say(await signinLink(connect(), undefined, name)));
