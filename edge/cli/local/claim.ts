import { mkdirSync, rmSync } from "node:fs";
import type { DatabaseSync } from "node:sqlite";
import type { DataFolder } from "./data-folder.ts";
import type { Lifetime } from "./lifetime.ts";

const SQLITE_BUSY = 5;

/** Makes this the only `start` on the folder. SQLite's lock is the kernel's, so it dies with the process. */
export function claimDataFolder(data: DataFolder, lifetime: Lifetime): void {
  mkdirSync(data.root, { recursive: true, mode: 0o700 });
  const lock = openDatabase(data.lock);
  lifetime.atEnd(() => lock.close());
  try {
    lock.exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    if (!(error instanceof Error && "errcode" in error && error.errcode === SQLITE_BUSY)) throw error;
    throw new Error(
      `Deckhand is already running from ${data.root}. Stop it, or set DECKHAND_DATA to another folder.`,
    );
  }
  // Scripts read this file as "it is ready", so one from a killed run must go first.
  rmSync(data.local, { force: true });
}

function openDatabase(path: string): DatabaseSync {
  // Node 22 prints a warning on loading this module, and a user can do nothing about it.
  process.removeAllListeners("warning");
  return new (process.getBuiltinModule("node:sqlite").DatabaseSync)(path);
}
