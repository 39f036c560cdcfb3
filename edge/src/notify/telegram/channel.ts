import * as z from "zod";
import { type Button, type Channel, type Delivery, type LinkTo, type Message, escaped } from "../notice.ts";
import type { TelegramSettings } from "../notify-settings.ts";
import { callBot } from "./bot-api.ts";
import type { ChatStore } from "./chat-store.ts";

const sentMessage = z.object({ message_id: z.number() });

/** A word that Telegram would make into a link, a mention or a command, unless it is marked as code. */
const LIVE_WORD = /[@/]|[\p{L}\p{N}]\.[\p{L}\p{N}]/u;

export function telegramChannel(bot: TelegramSettings, chat: ChatStore, linkTo: LinkTo): Channel {
  const buttonsOf = ({ buttons = [] }: Message): Button[] => (bot.users.length > 0 ? buttons : []);

  const bodyOf = (message: Message): object => ({
    chat_id: bot.chat,
    text: html(message, linkTo(message.path)),
    parse_mode: "HTML",
    link_preview_options: { is_disabled: true },
    reply_markup: {
      inline_keyboard: buttonsOf(message).map(({ label, data }) => [{ text: label, callback_data: data }]),
    },
  });

  const remember = (message: Message, messageId: number | undefined): void => {
    if (!message.incident) return;
    if (message.isOver || messageId === undefined) chat.forget(message.incident);
    else chat.keep(message.incident, messageId, buttonsOf(message).length > 0);
  };

  async function send(message: Message): Promise<Delivery> {
    const answer = await callBot(bot, "sendMessage", bodyOf(message));
    if (answer.outcome === "sent") remember(message, sentMessage.safeParse(answer.result).data?.message_id);
    return answer;
  }

  async function edit(message: Message): Promise<Delivery> {
    const messageId = chat.messageOf(message.incident ?? "");
    const answer = await callBot(bot, "editMessageText", { ...bodyOf(message), message_id: messageId });
    if (answer.outcome === "try_again") return answer;
    const isShown = answer.outcome === "sent" || answer.reason.includes("message is not modified");
    remember(message, isShown ? messageId : undefined);
    // Someone deleted the message, so what comes next is sent as a new one.
    return isShown || answer.reason.includes("message to edit not found") ? { outcome: "sent" } : answer;
  }

  return {
    gapMs: 1000,
    leastSeverity: bot.leastSeverity,
    send,
    editor: { edit, hasMessage: (incident) => chat.messageOf(incident) !== undefined },
  };
}

function html({ title, text }: Message, link: string | null): string {
  // Code cannot be inside bold.
  const heading = `<b>${inert(title, (code) => `</b>${code}<b>`)}</b>`.replaceAll("<b></b>", "");
  return [heading, inert(text), link && escaped(link)].filter(Boolean).join("\n");
}

function inert(text: string, around = (code: string): string => code): string {
  return escaped(text).replaceAll(/\S+/g, (word) =>
    LIVE_WORD.test(word) ? around(`<code>${word}</code>`) : word,
  );
}
