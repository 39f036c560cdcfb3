import { test } from "vitest";
import { docker, runContainer } from "../../support/containers.ts";
import { eventually } from "../../support/eventually.ts";
import { CRASH, crashLabels, decide, proposed } from "../../support/scenes.ts";
import { scene } from "./scene.ts";

test.concurrent("in the grace, what heals wakes nobody, a loop does once, and an approval gets its outcome", async (context) => {
  const { expect } = context;
  const { deckhand, sounds, eventsOf, shown } = await scene(context, { DECKHAND_GRACE_SECONDS: " 1 Hour " });
  const loop = await runContainer("loop", CRASH, ["--restart", "always"]);
  context.onTestFinished(async () => {
    await docker("rm", "--force", loop.id);
  });
  await deckhand.alert(crashLabels(loop.name));
  const [healed, waiting, approved] = await Promise.all([
    proposed(deckhand),
    proposed(deckhand),
    proposed(deckhand),
  ]);
  await docker("start", healed.id);
  await deckhand.alert(crashLabels(healed.name), { status: "resolved" });
  await deckhand.incidentOf(healed.name, "resolved");
  await decide(deckhand, approved.incident);

  await shown(approved.name, /^Resolved/);
  await shown(loop.name, /^Approval needed/);
  await eventually(() => eventsOf(approved.name).length > 0);
  expect([healed, waiting, approved, loop].map(({ name }) => [sounds(name).length, eventsOf(name)])).toEqual([
    [0, []],
    [0, []],
    [1, ["incident.resolved"]],
    [1, ["incident.awaiting_approval"]],
  ]);
});

test.concurrent("it reminds while broken, with buttons on the newest message alone, until a person says no", async (context) => {
  const { expect } = context;
  const { deckhand, telegram, eventsOf, shown, settled } = await scene(context, {
    DECKHAND_REMIND_SECONDS: "2s",
  });
  await deckhand.alert({ alertname: "DiskFull", instance: "db:9100", severity: "critical" });
  const { name, incident } = await proposed(deckhand);
  await eventually(() =>
    telegram.chat.some(({ text, buttons }) => text.startsWith("Still broken after") && buttons.Approve),
  );
  expect(telegram.chat[0]!.buttons).toEqual({});
  await decide(deckhand, incident, "reject");
  await shown(name, /^Rejected/);
  await settled();
  await settled();
  expect(eventsOf(name).join(" ")).toMatch(
    /^incident.awaiting_approval( incident.reminder)+ incident.rejected$/,
  );
  expect(telegram.messages.join()).not.toContain("DiskFull");
});

test.concurrent("a silence holds what it matches, and its end announces what is still broken", async (context) => {
  const { expect } = context;
  const { deckhand, sounds, shown, settled } = await scene(context);
  const made = await deckhand.cli(
    "silence",
    "--for",
    "1H 30 min",
    "--container",
    " CRASH-* ",
    "--reason",
    "upgrade",
  );
  expect(made.stdout).toContain("Silenced crash-* until");
  const [broken, dismissed] = await Promise.all([proposed(deckhand), proposed(deckhand)]);
  await settled();
  await deckhand.api("POST", `/api/incidents/${dismissed.incident.id}/close`, {});
  expect(sounds("crash-")).toEqual([]);

  const [silence] = JSON.parse((await deckhand.cli("silence", "list", "--json")).stdout).silences;
  expect(silence).toMatchObject({ host: "*", container: "crash-*", reason: "upgrade", by: "operator (API)" });
  // The second outlasts the first, and ends by itself.
  await deckhand.api("POST", "/api/silences", { for: "3s", host: "Loc*" });
  expect((await deckhand.cli("silence", "end", silence.id)).stdout).toBe("Ended the silence of crash-*.");
  await shown(broken.name, /^Approval needed/);
  expect(sounds("crash-")).toHaveLength(1);
  expect((await deckhand.cli("silence", "list")).stdout).toBe("Nothing is silenced.");

  expect(await deckhand.cli("silence", "--for", "10")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("a time with its unit"),
  });
  expect((await deckhand.api("DELETE", `/api/silences/${silence.id}`)).status).toBe(404);
  expect((await deckhand.api("POST", "/api/silences", { for: "1m" }, deckhand.alertToken)).status).toBe(403);
});
