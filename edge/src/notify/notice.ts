import { type Severity, worseSeverity } from "../alerts/alert.ts";
import { newId } from "../storage/ids.ts";
import { printable, shorten } from "../wording.ts";

// With the link, these fit Telegram's 4,096 characters.
const TITLE_LENGTH = 250;
export const TEXT_LENGTH = 3200;

export interface Button {
  label: string;
  data: string;
}

/** Something that a person should hear of. Its words are plain text. */
export interface Notice {
  title: string;
  text: string;
  /** The page that says more. */
  path: string;
  /** Left out, `warning`. Good news has the severity of the bad news that it ends, so that it reaches the same people. */
  severity?: Severity;
  /** What silences are matched with. */
  host?: string | null;
  container?: string | null;
  /** Its kind, for programs. */
  event?: string;
  /** Of the notices on one topic, a silence keeps only the latest. */
  topic?: string;
  /** It is the last word on its topic or incident. */
  isOver?: boolean;
  incident?: string;
  buttons?: Button[];
}

/** A notice as the outbox keeps it. */
export interface Message extends Notice {
  /** The same on every channel and at every try. */
  id: string;
  at: number;
  severity: Severity;
  event: string;
  /** What a digest stands for. */
  parts?: Message[];
}

export type Failure =
  /** `reason` never holds a secret. */
  | { outcome: "refused"; reason: string }
  /** `afterMs` is the wait that the other side asked for. */
  | { outcome: "try_again"; reason: string; afterMs?: number };

export type Delivery = { outcome: "sent" } | Failure;

/** The address of a page, where Deckhand knows its own. */
export type LinkTo = (path: string) => string | null;

/** Its calls never throw. */
export interface Channel {
  /** The least time between two messages. */
  gapMs: number;
  leastSeverity: Severity;
  send: (message: Message) => Promise<Delivery>;
  /** Where an incident's message can be changed after it is sent. */
  editor?: {
    hasMessage: (incident: string) => boolean;
    edit: (message: Message) => Promise<Delivery>;
  };
}

export function toMessage(notice: Notice): Message {
  return {
    ...notice,
    id: newId(),
    at: Date.now(),
    severity: notice.severity ?? "warning",
    event: notice.event ?? "notice",
    title: shorten(printable(notice.title).toWellFormed().replaceAll(/\s+/g, " "), TITLE_LENGTH),
    text: shorten(printable(notice.text).toWellFormed(), TEXT_LENGTH),
  };
}

export function reaches(severity: Severity, { leastSeverity }: Channel): boolean {
  return worseSeverity(severity, leastSeverity) === severity;
}

/** Both Telegram's HTML and Slack's text give a meaning to these three, and to no others. */
export function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
