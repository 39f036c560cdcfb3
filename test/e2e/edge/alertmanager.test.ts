import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../support/agent-harness.ts";
import { startAlertmanager } from "../../support/alertmanager.ts";
import { docker } from "../../support/containers.ts";
import { crashLabels, crashed, story, useDeckhand } from "../../support/scenes.ts";

const deckhand = useDeckhand();

async function startSender() {
  const webhook = {
    url: `${deckhand.url}/api/alerts?host=local`,
    send_resolved: true,
    http_config: { authorization: { credentials: deckhand.alertToken } },
  };
  const route = {
    receiver: "deckhand",
    group_by: ["name"],
    group_wait: "0s",
    group_interval: "1s",
    repeat_interval: "1s",
  };
  const receivers = [{ name: "deckhand", webhook_configs: [webhook] }];
  const { alertsUrl, stop } = await startAlertmanager(scratchFolder(), { route, receivers });
  onTestFinished(stop);
  return async (alert: object) => {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify([alert]),
    };
    expect((await fetch(alertsUrl, request)).status).toBe(200);
  };
}

test("a real Alertmanager delivers an alert and its resolution, which alone resolves nothing", async () => {
  const tell = await startSender();
  const { name } = await crashed();
  const alert = { labels: crashLabels(name), startsAt: new Date(Date.now() - 1000).toISOString() };
  await tell(alert);
  expect((await deckhand.incidentOf(name, "awaiting_approval")).type).toBe("app_crash");

  await tell({ ...alert, endsAt: new Date().toISOString() });
  const told = await deckhand.incidentOf(name, ({ alerts }) => !alerts[0].firing);
  expect(story(told)).toContain("Alertmanager says that ContainerExitedUnexpectedly has ended.");
  expect(told.status).toBe("awaiting_approval");

  await docker("start", name);
  expect((await deckhand.incidentOf(name, "resolved")).alerts).toHaveLength(1);
  expect((await deckhand.api("GET", `/api/incidents?container=${name}`)).body.incidents).toHaveLength(1);
});
