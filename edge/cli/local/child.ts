import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import type { Lifetime } from "./lifetime.ts";

const STOP_DEADLINE_MS = 5000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;

export interface Child {
  process: ChildProcess;
  /** Says how it ended, once it and everything that it started are gone. */
  ended: Promise<string>;
  stop: () => Promise<void>;
}

/**
 * Runs Node in a process group of its own, so that Ctrl-C reaches only us and we choose the order of stopping.
 * The child watches its IPC channel, which closes even when we are killed.
 */
export function startChild(args: string[], env: NodeJS.ProcessEnv, onLine: (line: string) => void): Child {
  const child = spawn(process.execPath, args, {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  for (const input of [child.stdout, child.stderr]) {
    if (input) createInterface({ input }).on("line", (line) => line.trim() && onLine(line));
  }
  child.on("error", (error) => onLine(error.message));
  child.once("exit", () => child.pid !== undefined && killGroup(child.pid));
  const ended = new Promise<string>((resolve) => {
    child.once("close", (code, signal) => resolve(signal ?? `exit code ${code}`));
  });
  const stop = async (): Promise<void> => {
    child.kill("SIGTERM");
    const deadline = setTimeout(() => child.kill("SIGKILL"), STOP_DEADLINE_MS);
    await ended;
    clearTimeout(deadline);
  };
  return { process: child, ended, stop };
}

/** False when there is no such group of ours. */
export function killGroup(leader: number): boolean {
  try {
    return process.kill(-leader, "SIGKILL");
  } catch {
    return false;
  }
}

/** Starts a child, and another whenever it dies, until the lifetime ends. Returns the first. */
export function keepRunning(start: () => Child, onDeath: (how: string) => void, lifetime: Lifetime): Child {
  lifetime.signal.throwIfAborted();
  let child = start();
  lifetime.atEnd(() => child.stop());

  const watch = async (): Promise<void> => {
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const startedAt = Date.now();
      const how = await child.ended;
      if (lifetime.signal.aborted) return;
      if (Date.now() - startedAt > LONGEST_PAUSE_MS) pause = FIRST_PAUSE_MS;
      onDeath(how);
      await sleep(pause, undefined, { signal: lifetime.signal }).catch(() => undefined);
      if (lifetime.signal.aborted) return;
      child = start();
    }
  };
  void watch();
  return child;
}
