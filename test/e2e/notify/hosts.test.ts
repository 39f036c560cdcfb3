import { test } from "vitest";
import { eventually } from "../../support/eventually.ts";
import { connectScriptedHost } from "../../support/scripted-host.ts";
import { addTask, taskWhen } from "../../support/task-scenes.ts";
import { scene } from "./scene.ts";

const dockerIs = (ok: boolean) => ({
  type: "status",
  docker: { ok, reason: ok ? null : "the daemon does not answer" },
});

test.concurrent("a host is silent whether its socket closed or froze, and each is told once with its return", async (context) => {
  const { expect } = context;
  const { deckhand, eventsOf, sounds } = await scene(context, { DECKHAND_HOST_SILENT_SECONDS: "2" });
  const frozen = await connectScriptedHost(deckhand, "frozen");
  frozen.freeze();
  await deckhand.api("POST", "/api/hosts", { name: "never-connected" });
  const closed = await connectScriptedHost(deckhand, "closed");

  closed.send(dockerIs(false));
  await eventually(() => eventsOf("closed").includes("docker.down"));
  closed.disconnect();
  await eventually(() => eventsOf("closed").includes("host.silent"));
  await closed.connect();
  await eventually(() => eventsOf("frozen").includes("host.silent"), 90_000);
  await frozen.connect();
  await eventually(() => sounds("frozen").length === 2 && eventsOf("frozen").length === 2);

  expect(sounds("frozen")).toEqual(["The host frozen is silent", "The host frozen is back"]);
  expect(eventsOf("closed")).toEqual(["docker.down", "host.silent", "host.back", "docker.back"]);
  expect([...eventsOf("local"), ...eventsOf("never-connected")]).toEqual([]);
});

test.concurrent("a blip says nothing, and tasks that end or are held do", async (context) => {
  const { expect } = context;
  const settings = { DECKHAND_GRACE_SECONDS: "10m", DECKHAND_SLACK_SEVERITY: " Warning " };
  const { deckhand, webhook, slack, restart } = await scene(context, settings);
  await restart();
  const host = await connectScriptedHost(deckhand, "builder");
  for (const ok of [false, true]) host.send(dockerIs(ok));
  host.disconnect();
  await host.connect();

  const done = await addTask(deckhand, { title: "Greet" });
  host.answer(await host.next(done, "work"));
  await taskWhen(deckhand, done, "succeeded");
  const held = await addTask(deckhand, { title: "Elsewhere", repository: "example/other" });
  await eventually(() => webhook.events.length === 2 && slack.messages.length > 0);
  expect(webhook.events).toMatchObject([
    { event: "task.succeeded", title: "Task succeeded: Greet", severity: "info" },
    { event: "task.held", url: `${deckhand.url}/tasks/${held}` },
  ]);
  expect(slack.messages).toEqual([expect.stringMatching(/^Task held: Elsewhere\n.*example\/other/)]);
});

test.concurrent("under a host's silence, only what outlasts it is told", async (context) => {
  const { expect } = context;
  const { deckhand, eventsOf, settled } = await scene(context);
  const silence = (await deckhand.api("POST", "/api/silences", { for: "1d", host: "build-*" })).body;
  const [mended, broken] = [
    await connectScriptedHost(deckhand, "build-1"),
    await connectScriptedHost(deckhand, "build-2"),
  ];
  for (const host of [mended, broken]) {
    host.send(dockerIs(false));
    host.offer({ telemetry: { state: "overdue", reason: "the collector is away" } });
  }
  await settled();
  mended.send(dockerIs(true));
  mended.offer({ telemetry: { state: "healthy", reason: null } });
  await settled();
  expect(eventsOf("build-")).toEqual([]);

  await deckhand.api("DELETE", `/api/silences/${silence.id}`);
  await settled();
  expect([eventsOf("build-1"), eventsOf("build-2")]).toEqual([[], ["telemetry.broken", "docker.down"]]);
});
