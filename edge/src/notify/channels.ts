import type { Channel, LinkTo } from "./notice.ts";
import type { NotifySettings } from "./notify-settings.ts";
import { slackChannel } from "./slack.ts";
import { telegramChannel } from "./telegram/channel.ts";
import type { ChatStore } from "./telegram/chat-store.ts";
import { webhookChannel } from "./webhook.ts";

export const CHANNEL_NAMES = ["telegram", "slack", "webhook"] as const;
export type ChannelName = (typeof CHANNEL_NAMES)[number];

/** The channels that are set up, by the name that the outbox stores. */
export function channelsOf(
  { telegram, slack, webhook }: NotifySettings,
  chat: ChatStore,
  linkTo: LinkTo,
): Map<string, Channel> {
  const channels = new Map<ChannelName, Channel>();
  if (telegram) channels.set("telegram", telegramChannel(telegram, chat, linkTo));
  if (slack) channels.set("slack", slackChannel(slack, linkTo));
  if (webhook) channels.set("webhook", webhookChannel(webhook, linkTo));
  return channels;
}
