import * as z from "zod";
import { SEVERITIES, type Severity } from "../alerts/alert.ts";
import { readDuration } from "../durations.ts";
import { SettingsError, address, secret, text, variable } from "../variables.ts";

const MOST_SECONDS = 604_800;

/** In milliseconds, from a number of seconds or a time with its unit. */
function seconds(least: number, fallback: number): z.ZodType<number> {
  const error = `must be from ${least} to ${MOST_SECONDS} seconds, such as 90 or 5m`;
  return variable(
    z.coerce
      .string()
      .default(String(fallback))
      .transform((typed) => readDuration(typed) ?? readDuration(`${typed}s`) ?? -1)
      .refine((ms) => ms >= least * 1000 && ms <= MOST_SECONDS * 1000, error),
  );
}

const leastSeverity = variable(
  z
    .string()
    .toLowerCase()
    .default("info")
    .pipe(z.enum(SEVERITIES, `must be one of ${SEVERITIES.join(", ")}`)),
);

const hookAddress = address.refine((typed) => {
  const url = URL.parse(typed ?? "");
  return !url?.username && !url?.password;
}, "must hold no user or password");

const userIds = variable(
  z.coerce
    .string()
    .regex(/^[\d\s,;]*$/, "must be numeric user ids with commas between them, not @names")
    .default("")
    .transform((typed) => (typed.match(/\d+/g) ?? []).map(Number)),
);

export const notifyVariables = z.object({
  DECKHAND_TELEGRAM_TOKEN: variable(
    z
      .string()
      .regex(/^\d+:[\w-]+$/, "must be a bot's token: digits, a colon, then letters")
      .optional(),
  ),
  DECKHAND_TELEGRAM_CHAT: text,
  DECKHAND_TELEGRAM_API: address,
  DECKHAND_TELEGRAM_USERS: userIds,
  DECKHAND_TELEGRAM_SEVERITY: leastSeverity,
  DECKHAND_SLACK_URL: hookAddress,
  DECKHAND_SLACK_SEVERITY: leastSeverity,
  DECKHAND_WEBHOOK_URL: hookAddress,
  DECKHAND_WEBHOOK_SECRET: secret,
  DECKHAND_WEBHOOK_SEVERITY: leastSeverity,
  DECKHAND_GRACE_SECONDS: seconds(0, 20),
  DECKHAND_REMIND_SECONDS: seconds(0, 3600),
  DECKHAND_HOST_SILENT_SECONDS: seconds(1, 120),
  DECKHAND_DIGEST_SECONDS: seconds(1, 60),
});
type Values = z.infer<typeof notifyVariables>;

export interface TelegramSettings {
  token: string;
  chat: string;
  api: string;
  /** Who may press a button. With nobody, messages have none. */
  users: number[];
  leastSeverity: Severity;
}

export interface SlackSettings {
  url: string;
  leastSeverity: Severity;
}

export interface WebhookSettings {
  url: string;
  secret: string;
  leastSeverity: Severity;
}

export interface NotifySettings {
  telegram: TelegramSettings | null;
  slack: SlackSettings | null;
  webhook: WebhookSettings | null;
  graceMs: number;
  /** Until the first reminder. Zero for none. */
  remindMs: number;
  hostSilentMs: number;
  digestMs: number;
}

export function readNotifySettings(values: Values): NotifySettings {
  const { DECKHAND_SLACK_URL: slackUrl } = values;
  return {
    telegram: readTelegramSettings(values),
    slack: slackUrl ? { url: slackUrl, leastSeverity: values.DECKHAND_SLACK_SEVERITY } : null,
    webhook: readWebhookSettings(values),
    graceMs: values.DECKHAND_GRACE_SECONDS,
    remindMs: values.DECKHAND_REMIND_SECONDS,
    hostSilentMs: values.DECKHAND_HOST_SILENT_SECONDS,
    digestMs: values.DECKHAND_DIGEST_SECONDS,
  };
}

function readTelegramSettings(values: Values): TelegramSettings | null {
  const { DECKHAND_TELEGRAM_TOKEN: token, DECKHAND_TELEGRAM_CHAT: chat } = values;
  if (!token && !chat) return null;
  if (!token || !chat)
    throw new SettingsError("Set both DECKHAND_TELEGRAM_TOKEN and DECKHAND_TELEGRAM_CHAT, or neither.");
  return {
    token,
    chat,
    api: values.DECKHAND_TELEGRAM_API ?? "https://api.telegram.org",
    users: values.DECKHAND_TELEGRAM_USERS,
    leastSeverity: values.DECKHAND_TELEGRAM_SEVERITY,
  };
}

function readWebhookSettings(values: Values): WebhookSettings | null {
  const { DECKHAND_WEBHOOK_URL: url, DECKHAND_WEBHOOK_SECRET: key } = values;
  if (!url && !key) return null;
  if (!url || !key)
    throw new SettingsError("Set both DECKHAND_WEBHOOK_URL and DECKHAND_WEBHOOK_SECRET, or neither.");
  return { url, secret: key, leastSeverity: values.DECKHAND_WEBHOOK_SEVERITY };
}
