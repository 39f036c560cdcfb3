import { createHmac } from "node:crypto";
import * as z from "zod";
import { shorten } from "../../wording.ts";
import type { Failure } from "../notice.ts";
import type { TelegramSettings } from "../notify-settings.ts";
import { failureOf, postJson, unanswered } from "../post-json.ts";

const envelope = z.object({
  ok: z.boolean(),
  result: z.unknown().optional(),
  description: z.string().default(""),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
});

export type BotAnswer = { outcome: "sent"; result: unknown } | Failure;

/** Never throws. `waitsMs` is how long Telegram has been asked to hold its answer. */
export async function callBot(
  bot: TelegramSettings,
  method: string,
  body: object,
  waitsMs = 0,
): Promise<BotAnswer> {
  const answer = await postJson(new URL(`/bot${bot.token}/${method}`, bot.api), JSON.stringify(body), {
    waitsMs,
  });
  if (!answer) return unanswered("Telegram");
  const read = readEnvelope(answer.text);
  if (!read)
    return { outcome: "try_again", reason: `Telegram answered ${answer.status}, and could not be read` };
  if (read.ok) return { outcome: "sent", result: read.result };
  const description = read.description
    .replaceAll(bot.token.replace(/^\d+:/, ""), "…")
    .replaceAll(webhookSecret(bot), "…");
  return failureOf(
    { ...answer, retryAfterSeconds: read.parameters?.retry_after ?? answer.retryAfterSeconds },
    `Telegram answered ${answer.status} ${shorten(description, 200)}`,
  );
}

/** What Telegram must send with each update. Made from the token, it needs no setting and changes with it. */
export function webhookSecret({ token }: TelegramSettings): string {
  return createHmac("sha256", token).update("deckhand webhook").digest("hex");
}

function readEnvelope(text: string): z.infer<typeof envelope> | undefined {
  try {
    return envelope.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}
