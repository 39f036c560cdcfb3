import { readFile } from "node:fs/promises";
import type { TestContext } from "vitest";
import { uniqueName } from "../../support/containers.ts";
import { startDeckhand } from "../../support/deckhand.ts";
import { eventually } from "../../support/eventually.ts";
import { crashLabels } from "../../support/scenes.ts";
import { SLACK_SECRET, startSlack } from "../../support/slack-stand-in.ts";
import { LISTED_USER, startTelegram } from "../../support/telegram-stand-in.ts";
import { WEBHOOK_PATH_SECRET, startWebhook } from "../../support/webhook-stand-in.ts";

export const SECRETS = new RegExp(
  `dummy-telegram-token|${SLACK_SECRET}|${WEBHOOK_PATH_SECRET}|dummy-signing-secret`,
);

export const titleOf = (text: string) => text.split("\n")[0]!;

/** A Deckhand with all three channels. At the end, none may have been misused, and no secret logged. */
export async function scene({ onTestFinished, expect }: TestContext, settings: Record<string, string> = {}) {
  const [telegram, slack, webhook] = await Promise.all([startTelegram(), startSlack(), startWebhook()]);
  const env = {
    ...telegram.env,
    ...slack.env,
    ...webhook.env,
    DECKHAND_TELEGRAM_USERS: ` 7, ${LISTED_USER.id} `,
    DECKHAND_GRACE_SECONDS: "0",
    DECKHAND_DIGEST_SECONDS: "1",
    ...settings,
  };
  const deckhand = await startDeckhand({ env });
  onTestFinished(async () => {
    await deckhand.stop();
    await Promise.all([telegram.close(), slack.close(), webhook.close()]);
    expect([...telegram.breaches, ...slack.breaches, ...webhook.breaches]).toEqual([]);
    expect(deckhand.output() + (await readFile(`${deckhand.data}/deckhand.log`, "utf8"))).not.toMatch(
      SECRETS,
    );
  });

  return {
    deckhand,
    telegram,
    slack,
    webhook,
    restart: async (changes: Record<string, string> = {}) => {
      await deckhand.stop();
      Object.assign(deckhand, await startDeckhand({ env: { ...env, ...changes }, data: deckhand.data }));
    },
    /** The newest message about that name, once it matches. */
    shown: (name: string, says: RegExp) =>
      eventually(() => {
        const message = telegram.chat.findLast(({ text }) => titleOf(text).includes(name));
        if (message && says.test(message.text)) return structuredClone(message);
        throw new Error(`${name} never showed ${says}: ${JSON.stringify(telegram.chat, null, 2)}`);
      }),
    /** The titles of the messages about that name that made a sound in Telegram. */
    sounds: (name: string) => telegram.messages.map(titleOf).filter((title) => title.includes(name)),
    eventsOf: (name: string) =>
      webhook.events.filter(({ title }) => title.includes(name)).map(({ event }) => event),
    /** Returns once a later incident has been announced on every channel, so whatever was due before it has too. */
    settled: async () => {
      const name = uniqueName("marker");
      await deckhand.alert(crashLabels(name, { host: "local", severity: "critical" }));
      const heard = () => [telegram.messages, slack.messages, webhook.events];
      await eventually(() => heard().every((messages) => JSON.stringify(messages).includes(name)));
    },
  };
}
