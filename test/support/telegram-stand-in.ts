import { type Reply, serveJson } from "./loopback-server.ts";

const TOKEN = "1234567:dummy-telegram-token";
const CHAT = "-100200";

/** Answers `sendMessage` as the Bot API does, and refuses what it refuses. */
export async function startTelegram() {
  /** As a person would read them. */
  const messages: string[] = [];
  /** Played, one a request, before it answers well again. */
  const faults: Reply[] = [];
  const refuse = (status: number, description: string) => ({
    status,
    body: { ok: false, error_code: status, description },
  });

  const server = await serveJson((request, body) => {
    const fault = faults.shift();
    if (fault) return fault;
    if (!request.url?.startsWith(`/bot${TOKEN}/`)) return refuse(401, "Unauthorized");
    if (request.url !== `/bot${TOKEN}/sendMessage`) return refuse(404, "Not Found");
    const { chat_id, text, parse_mode } = JSON.parse(body);
    if (String(chat_id) !== CHAT) return refuse(400, "Bad Request: chat not found");
    const read = parse_mode === "HTML" ? readHtml(text) : text;
    if (read === undefined) return refuse(400, "Bad Request: can't parse entities");
    if (read.length > 4096) return refuse(400, "Bad Request: message is too long");
    messages.push(read);
    return { body: { ok: true, result: { message_id: messages.length } } };
  });
  const env = {
    DECKHAND_TELEGRAM_API: server.url,
    DECKHAND_TELEGRAM_TOKEN: TOKEN,
    DECKHAND_TELEGRAM_CHAT: CHAT,
  };
  return { ...server, env, messages, faults };
}

function readHtml(html: string) {
  const bare = html.replaceAll(/<(b|i|code|pre)>([^<>]*)<\/\1>/g, "$2");
  if (/[<>]|&(?!amp;|lt;|gt;|quot;)/.test(bare)) return undefined;
  return bare
    .replaceAll("&lt;", "<")
    .replaceAll("&gt;", ">")
    .replaceAll("&quot;", '"')
    .replaceAll("&amp;", "&");
}
