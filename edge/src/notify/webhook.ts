import { createHmac } from "node:crypto";
import { isoTime } from "../wording.ts";
import type { Channel, LinkTo, Message } from "./notice.ts";
import type { WebhookSettings } from "./notify-settings.ts";
import { failureOf, postJson, unanswered } from "./post-json.ts";

export function webhookChannel({ url, secret, leastSeverity }: WebhookSettings, linkTo: LinkTo): Channel {
  return {
    gapMs: 100,
    leastSeverity,
    async send(message) {
      const body = JSON.stringify(bodyOf(message, linkTo));
      const timestamp = String(Math.floor(Date.now() / 1000));
      const signature = createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex");
      const headers = { "deckhand-timestamp": timestamp, "deckhand-signature": `sha256=${signature}` };
      const answer = await postJson(url, body, { headers });
      if (!answer) return unanswered("The webhook");
      return answer.status < 300
        ? { outcome: "sent" }
        : failureOf(answer, `The webhook answered ${answer.status}`);
    },
  };
}

function bodyOf(message: Message, linkTo: LinkTo): object {
  const { id, event, severity, title, text, host = null, container = null, incident = null } = message;
  return {
    id,
    event,
    at: isoTime(message.at),
    severity,
    title,
    text,
    url: linkTo(message.path),
    host,
    container,
    incident,
    notices: message.parts?.map((part) => bodyOf(part, linkTo)),
  };
}
