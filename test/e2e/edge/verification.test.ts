import { expect, test } from "vitest";
import { STAY_UP, docker, inspect, runContainer } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { crashLabels, crashOnce, decide, proposed, story, useDeckhand } from "../../support/scenes.ts";

const deckhand = useDeckhand({ env: { DECKHAND_VERIFY_SECONDS: "6" } });
const CHECK = ["--health-cmd", "cat /ready", "--health-interval", "1s", "--health-retries", "2"];

test.concurrent("a restart that does not hold fails, with Docker's reason and fresh logs", async () => {
  const { name, incident } = await proposed(
    deckhand,
    crashOnce('sleep 1; echo "[FATAL] second wind lost"; exit 3'),
  );
  await decide(deckhand, incident);
  const failed = await deckhand.incidentOf(name, "failed");
  expect(failed.reason).toContain("exited with code 3");
  expect(failed.attachments[0].logs.at(-1).text).toBe("[FATAL] second wind lost");
});

test.concurrent("a restart that takes 12 s succeeds, and the host stays online", async () => {
  // As PID 1 with no handler, the shell waits out the whole grace period.
  const { name } = await runContainer("slow", "while :; do sleep 1; done", ["--stop-timeout", "12"]);
  await eventually(async () => (await inspect(name)).State.Running);
  const before = (await inspect(name)).State.StartedAt;
  await deckhand.alert(crashLabels(name));
  await decide(deckhand, await deckhand.incidentOf(name, "awaiting_approval"), "approve", {
    action: "restart",
  });
  const online = new Set<boolean>();
  await eventually(async () => {
    online.add((await deckhand.api("GET", "/api/hosts")).body.hosts[0].online);
    return (await deckhand.incidentOf(name)).status !== "executing";
  });
  expect(story(await deckhand.incidentOf(name, "resolved"))).toContain("Restarted. Checking");
  expect([...online]).toEqual([true]);
  expect((await inspect(name)).State.StartedAt).not.toBe(before);
});

test.concurrent("the window opens only once the container is healthy", async () => {
  const { name, incident } = await proposed(deckhand, crashOnce(), [
    ...CHECK,
    "--health-start-period",
    "120s",
  ]);
  await decide(deckhand, incident);
  await deckhand.incidentOf(name, "verifying");
  await eventually(async () => (await inspect(name)).State.Health.Log.length >= 4);
  expect(story(await deckhand.incidentOf(name, "verifying"))).not.toContain("must stay well");
  await docker("exec", name, "touch", "/ready");
  expect(story(await deckhand.incidentOf(name, "resolved"))).toContain("must stay well");
});

test.concurrent("a container that never turns healthy fails, with its probe's output", async () => {
  const { name, incident } = await proposed(deckhand, crashOnce(), CHECK);
  await decide(deckhand, incident);
  expect((await deckhand.incidentOf(name, "failed")).reason).toMatch(/still unhealthy.*No such file/);
});

test.concurrent("a crash that Docker's own policy hides still fails the restart", async () => {
  const { name, incident } = await proposed(
    deckhand,
    crashOnce(`if [ ! -e /twice ]; then touch /twice; sleep 1; exit 1; fi; ${STAY_UP}`),
  );
  await docker("update", "--restart", "on-failure", name);
  await decide(deckhand, incident);
  expect((await deckhand.incidentOf(name, "failed")).reason).toContain("did not hold");
});

/** Sends a second alert once the restart is approved. The container stays `starting` until then. */
async function alertWhileVerifying(later: string, alertname: string) {
  const { name, incident } = await proposed(deckhand, crashOnce(later), [
    ...CHECK,
    "--health-start-period",
    "120s",
  ]);
  await decide(deckhand, incident);
  await deckhand.incidentOf(name, "verifying");
  await deckhand.alert({ alertname, name });
  await docker("exec", name, "touch", "/ready");
  return deckhand.incidentOf(name, ({ status }) => status !== "verifying");
}

test.concurrent("another fault's alert during verification gets its own diagnosis and proposal", async () => {
  const full = "[ERROR] write /data/x: no space left on device";
  const incident = await alertWhileVerifying(`while :; do echo "${full}"; sleep 1; done`, "DiskFull");
  expect(incident).toMatchObject({
    status: "awaiting_approval",
    type: "disk_pressure",
    proposal: { commands: [`docker logs ${incident.container}`] },
  });
  expect(story(incident)).toContain("The restart held");
});

test.concurrent("a late alert about the same crash is looked into, and the incident resolves", async () => {
  const incident = await alertWhileVerifying(STAY_UP, "ContainerKilled");
  expect(incident).toMatchObject({ status: "resolved", type: "app_crash" });
  expect(story(incident)).toContain("shows no new fault");
});
