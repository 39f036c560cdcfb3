import { log } from "../log.ts";
import { nextBeat } from "./beat.ts";
import type { Database } from "./database.ts";

export const JOB_TABLES = `
  CREATE TABLE jobs (
    kind TEXT NOT NULL, subject TEXT NOT NULL, due_at INTEGER NOT NULL,
    PRIMARY KEY (kind, subject)
  ) WITHOUT ROWID;
  CREATE INDEX jobs_by_due ON jobs (due_at);`;

const RETRY_MS = 30_000;

/** Does one step, and gives the time of the next, or null for none. It may run twice, so it must be safe to repeat. */
export type JobStep = (subject: string) => Promise<number | null> | number | null;

interface Job<Kind> {
  kind: Kind;
  subject: string;
  due_at: number;
}

/**
 * Durable work. A job's row stays until its step ends, so a crash repeats the step. An object has
 * one instance, so a lease lives in memory, and the alarm that renews it also recovers from its loss.
 */
export class Jobs<Kind extends string> {
  readonly #db: Database;
  readonly #storage: DurableObjectStorage;
  readonly #steps: Record<Kind, JobStep>;
  readonly #leased = new Set<string>();
  /** Every job due up to here has been started, so a long queue is never read twice. */
  #startedUpTo = 0;
  #alarmAt: number | null;
  #startQueued = false;

  /** `alarmAt` is the alarm that was set before the object slept, if that is known. */
  constructor(
    db: Database,
    storage: DurableObjectStorage,
    alarmAt: number | null,
    steps: Record<Kind, JobStep>,
  ) {
    this.#alarmAt = alarmAt !== null && alarmAt > Date.now() ? alarmAt : null;
    this.#db = db;
    this.#storage = storage;
    this.#steps = steps;
  }

  /** Call it inside the transaction that makes the work necessary. A step under way is followed by another. */
  schedule(kind: Kind, subject: string, dueAt = Date.now()): void {
    this.#db.run(
      "INSERT INTO jobs VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET due_at = excluded.due_at",
      kind,
      subject,
      Math.max(Math.ceil(dueAt), this.#startedUpTo + 1),
    );
    this.wake();
  }

  /** Like `schedule`, but a job that is waiting keeps its time. */
  ensure(kind: Kind, subject: string): void {
    if (this.#leased.has(`${kind}:${subject}`) || !this.isScheduled(kind, subject))
      this.schedule(kind, subject);
  }

  isScheduled(kind: Kind, subject: string): boolean {
    return this.#dueAt(kind, subject) !== undefined;
  }

  /** Starts what is due, once the current transaction has ended. */
  wake(): void {
    if (this.#startQueued) return;
    this.#startQueued = true;
    queueMicrotask(() => this.#startDue());
  }

  onAlarm(): void {
    // The runtime's clock for alarms may be a little ahead of ours.
    const firedFor = this.#alarmAt ?? 0;
    this.#alarmAt = null;
    this.#startDue(firedFor <= Date.now() + 50 ? firedFor : 0);
  }

  #startDue(atLeastUpTo = 0): void {
    this.#startQueued = false;
    if (this.#db.isRetired) return;
    const upTo = Math.max(Date.now(), this.#startedUpTo + 1, atLeastUpTo);
    const due = this.#db.all<Job<Kind>>(
      "SELECT * FROM jobs WHERE due_at > ? AND due_at <= ? ORDER BY due_at",
      this.#startedUpTo,
      upTo,
    );
    this.#startedUpTo = upTo;
    // Never awaited: a slow step would make every other deadline late.
    for (const job of due) void this.#run(job);
    this.#setAlarm();
  }

  async #run({ kind, subject, due_at }: Job<Kind>): Promise<void> {
    const lease = `${kind}:${subject}`;
    if (this.#leased.has(lease)) return;
    this.#leased.add(lease);
    const next = await (async () => this.#steps[kind](subject))().catch((error: unknown) => {
      log("error", "a job failed and will be tried again", { kind, subject, error: String(error) });
      return Date.now() + RETRY_MS;
    });
    this.#leased.delete(lease);
    if (this.#db.isRetired) return;

    const askedMeanwhile = this.#dueAt(kind, subject);
    const earliest = Math.min(
      next ?? Infinity,
      askedMeanwhile === due_at ? Infinity : (askedMeanwhile ?? Infinity),
    );
    if (earliest === Infinity) this.#db.run("DELETE FROM jobs WHERE kind = ? AND subject = ?", kind, subject);
    else this.schedule(kind, subject, earliest);
    if (!this.#startQueued) this.#setAlarm();
  }

  #dueAt(kind: Kind, subject: string): number | undefined {
    return this.#db.first<Job<Kind>>("SELECT due_at FROM jobs WHERE kind = ? AND subject = ?", kind, subject)
      ?.due_at;
  }

  #setAlarm(): void {
    const waiting = this.#db.first<Job<Kind>>(
      "SELECT due_at FROM jobs WHERE due_at > ? ORDER BY due_at LIMIT 1",
      this.#startedUpTo,
    );
    const isWorking = this.#leased.size > 0;
    const at = Math.min(waiting?.due_at ?? Infinity, isWorking ? nextBeat(this.#startedUpTo) : Infinity);
    // Setting an alarm is a billed write. One that rings early does no harm, unless it wakes the object for nothing.
    if (at === Infinity || at === this.#alarmAt || (isWorking && at > (this.#alarmAt ?? Infinity))) return;
    this.#alarmAt = at;
    void this.#storage.setAlarm(at);
  }
}
