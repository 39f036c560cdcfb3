import { execa } from "execa";
import { AGENT_BUNDLE } from "../../support/agent-harness.ts";

/** Runs one command of the built agent, with none of the developer's own settings. It never throws. */
export function runAgentCli(args: string[], env: Record<string, string> = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("DECKHAND_"));
  return execa(process.execPath, [AGENT_BUNDLE, ...args], {
    env: { ...Object.fromEntries(inherited), ...env },
    extendEnv: false,
    all: true,
    reject: false,
  });
}

/** A doctor's JSON, by the name of each check. */
export function byName({ stdout }: { stdout: string }): Record<string, any> {
  return Object.fromEntries(JSON.parse(stdout).checks.map((check: any) => [check.name, check]));
}
