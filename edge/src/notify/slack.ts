import { type Channel, type LinkTo, type Message, escaped } from "./notice.ts";
import type { SlackSettings } from "./notify-settings.ts";
import { failureOf, postJson, unanswered } from "./post-json.ts";

const HEADER_LENGTH = 150;
const SECTION_LENGTH = 3000;

export function slackChannel({ url, leastSeverity }: SlackSettings, linkTo: LinkTo): Channel {
  return {
    gapMs: 1000,
    leastSeverity,
    async send(message) {
      const answer = await postJson(url, JSON.stringify(bodyOf(message, linkTo(message.path))));
      if (!answer) return unanswered("Slack");
      const word = answer.text.trim();
      if (answer.status === 200 && word === "ok") return { outcome: "sent" };
      // Slack's errors are single words. Anything else is another server's page, which may quote the URL.
      const code = /^[a-z_]{1,60}$/.test(word) && !url.includes(word) ? ` ${word}` : "";
      return failureOf(answer, `Slack answered ${answer.status}${code}`);
    },
  };
}

function bodyOf({ title, text }: Message, link: string | null): object {
  return {
    // What a phone's notification shows.
    text: escaped([title, text, link].filter(Boolean).join("\n")),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: "header", text: plain(title, HEADER_LENGTH) },
      ...(text ? [{ type: "section", text: plain(text, SECTION_LENGTH) }] : []),
      ...(link ? [{ type: "section", text: { type: "mrkdwn", text: `<${link}|Open in Deckhand>` } }] : []),
    ],
  };
}

/** Slack counts the escaped text, so the cut comes after, and takes with it any entity that it splits. */
function plain(text: string, length: number): object {
  const whole = escaped(text);
  const cut = whole.slice(0, length - 1).replace(/&[a-z]{0,3}$/, "");
  return { type: "plain_text", text: whole.length > length ? `${cut.toWellFormed()}…` : whole, emoji: false };
}
