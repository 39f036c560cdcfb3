import type { Database } from "../storage/database.ts";
import { isoTime } from "../wording.ts";

export const SPEND_TABLES = `
  CREATE TABLE task_spend (day TEXT PRIMARY KEY, usd REAL NOT NULL) WITHOUT ROWID;`;

const DAY_MS = 86_400_000;

/** What tasks have cost in each UTC day. */
export class Spend {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  today(): number {
    return this.#db.first<{ usd: number }>("SELECT usd FROM task_spend WHERE day = ?", day())?.usd ?? 0;
  }

  add(usd: number): void {
    this.#db.run(
      "INSERT INTO task_spend VALUES (?1, ?2) ON CONFLICT DO UPDATE SET usd = usd + ?2",
      day(),
      usd,
    );
  }
}

export function nextDayAt(now: number): number {
  return (Math.floor(now / DAY_MS) + 1) * DAY_MS;
}

function day(): string {
  return isoTime(Date.now()).slice(0, 10);
}
