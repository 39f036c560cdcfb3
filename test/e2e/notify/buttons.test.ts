import { test } from "vitest";
import { eventually } from "../../support/eventually.ts";
import { CRASH, SAY_UP, crashOnce, decide, laterRuns, proposed, story } from "../../support/scenes.ts";
import { scene, titleOf } from "./scene.ts";

test.concurrent("a listed user approves once, by polling, and the message becomes the outcome", async (context) => {
  const { expect } = context;
  const { deckhand, telegram, slack, shown, sounds, eventsOf } = await scene(context);
  expect(telegram.bot.polls).toBe(0);
  telegram.bot.webhook = { url: "https://earlier.example.com/", secret: "left-behind" };
  const { name, incident } = await proposed(deckhand, crashOnce(SAY_UP));
  const { text, buttons } = await shown(name, /^Approval needed/);
  const link = `${deckhand.url}/incidents/${incident.id}`;
  for (const part of [incident.diagnosis.cause, incident.diagnosis.fix, `docker restart ${name}`, link])
    expect(text).toContain(part);

  await fetch(link);
  expect(await telegram.press(buttons.Approve!, { id: 99, first_name: "guest" })).toContain("99, is not in");
  expect(await telegram.press("restart")).toContain("does not know");
  expect((await deckhand.incidentOf(name)).status).toBe("awaiting_approval");
  const answers = await Promise.all(
    [buttons.Approve!, buttons.Approve!, buttons.Reject!].map((data) => telegram.press(data)),
  );
  expect(answers).toEqual([
    "Approved.",
    ...Array(2).fill(expect.stringContaining("already approved by on-call")),
  ]);

  expect(await shown(name, /^Resolved.*\nThe restart held/)).toMatchObject({ buttons: {} });
  expect(story(await deckhand.incidentOf(name))).toContain("Approved by on-call (Telegram 4242)");
  expect(await laterRuns(name)).toBe(1);
  expect(sounds(name)).toHaveLength(1);
  await eventually(() => slack.messages.length === 2 && eventsOf(name).length === 2);
  expect(slack.messages.map(titleOf)).toEqual([
    `Approval needed: ${name} on local`,
    `Resolved: ${name} on local`,
  ]);
  expect(eventsOf(name)).toEqual(["incident.awaiting_approval", "incident.resolved"]);
  expect(telegram.bot.unconfirmed).toEqual([]);

  // Each test message takes a second, which is as long as a poll does.
  const pollsAfterTests = async () => {
    for (const _ of [1, 2]) await deckhand.api("POST", "/api/channels/telegram/test");
    return telegram.bot.polls;
  };
  expect(await pollsAfterTests()).toBe(await pollsAfterTests());
});

test.concurrent("by webhook, a repeated update acts once, and a failed restart makes a sound", async (context) => {
  const { expect } = context;
  const settings = { DECKHAND_PUBLIC_URL: "https://deckhand.example.com" };
  const { deckhand, telegram, shown, sounds, restart, settled } = await scene(context, settings);
  const { url, secret } = await eventually(() => telegram.bot.webhook);
  expect(url).toBe("https://deckhand.example.com/api/telegram/updates");
  const deliver = async (update: object, token = secret) => {
    const headers = { "x-telegram-bot-api-secret-token": token };
    const address = deckhand.url + new URL(url).pathname;
    return (await fetch(address, { method: "POST", headers, body: JSON.stringify(update) })).status;
  };

  const { name, incident } = await proposed(deckhand, CRASH);
  const asked = await shown(name, /^Approval needed/);
  expect(asked.text).toContain(`https://deckhand.example.com/incidents/${incident.id}`);
  const approval = telegram.pressOf(asked.buttons.Approve!);
  expect([await deliver(approval, ""), await deliver(approval, "another"), await deliver({})]).toEqual([
    401, 401, 200,
  ]);
  await restart();
  expect(await deliver(approval)).toBe(200);
  expect(await telegram.answerTo(approval)).toBe("Approved.");

  await eventually(() => sounds(name).length === 2);
  expect(telegram.chat[0]).toMatchObject({ text: expect.stringMatching(/^Not mended/) });
  expect(telegram.chat[0]!.buttons).toEqual({});
  const look = telegram.pressOf((await shown(name, /^Not mended/)).buttons["Look again"]!);
  await deliver(look);
  const again = await shown(name, /^Approval needed/);
  await deliver(look);
  expect(story(await deckhand.incidentOf(name)).match(/asked to look again/g)).toHaveLength(1);

  expect(Object.keys(again.buttons)).toEqual(["Restart anyway", "Reject"]);
  await deliver(telegram.pressOf(again.buttons.Reject!));
  await shown(name, /^Rejected.*\nRejected by on-call/);
  await settled();
  expect(sounds(name)).toEqual([`Approval needed: ${name} on local`, `Not mended: ${name} on local`]);
  expect(telegram.bot.polls).toBe(0);
});

test.concurrent("an expired button looks again, and a refused webhook falls back to polling", async (context) => {
  const { expect } = context;
  const settings = { DECKHAND_PUBLIC_URL: "https://deckhand.invalid", DECKHAND_PROPOSAL_SECONDS: "4" };
  const { deckhand, telegram, shown, sounds, restart } = await scene(context, settings);
  const { name, incident } = await proposed(deckhand, crashOnce(SAY_UP));
  await shown(name, /expired/);
  expect((await deckhand.api("GET", "/api/channels")).body.channels[0].buttons).toEqual({
    by: "polling",
    problem: expect.stringContaining("Failed to resolve host"),
  });
  await restart({ DECKHAND_PROPOSAL_SECONDS: "600" });

  // A phone that has been offline still shows the old button.
  const stale = `restart:${incident.id}:${incident.proposal.id}`;
  expect(await telegram.press(stale)).toContain("had expired, so nothing was run");
  const { buttons } = await shown(name, /^Approval needed/);
  const fresh = await deckhand.incidentOf(name, "awaiting_approval");
  expect(buttons.Approve).toContain(fresh.proposal.id);
  expect(await telegram.press(stale)).toContain("not this incident's latest proposal");
  expect(await laterRuns(name)).toBe(0);

  await decide(deckhand, fresh);
  await shown(name, /^Resolved[^]*Approved by operator \(API\)/);
  expect(sounds(name)).toHaveLength(1);
});
