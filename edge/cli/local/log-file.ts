import { appendFileSync, renameSync, statSync } from "node:fs";
import * as z from "zod";
import { parseJson } from "../../src/parse-json.ts";
import { oneLine, warn } from "../terminal.ts";

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_SHOWN_CHARACTERS = 500;

const logEntry = z.looseObject({ level: z.string(), message: z.string() });
export type LogEntry = z.infer<typeof logEntry>;
export type LogSource = "edge" | "agent";

/** A child's line of output. One that is not a JSON log line, such as a crash's trace, counts as an error. */
export function readLogLine(line: string): LogEntry {
  return logEntry.safeParse(parseJson(line)).data ?? { level: "error", message: line };
}

export function isTrouble({ level }: LogEntry): boolean {
  return level === "warn" || level === "error";
}

export function describeEntry({ at: _at, level: _level, message, ...fields }: LogEntry): string {
  const details = Object.entries(fields).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return oneLine([message, ...details].join(" "));
}

/** The edge's and the agent's JSON lines, in one file with one older file beside it. */
export class LogFile {
  readonly #path: string;
  readonly #maxBytes: number;

  constructor(path: string, maxBytes: number = MAX_BYTES) {
    this.#path = path;
    this.#maxBytes = maxBytes;
  }

  /** Stores the entry, and shows it too if it is a warning or an error. */
  report(source: LogSource, entry: LogEntry): void {
    this.store(source, entry);
    if (isTrouble(entry)) warn(`${source}: ${describeEntry(entry).slice(0, MAX_SHOWN_CHARACTERS)}`);
  }

  store(source: LogSource, entry: LogEntry): void {
    const line = `${JSON.stringify({ at: new Date().toISOString(), from: source, ...entry })}\n`;
    try {
      const size = statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0;
      if (size >= this.#maxBytes) renameSync(this.#path, `${this.#path}.1`);
      appendFileSync(this.#path, line, { mode: 0o600 });
    } catch {
      // A full disk is when Deckhand is needed most, so losing a line must not end it.
    }
  }
}
