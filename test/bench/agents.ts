import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { type Deckhand, newDataFolder } from "../support/deckhand.ts";
import { until } from "./measure.ts";
import type { Stage } from "./stage.ts";
import { read } from "./user.ts";

export const AGENT_BUNDLE = join(import.meta.dirname, "../../dist/deckhand-agent.js");

/** The hosts share one engine, so each watches the containers whose names begin with its own. */
export function watchingOwn(host: string) {
  return `[watch]\nallow = ["${host}-*"]\n`;
}

/** Enrols another host, and runs its real agent. */
export async function addAgent(stage: Stage, deckhand: Deckhand, name: string) {
  const { token } = (await deckhand.api("POST", "/api/hosts", { name })).body;
  const folder = await newDataFolder();
  const config = join(folder, "agent.toml");
  await writeFile(config, watchingOwn(name));
  const agent = execa(
    process.execPath,
    [AGENT_BUNDLE, "run", "--config", config, "--state", join(folder, "state")],
    {
      env: { DECKHAND_URL: deckhand.url, DECKHAND_AGENT_TOKEN: token },
      reject: false,
      stdio: "ignore",
    },
  );
  stage.atEnd(() => (agent.kill(), agent));
  await until(async () =>
    (await read(deckhand, "/api/hosts")).hosts.some((host: any) => host.name === name && host.online),
  );
}
