import * as z from "zod";
import { signinLink } from "../client/signin-link.ts";
import { ensureBusyboxImage } from "../engine/busybox-image.ts";
import { ensureEngine } from "../engine/ensure-engine.ts";
import { LOCAL_HOST } from "../local/agent.ts";
import type { DataFolder } from "../local/data-folder.ts";
import type { Lifetime } from "../local/lifetime.ts";
import type { LocalDeckhand } from "../local/local-deckhand.ts";
import { say } from "../terminal.ts";
import { DEMO_CONTAINERS, DemoContainers } from "./containers.ts";
import { closeOpenIncident, diagnosedIncident } from "./incidents.ts";
import { narrate } from "./narration.ts";

export interface Stage {
  containers: DemoContainers;
  image: string;
}

/** Does all that can refuse the demo, before Deckhand starts. */
export async function prepareDemo(data: DataFolder, lifetime: Lifetime): Promise<Stage> {
  const engine = await ensureEngine();
  lifetime.atEnd(engine.stop);
  if (engine.host)
    say(`No Docker engine answered, so the demo runs a private one: DOCKER_HOST=${engine.host}`);

  const containers = new DemoContainers(engine.host, data.root);
  // A run that was killed leaves its containers behind.
  await containers.removeOurs();
  await containers.checkNamesAreFree();
  lifetime.atEnd(() => containers.removeOurs());
  return { containers, image: await ensureBusyboxImage(engine.host) };
}

/** Crashes the containers, sends their alerts, and reports until `signal`. Every decision is left to the person. */
export async function runDemo(
  { containers, image }: Stage,
  deckhand: LocalDeckhand,
  signal: AbortSignal,
): Promise<void> {
  const { api, sender, verifyMs } = deckhand;
  const names = DEMO_CONTAINERS.map(({ name }) => name);
  for (const name of names) await closeOpenIncident(api, name, signal);

  say(`Demo: starting ${names.join(" and ")}. Each crashes after 5 seconds …`);
  await containers.runUntilCrash(image);
  const alerts = { version: "4", status: "firing", alerts: names.map(crashAlert) };
  await sender.call("POST", `/api/alerts?host=${LOCAL_HOST}`, z.unknown(), alerts);
  say("Both crashed, and their alerts are sent.", "");

  const incidents = [];
  for (const { name, outlook } of DEMO_CONTAINERS) {
    const incident = await diagnosedIncident(api, name, signal);
    incidents.push(incident);
    say(
      `${name}: ${incident.status}`,
      `  Cause     ${incident.diagnosis?.cause ?? "not known"}`,
      `  Evidence  ${incident.diagnosis?.evidence[0]?.text ?? "none"}`,
      `  Proposal  ${incident.proposal?.commands.join("; ") ?? "none"}`,
      `  Expect    ${outlook}`,
      `  Open      ${await signinLink(api, `/incidents/${incident.id}`)}`,
      "",
    );
  }
  say(
    "Open each link and press Approve: nothing runs until you do.",
    `A restart counts only if the container then stays up for ${verifyMs / 1000} seconds.`,
    "",
  );
  await narrate(api, incidents, signal);
}

function crashAlert(name: string): object {
  return {
    status: "firing",
    labels: {
      alertname: "ContainerExitedUnexpectedly",
      severity: "high",
      name,
      container_runtime: "docker",
      source_type: "container",
    },
    annotations: { summary: `Container ${name} exited unexpectedly` },
    startsAt: new Date().toISOString(),
  };
}
