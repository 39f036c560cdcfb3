import { setTimeout as sleep } from "node:timers/promises";
import { type Check, checkClock, checked } from "@deckhand/shared/checks";
import { CLONE_FIX, type Standing } from "@deckhand/shared/enrolment";
import { VERSION, isOlder } from "@deckhand/shared/version";
import type { Config } from "../config/schema.ts";
import { edgeOf } from "../config/settings.ts";
import { askStanding, webAddress } from "../link/http.ts";
import { lastInstance } from "../link/instance.ts";

const ASK_AGAIN_MS = 500;

/** Waits up to `waitMs` for this machine's own agent to be the one that is connected. */
export async function checkEdge(config: Config, stateFolder: string, waitMs: number): Promise<Check[]> {
  const edge = edgeOf(config, stateFolder);
  if (!edge.ok) return [checked.failed("edge", edge.reason, "Run the install line from the hosts page.")];
  const address = webAddress(edge.value);

  for (const deadline = performance.now() + waitMs; ; await sleep(ASK_AGAIN_MS)) {
    const askedAt = Date.now();
    const answer = await askStanding(edge.value);
    const isLastTry = performance.now() >= deadline;
    if (!answer.ok) {
      if (answer.kind === "refused")
        return [checked.failed("edge", answer.reason, `Run a new install line from ${address}/hosts.`)];
      const fix = "Check the address, that the edge is running, and this host's DNS and firewall.";
      if (isLastTry) return [checked.failed("edge", answer.reason, fix)];
      continue;
    }
    const { name, now, edgeVersion } = answer.value;
    const absence = checkPresence(answer.value, lastInstance(stateFolder));
    if (absence && !isLastTry) continue;
    const upgrade = `Upgrade: curl -fsSL ${address}/install.sh | sh`;
    return [
      isOlder(VERSION, edgeVersion)
        ? checked.warn("edge", `this agent, ${VERSION}, is behind the edge, ${edgeVersion}`, upgrade)
        : checked.ok("edge", `${address} knows this host as ${name}`),
      checkClock(now, askedAt, Date.now()),
      absence ?? checkItsDocker(answer.value),
    ];
  }
}

function checkPresence({ name, online, instance }: Standing, ours: string | undefined): Check | null {
  if (!online) {
    const fix =
      "Start it (`sudo systemctl restart deckhand-agent`), and read `journalctl -u deckhand-agent`. A proxy in front of the edge must pass WebSockets.";
    return checked.failed("agent", "it is not connected", fix);
  }
  if (instance !== null && instance !== ours)
    return checked.failed("agent", `another agent is connected as ${name}`, CLONE_FIX);
  return null;
}

function checkItsDocker({ docker }: Standing): Check {
  if (docker.ok) return checked.ok("agent", "it is connected");
  const fix =
    "If the docker check passes, start the agent again: it has its groups and environment from its start.";
  return checked.failed("agent", `it is connected, but ${docker.reason}`, fix);
}
