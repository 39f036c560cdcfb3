import { Command } from "commander";
import { checkBoard } from "../client/board-check.ts";
import { connect } from "../client/connect.ts";
import { oneLine, say } from "../terminal.ts";

export const boardCommand = new Command("board")
  .description("check the GitHub token, the board and its column names")
  .action(async () => {
    const { ok, summary } = await checkBoard(connect());
    if (!ok) throw new Error(`The board ${summary}`);
    say(oneLine(`The board ${summary}.`));
  });
