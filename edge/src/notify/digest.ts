import { SEVERITIES } from "../alerts/alert.ts";
import { count, shorten } from "../wording.ts";
import { type Message, toMessage } from "./notice.ts";

const LINES = 15;
const LINE_LENGTH = 150;

/** One message that stands for many, the most severe first. */
export function digestOf(messages: Message[]): Message {
  const rank = ({ severity }: Message): number => SEVERITIES.indexOf(severity);
  const sorted = messages.toSorted((one, other) => rank(one) - rank(other));
  const lines = sorted.slice(0, LINES).map(({ title }) => `• ${shorten(title, LINE_LENGTH)}`);
  const more = messages.length > LINES ? [`And ${messages.length - LINES} more.`] : [];
  const digest = toMessage({
    event: "digest",
    title: `Digest of ${count(messages.length, "notification")}`,
    text: [...lines, ...more].join("\n"),
    path: "/",
    severity: sorted[0]?.severity,
  });
  return { ...digest, parts: messages.map(inBrief) };
}

/** A thousand whole messages would make too large a row, and too large a request. */
function inBrief({ id, at, event, severity, path, incident, title, host, container }: Message): Message {
  const names = {
    host: host && shorten(host, LINE_LENGTH),
    container: container && shorten(container, LINE_LENGTH),
  };
  return { id, at, event, severity, path, incident, ...names, title: shorten(title, LINE_LENGTH), text: "" };
}
