import type { Database } from "./database.ts";

const SHOWN = 500;

export interface TimelineEntry {
  at: number;
  kind: string;
  text: string;
}

/** What happened to each incident and task, by its id. */
export class Timeline {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  add(subject: string, kind: string, text: string): void {
    const number = "(SELECT coalesce(max(number), 0) + 1 FROM timeline WHERE subject = ?1)";
    this.#db.run(`INSERT INTO timeline VALUES (?1, ${number}, ?2, ?3, ?4)`, subject, Date.now(), kind, text);
  }

  /** The newest entries, oldest first. */
  of(subject: string): TimelineEntry[] {
    const query = "SELECT at, kind, text FROM timeline WHERE subject = ? ORDER BY number DESC LIMIT ?";
    return this.#db.all<TimelineEntry>(query, subject, SHOWN).toReversed();
  }
}
