import type { Settings } from "../settings.ts";
import type { Channel } from "./notice.ts";
import { telegramChannel } from "./telegram.ts";

/** The channels that are set up, by the name that the outbox stores. */
export function channelsOf({ telegram, publicOrigin }: Settings): Record<string, Channel> {
  return { ...(telegram && { telegram: telegramChannel(telegram, publicOrigin) }) };
}
