import * as z from "zod";
import type { TelegramSettings } from "../settings.ts";
import { shorten } from "../wording.ts";
import type { Channel, Delivery, Notice } from "./notice.ts";

const DEADLINE_MS = 10_000;
// A message holds 4,096 characters, counted after its markup is read.
const TITLE_LENGTH = 300;
const TEXT_LENGTH = 3200;

const answer = z.object({
  ok: z.boolean(),
  description: z.string().optional(),
  parameters: z.object({ retry_after: z.number().optional() }).optional(),
});

export function telegramChannel(settings: TelegramSettings, publicOrigin: string | undefined): Channel {
  return { gapMs: 1000, send: (notice) => sendMessage(settings, html(notice, publicOrigin)) };
}

async function sendMessage({ api, token, chat }: TelegramSettings, text: string): Promise<Delivery> {
  try {
    const response = await fetch(new URL(`/bot${token}/sendMessage`, api), {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({
        chat_id: chat,
        text,
        parse_mode: "HTML",
        link_preview_options: { is_disabled: true },
      }),
      signal: AbortSignal.timeout(DEADLINE_MS),
    });
    const { ok, description = "", parameters } = answer.parse(await response.json());
    if (ok) return { outcome: "sent" };
    const reason = `Telegram answered ${response.status} ${shorten(description.replaceAll(token, "…"), 200)}`;
    if (response.status < 500 && response.status !== 429) return { outcome: "refused", reason };
    return {
      outcome: "try_again",
      reason,
      afterMs: parameters?.retry_after && parameters.retry_after * 1000,
    };
  } catch {
    // The error may quote the URL, which holds the token.
    return { outcome: "try_again", reason: "Telegram gave no answer that could be read" };
  }
}

function html({ title, text, path }: Notice, publicOrigin: string | undefined): string {
  const lines = [`<b>${escaped(shorten(title, TITLE_LENGTH))}</b>`, escaped(shorten(text, TEXT_LENGTH))];
  return [...lines, ...(publicOrigin ? [escaped(publicOrigin + path)] : [])].join("\n");
}

function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
