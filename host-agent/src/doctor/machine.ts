import { rmSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { type Check, checked, dockerFix } from "@deckhand/shared/checks";
import type { Config } from "../config/schema.ts";
import type { RunDocker } from "../docker/processes.ts";
import { replaceDurably } from "../durable-file.ts";
import { errorText } from "../log.ts";
import { readRawLokiLogs } from "../tools/loki.ts";

const CONTAINERS_TO_TRY = 5;

export function checkState(stateFolder: string): Check {
  const file = join(stateFolder, "doctor");
  try {
    replaceDurably(file, "written by the doctor\n");
    rmSync(file);
    return checked.ok("state", `${stateFolder} can be written`);
  } catch (error) {
    const fix = `Make room, or give ${stateFolder} to ${userName()}. Until then, the agent refuses restarts.`;
    return checked.failed("state", errorText(error), fix);
  }
}

export async function checkDocker(docker: RunDocker): Promise<{ check: Check; running: string[] }> {
  const listed = await docker(["ps", "--format", "{{.Names}}"]);
  if (!listed.ok)
    return {
      check: checked.failed("docker", listed.reason, dockerFix(listed.kind, userName())),
      running: [],
    };
  const running = listed.value.split("\n").filter(Boolean);
  return {
    check: checked.ok("docker", `${userName()} can run \`docker ps\` (${running.length} running)`),
    running,
  };
}

/** Loki answers a query on the wrong label with nothing, so this looks for the lines of real containers. */
export async function checkLoki(loki: Config["loki"], running: string[]): Promise<Check> {
  if (!loki.url)
    return checked.off("loki", "not set up", "`url` under [loki] adds the logs of containers that are gone.");
  const names = running.length > 0 ? running.slice(0, CONTAINERS_TO_TRY) : ["deckhand-doctor"];
  for (const container of names) {
    const lines = await readRawLokiLogs(loki, { container, around: Date.now(), count: 1 });
    if (!lines.ok)
      return checked.failed("loki", lines.reason, "Mend url, tenant, username or password under [loki].");
    if (lines.value.length > 0) return checked.ok("loki", `it has the lines of ${container}`);
  }
  if (running.length === 0) return checked.ok("loki", "it answers a query");
  return checked.warn(
    "loki",
    `it answers, but has no line of the last hour with ${loki.label} set to ${names.join(", ")}`,
    "Unless they were quiet, set `label` under [loki]: container, container_name and service_name are common.",
  );
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return `user ${process.getuid?.()}`;
  }
}
