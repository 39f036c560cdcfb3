import { once } from "node:events";
import { messageOf, warn } from "../terminal.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** What a long-running command has started, so that all of it ends, newest first, however the command ends. */
export class Lifetime {
  readonly #ending = new AbortController();
  readonly #cleanUps: (() => unknown)[] = [];
  readonly signal: AbortSignal = this.#ending.signal;

  /** Runs `work`, waits for a signal to stop, and cleans up. Throws only if `work` fails before that signal. */
  static async untilSignal(work: (lifetime: Lifetime) => Promise<void>): Promise<void> {
    const lifetime = new Lifetime();
    const stopped = once(lifetime.signal, "abort");
    // Repeats are ignored: package runners pass on a Ctrl-C that the terminal has already sent.
    for (const name of STOP_SIGNALS) process.on(name, () => lifetime.#ending.abort());
    try {
      await work(lifetime);
      await stopped;
    } catch (error) {
      if (!lifetime.signal.aborted) throw error;
    } finally {
      await lifetime.#end();
    }
  }

  atEnd(cleanUp: () => unknown): void {
    this.#cleanUps.unshift(cleanUp);
  }

  async #end(): Promise<void> {
    this.#ending.abort();
    for (const cleanUp of this.#cleanUps) {
      try {
        await cleanUp();
      } catch (error) {
        warn(`deckhand: while stopping: ${messageOf(error)}`);
      }
    }
  }
}
