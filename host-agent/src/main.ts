import { homedir } from "node:os";
import { join } from "node:path";
import { VERSION } from "@deckhand/shared/version";
import { Command } from "commander";
import { Agent } from "./agent.ts";
import { edgeAddress } from "./config/edge-address.ts";
import { loadConfig } from "./config/load.ts";
import { errorText, log } from "./log.ts";
import { insideCommand, sandboxCommand } from "./set-up/commands.ts";

/** EX_CONFIG, which tells a supervisor that starting again will not help. */
const CONFIG_EXIT_CODE = 78;
const STOP_DEADLINE_MS = 1500;
const DEFAULT_STATE = join(homedir(), ".local/state/deckhand-agent");

const program = new Command("deckhand-agent")
  .description("Connects this Docker host to Deckhand.")
  .version(VERSION);

program
  .command("run")
  .description("connect to the edge and answer it until stopped")
  .option("--config <file>", "this host's agent.toml")
  .option(
    "--state <dir>",
    "where the restart journal, reports, tasks' steps and credentials are kept",
    DEFAULT_STATE,
  )
  .addHelpText(
    "after",
    "\nDECKHAND_URL and DECKHAND_AGENT_TOKEN override [edge] url and token in the config.",
  )
  .action(run);

program.addCommand(sandboxCommand(DEFAULT_STATE)).addCommand(insideCommand(), { hidden: true });

await program.parseAsync();

async function run(options: { config?: string; state: string }): Promise<void> {
  const config = loadConfig(options.config);
  if (!config.ok) return refuseToStart(config.reason);
  const edge = edgeAddress(config.value.edge, process.env);
  if (!edge.ok) return refuseToStart(edge.reason);
  // Docker's processes inherit the environment, and have no use for this.
  delete process.env.DECKHAND_AGENT_TOKEN;

  let agent: Agent;
  try {
    agent = new Agent(config.value, edge.value, options.state);
  } catch (error) {
    return refuseToStart(`cannot use the state folder ${options.state}: ${errorText(error)}`);
  }
  stopWhenAsked(agent);
  log("info", "the agent started", { version: VERSION, edge: edge.value.url.origin, pid: process.pid });
  await agent.start();
}

function stopWhenAsked(agent: Agent): void {
  const stop = (cause: string): void => {
    log("info", "the agent is stopping", { cause });
    setTimeout(() => process.exit(0), STOP_DEADLINE_MS);
    void agent.stop().then(() => process.exit(0));
  };
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, stop);
  process.on("disconnect", () => stop("its parent has gone"));
  // The parent may have gone while this program was loading.
  if (process.send && !process.connected) stop("its parent has gone");
  // A log reader that has gone must not take the agent with it.
  process.stdout.on("error", () => {});
}

function refuseToStart(reason: string): void {
  console.error(`deckhand-agent: ${reason}`);
  process.exitCode = CONFIG_EXIT_CODE;
}
