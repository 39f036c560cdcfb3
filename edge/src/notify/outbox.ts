import { log } from "../log.ts";
import type { Database } from "../storage/database.ts";
import type { Channel, Delivery, Notice } from "./notice.ts";

export const OUTBOX_TABLES = `
  CREATE TABLE outbox (
    number INTEGER PRIMARY KEY, channel TEXT NOT NULL, posted_at INTEGER NOT NULL, failures INTEGER NOT NULL,
    notice TEXT NOT NULL
  );`;

const GIVE_UP_MS = 86_400_000;
const LONGEST_WAIT_MS = 300_000;
const NOT_SET_UP: Delivery = { outcome: "refused", reason: "the channel is no longer set up" };

interface Row {
  number: number;
  posted_at: number;
  failures: number;
  notice: string;
}

/** Notices, stored with the change that caused them and sent in order. A channel that is down delays only itself. */
export class Outbox {
  readonly #db: Database;
  readonly #channels: Record<string, Channel>;
  readonly #onPost: (channel: string) => void;
  readonly #quietUntil = new Map<string, number>();

  constructor(db: Database, channels: Record<string, Channel>, onPost: (channel: string) => void) {
    this.#db = db;
    this.#channels = channels;
    this.#onPost = onPost;
  }

  post(notice: Notice): void {
    log("warn", notice.title, { text: notice.text });
    for (const channel of Object.keys(this.#channels)) {
      this.#db.run(
        "INSERT INTO outbox VALUES (NULL, ?, ?, 0, ?)",
        channel,
        Date.now(),
        JSON.stringify(notice),
      );
      this.#onPost(channel);
    }
  }

  /** Sends a channel's oldest notice, and gives the time to look at that channel again. */
  async deliverNext(name: string): Promise<number | null> {
    const quietUntil = this.#quietUntil.get(name) ?? 0;
    if (quietUntil > Date.now()) return quietUntil;
    const channel = this.#channels[name];
    const row = this.#db.first<Row>("SELECT * FROM outbox WHERE channel = ? ORDER BY number LIMIT 1", name);
    if (!row) return null;
    const delivery = channel ? await channel.send(JSON.parse(row.notice) as Notice) : NOT_SET_UP;
    if (delivery.outcome === "try_again" && Date.now() - row.posted_at < GIVE_UP_MS) {
      log("warn", "a notification will be tried again", { channel: name, reason: delivery.reason });
      this.#db.run("UPDATE outbox SET failures = failures + 1 WHERE number = ?", row.number);
      return this.#pause(name, delivery.afterMs ?? Math.min(1000 * 2 ** row.failures, LONGEST_WAIT_MS));
    }
    if (delivery.outcome !== "sent")
      log("error", "a notification was dropped", { channel: name, reason: delivery.reason });
    this.#db.run("DELETE FROM outbox WHERE number = ?", row.number);
    return this.#pause(name, channel?.gapMs ?? 0);
  }

  #pause(name: string, ms: number): number {
    const until = Date.now() + ms;
    this.#quietUntil.set(name, until);
    return until;
  }
}
