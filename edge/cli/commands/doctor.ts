import { allPass, checkLines } from "@deckhand/shared/checks";
import { Command } from "commander";
import { examine } from "../doctor/examine.ts";
import { say, sayJson, warn } from "../terminal.ts";

export const doctorCommand = new Command("doctor")
  .description("try the edge, each host, the model, the board and each channel, and say how to mend each")
  .option("--send", "send a test message on every channel (default: only on the webhook)")
  .option("--json", "print JSON")
  .addHelpText("after", "\nIt exits with 1 if a check fails. On a host, run `deckhand-agent doctor`.")
  .action(async ({ send = false, json }: { send?: boolean; json?: boolean }) => {
    if (process.stderr.isTTY) warn("Checking …");
    const checks = await examine(send);
    const ok = allPass(checks);
    if (json) sayJson({ ok, checks });
    else say(...checkLines(checks));
    process.exitCode = ok ? 0 : 1;
  });
