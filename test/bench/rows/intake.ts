import { Agent, request } from "node:http";
import { startAlertmanager } from "../../support/alertmanager.ts";
import { newDataFolder } from "../../support/deckhand.ts";
import type { Figure } from "../figure.ts";
import { inParallel, inTurns, range, timed } from "../measure.ts";
import { descendant, whilePaused } from "../processes.ts";
import type { Stage } from "../stage.ts";
import { alertOn, allDiagnosed, allIncidents, send } from "../user.ts";

const [ALERTS, GROUP, CONNECTIONS] = [2000, 50, 16];
const ROUNDS = 9;
const PASSES_A_ROUND = 10;

export async function intake(stage: Stage): Promise<Figure[]> {
  const deckhand = await stage.deckhand();
  const config = { route: { receiver: "nobody", group_by: ["alertname"] }, receivers: [{ name: "nobody" }] };
  const alertmanager = await startAlertmanager(await newDataFolder(), config);
  stage.atEnd(alertmanager.stop);
  const groups = range(ALERTS / GROUP).map((group) =>
    range(GROUP).map((each) => alertOn(`app-${group}-${each}`)),
  );

  const toDeckhand = groups.map((alerts) => JSON.stringify({ version: "4", status: "firing", alerts }));
  const toAlertmanager = groups.map((alerts) => JSON.stringify(alerts));
  for (const alerts of groups) await send(deckhand, alerts);
  await allDiagnosed(deckhand);
  const ours = ["workerd", "deckhand-agent.js"].map((name) => descendant(deckhand.pid, name));
  const [value, theirs] = await inTurns(
    ROUNDS,
    () =>
      alertsASecond(`${deckhand.url}/api/alerts`, toDeckhand, {
        authorization: `Bearer ${deckhand.alertToken}`,
      }),
    // Deckhand goes on looking at its incidents, which must slow only its own side.
    () => whilePaused(ours, () => alertsASecond(alertmanager.alertsUrl, toAlertmanager)),
  );
  const stored = (await allIncidents(deckhand)).length;
  if (stored !== ALERTS) throw new Error(`${ALERTS} alerts made ${stored} incidents.`);
  return [
    {
      what: "Alerts taken",
      value,
      unit: "a second",
      beside: { what: "Alertmanager", value: theirs },
      atLeast: 0.4,
    },
  ];
}

/** With node:http, since `fetch` costs enough to hold the faster side back. */
async function alertsASecond(url: string, bodies: string[], headers: object = {}) {
  const agent = new Agent({ keepAlive: true, maxSockets: CONNECTIONS });
  const options = { method: "POST", agent, headers: { ...headers, "content-type": "application/json" } };
  const post = (body: string) =>
    new Promise((resolve, reject) => {
      const sent = request(url, options, (response) => {
        if (response.statusCode! >= 300) reject(new Error(`${url} gave ${response.statusCode}.`));
        response.on("end", resolve).resume();
      });
      sent.on("error", reject).end(body);
    });
  const ms = await timed(() =>
    inParallel(
      range(PASSES_A_ROUND).flatMap(() => bodies),
      CONNECTIONS,
      post,
    ),
  );
  agent.destroy();
  return (ALERTS * PASSES_A_ROUND * 1000) / ms;
}
