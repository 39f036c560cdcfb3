import type { Database } from "../storage/database.ts";
import { digest, newSecret } from "../storage/ids.ts";

export const PASS_TABLES = `
  CREATE TABLE passes (hash TEXT PRIMARY KEY, name TEXT NOT NULL, expires_at INTEGER NOT NULL) WITHOUT ROWID;`;

export const PASS_LIFETIME_MS = { link: 12 * 3_600_000, session: 30 * 86_400_000 } as const;
type PassKind = keyof typeof PASS_LIFETIME_MS;

/** Sign-in links and sessions. Each is hashed with the token that granted it, so a new token ends them all. */
export class Passes {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  issue(kind: PassKind, grantedBy: string, name: string): { code: string; expiresAt: number } {
    const code = newSecret();
    const expiresAt = Date.now() + PASS_LIFETIME_MS[kind];
    this.#db.run("DELETE FROM passes WHERE expires_at < ?", Date.now());
    this.#db.run("INSERT INTO passes VALUES (?, ?, ?)", hash(kind, grantedBy, code), name, expiresAt);
    return { code, expiresAt };
  }

  /** The name of the person who holds a pass that is still good. */
  holder(kind: PassKind, grantedBy: string, code: string): string | undefined {
    return this.#db.first<{ name: string }>(
      "SELECT name FROM passes WHERE hash = ? AND expires_at > ?",
      hash(kind, grantedBy, code),
      Date.now(),
    )?.name;
  }

  revoke(kind: PassKind, grantedBy: string, code: string): void {
    this.#db.run("DELETE FROM passes WHERE hash = ?", hash(kind, grantedBy, code));
  }
}

function hash(kind: PassKind, grantedBy: string, code: string): string {
  return digest(JSON.stringify([kind, grantedBy, code]));
}
