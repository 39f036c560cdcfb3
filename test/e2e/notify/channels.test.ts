import { test } from "vitest";
import { flawsOf, launchBrowser, openPhone } from "../../support/browser.ts";
import { eventually } from "../../support/eventually.ts";
import { crashLabels } from "../../support/scenes.ts";
import { addTask } from "../../support/task-scenes.ts";
import { SECRETS, scene, titleOf } from "./scene.ts";

test.concurrent("each channel outlasts an outage, a 429 and a restart, and text stays text", async (context) => {
  const { expect } = context;
  const { deckhand, telegram, slack, webhook, restart } = await scene(context);
  const echoed = { ok: false, description: `no route to /bot${telegram.env.DECKHAND_TELEGRAM_TOKEN}` };
  const limited = { status: 429, headers: { "retry-after": "3" }, text: "rate_limited" };
  telegram.faults.push(
    { status: 502, body: echoed },
    { status: 429, body: { ok: false, parameters: { retry_after: 3 } } },
    "drop",
  );
  slack.faults.push({ status: 500, text: `Cannot POST ${slack.env.DECKHAND_SLACK_URL}` }, limited, "drop");
  webhook.faults.push({ status: 503, text: webhook.env.DECKHAND_WEBHOOK_URL }, limited, "drop");

  const title = `<b>Hi</b> <!channel> *now* @admin example.com ${"&".repeat(60)}`;
  await addTask(deckhand, { title, repository: "example/other" });
  await eventually(() => [telegram, slack, webhook].every(({ faults }) => faults.length < 2));
  await eventually(async () =>
    (await deckhand.api("GET", "/api/channels")).body.channels.every(
      ({ lastError }: any) => !/50\d/.test(lastError.reason),
    ),
  );
  await restart();
  await eventually(() => telegram.messages.length && slack.messages.length && webhook.events.length);

  expect(telegram.messages.map(titleOf)).toEqual([`Task held: ${title}`]);
  expect(telegram.chat[0]!.html).toContain("<code>@admin</code>");
  expect(telegram.chat[0]!.html).toContain("<code>example.com</code>");
  expect(slack.messages.map(titleOf)).toEqual([
    expect.stringMatching(/^Task held: <b>Hi<\/b> <!channel> \*now\* .*&…$/),
  ]);
  expect(webhook.events).toMatchObject([{ title: `Task held: ${title}` }]);
  expect(new Set(webhook.tries.map((body) => JSON.parse(body).id)).size).toBe(1);
});

test.concurrent("a worse alert reaches the channels that wanted only the worst, which then hear the end", async (context) => {
  const { expect } = context;
  const { deckhand, slack, sounds, shown, eventsOf } = await scene(context, {
    DECKHAND_SLACK_SEVERITY: "CRITICAL",
  });
  await deckhand.alert(crashLabels("missing"));
  await shown("missing", /^Needs a look/);
  expect(slack.messages).toEqual([]);
  await deckhand.alert(crashLabels("missing", { severity: "critical" }));
  await eventually(() => slack.messages.length > 0);
  await deckhand.api(
    "POST",
    `/api/incidents/${(await deckhand.incidentOf("missing", "watching")).id}/close`,
    {},
  );
  await shown("missing", /^Closed/);
  await eventually(() => slack.messages.length > 1);
  expect(slack.messages.map(titleOf)).toEqual(["Needs a look: missing on local", "Closed: missing on local"]);
  expect([sounds("missing").length, eventsOf("missing").length]).toEqual([1, 2]);
});

test.concurrent("a storm becomes a few digests, which account for every incident", async (context) => {
  const { expect } = context;
  const { deckhand, telegram, webhook } = await scene(context, { DECKHAND_DIGEST_SECONDS: "10" });
  const names = Array.from({ length: 300 }, (_, number) => `storm-${number}`);
  const alerts = names.map((name) => ({
    status: "firing",
    labels: crashLabels(name, { host: "away" }),
    annotations: {},
  }));
  await deckhand.api("POST", "/api/alerts", { version: "4", alerts }, deckhand.alertToken);
  const told = () =>
    webhook.events.flatMap((event) => event.notices ?? [event]).map(({ container }) => container);
  await eventually(
    () => told().length >= names.length && telegram.messages.some((text) => text.startsWith("Digest")),
  );
  expect(told().toSorted((a, b) => a.localeCompare(b))).toEqual(names.toSorted((a, b) => a.localeCompare(b)));
  expect(Math.max(webhook.events.length, telegram.messages.length)).toBeLessThan(40);
});

test.concurrent("on a phone, the page tests each channel, says why one fails, and makes and ends a silence", async (context) => {
  const { expect } = context;
  const { deckhand, telegram, slack } = await scene(context, {
    DECKHAND_WEBHOOK_URL: "",
    DECKHAND_WEBHOOK_SECRET: "",
  });
  const browser = await launchBrowser();
  context.onTestFinished(() => browser.close());
  const { page, errors } = await openPhone(browser, deckhand, "/notifications");

  await page.getByRole("button", { name: "Send test to Telegram" }).click();
  await page.getByText("Working").waitFor();
  expect(telegram.messages.map(titleOf)).toEqual(["A test from Deckhand"]);
  slack.faults.push({ status: 410, text: "channel_is_archived" });
  await page.getByRole("button", { name: "Send test to Slack" }).click();
  expect(await page.getByRole("alert").textContent()).toContain("Slack answered 410 channel_is_archived");

  await page.getByLabel("Container").fill("shop-*");
  await page.getByLabel("Reason").fill("<i>upgrade</i>");
  await page.getByLabel("For how long").fill("soon");
  await page.getByRole("button", { name: "Silence" }).click();
  await page.getByText("a time with its unit").waitFor();
  await page.getByLabel("For how long").fill("2 Hours");
  await page.getByRole("button", { name: "Silence" }).click();
  await page.getByText("Silenced: shop-*").waitFor();
  await page.getByText("<i>upgrade</i>").waitFor();
  expect([...(await flawsOf(page)), ...errors]).toEqual([]);
  expect(await page.content()).not.toMatch(SECRETS);
  await page.getByRole("button", { name: "End now" }).click();
  await page.getByText("Nothing is silenced.").waitFor();

  const { channels } = (await deckhand.api("GET", "/api/channels")).body;
  expect(channels.map(({ state }: any) => state)).toEqual(["working", "failing", "off"]);
  expect((await deckhand.api("POST", "/api/channels/Slack/test")).body).toEqual({ ok: true, reason: null });
  expect((await deckhand.api("POST", "/api/channels/webhook/test")).status).toBe(409);
  expect((await deckhand.api("GET", "/openapi.json")).body.paths).toHaveProperty(["/api/silences"]);
  expect((await fetch(`${deckhand.url}/notifications`, { redirect: "manual" })).status).toBe(302);
});
