import { Command } from "commander";
import { connect } from "../client/connect.ts";
import { signinLink } from "../client/signin-link.ts";
import { say } from "../terminal.ts";

export const linkCommand = new Command("link")
  .description("print a fresh link that signs a browser in")
  .action(async () => say(await signinLink(connect())));
