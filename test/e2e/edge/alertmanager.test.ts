import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "../../support/agent-harness.ts";
import { docker } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { crashLabels, crashed, story, useDeckhand } from "../../support/scenes.ts";

const deckhand = useDeckhand();

async function startAlertmanager() {
  const folder = scratchFolder();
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
  writeFileSync(
    join(folder, "config.yml"),
    JSON.stringify({ route, receivers: [{ name: "deckhand", webhook_configs: [webhook] }] }),
  );
  const flags = [
    `--config.file=${folder}/config.yml`,
    `--storage.path=${folder}`,
    "--web.listen-address=127.0.0.1:0",
    "--cluster.listen-address=",
  ];
  const server = execa(process.env.ALERTMANAGER ?? "prometheus-alertmanager", flags, { reject: false });
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  let log = "";
  server.stderr.on("data", (chunk) => (log += chunk));
  const address = await eventually(() => /msg="Listening on" address=(\S+)/.exec(log)?.[1]);
  return async (alert: object) => {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify([alert]),
    };
    expect((await fetch(`http://${address}/api/v2/alerts`, request)).status).toBe(200);
  };
}

test("a real Alertmanager delivers an alert and its resolution, which alone resolves nothing", async () => {
  const tell = await startAlertmanager();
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
