import type { Dice } from "../dice.ts";
import type { Sent, SentAlert } from "../record.ts";
import { HOST, type Rig, TOKENS } from "../rig/rig.ts";

const ORDERS = [
  ["firing", "resolved"],
  ["firing", "firing", "resolved"],
  ["firing", "resolved", "firing"],
  ["firing", "resolved", "firing", "resolved"],
  ["resolved", "firing"],
] as const;

/** Sends one episode to its end, each delivery up to three times at once, and some out of order. */
export async function sendAlert(rig: Rig, sent: Sent, name: string, container: string, dice: Dice) {
  const alert: SentAlert = { name, acknowledged: [] };
  sent.alerts.push(alert);
  const labels = {
    alertname: name,
    name: container,
    ...(dice.chance(0.7) && { host: HOST }),
    ...(dice.chance(0.1) && { container_runtime: "podman" }),
  };
  const startsAt = new Date().toISOString();
  for (const status of dice.pick(ORDERS)) {
    await dice.pause(0, 3000);
    const body = { version: "4", status, alerts: [{ status, labels, startsAt }] };
    const copies = Array.from({ length: dice.between(1, 3) }, () =>
      rig.api("POST", "/api/alerts", body, TOKENS.alert),
    );
    const refused = (await Promise.all(copies)).find((answer) => answer.status !== 202);
    if (refused) throw new Error(`An alert was refused: ${JSON.stringify(refused)}`);
    alert.acknowledged.push(status);
  }
}
