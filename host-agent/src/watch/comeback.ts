import { MAX_REPORTED_NAMES } from "@deckhand/shared/reports";
import type { RunDocker } from "../docker/processes.ts";
import { log } from "../log.ts";
import type { DaemonClock } from "./daemon.ts";
import type { Ledger } from "./ledger.ts";
import { isAlive } from "./scope.ts";
import type { Spool } from "./spool.ts";
import type { Stirrer } from "./stirrer.ts";
import { listAll } from "./survey.ts";
import { newTrack } from "./track.ts";

interface Parts {
  graceMs: number;
  docker: RunDocker;
  clock: DaemonClock;
  ledger: Ledger;
  spool: Spool;
  stirrer: Stirrer;
}

/** Notices a reboot or a restart of the daemon, and reports what has not come back from it. */
export class Comeback {
  readonly #parts: Parts;
  #timer: NodeJS.Timeout | undefined;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  resume(daemonLife: string): void {
    const { ledger, clock } = this.#parts;
    if (ledger.daemonLife !== null && ledger.daemonLife !== daemonLife) {
      for (const [id, { name, shouldRun }] of ledger.tracks) {
        if (shouldRun) ledger.awaited.add(name);
        ledger.tracks.set(id, newTrack(name, clock.now()));
      }
      log("info", "the Docker daemon has restarted", { wereRunning: ledger.awaited.size });
    }
    ledger.daemonLife = daemonLife;
    ledger.writer.soon();
    if (ledger.awaited.size > 0) this.#wait();
  }

  /** While Docker cannot be followed, nothing is known to have had its time. */
  pause(): void {
    clearTimeout(this.#timer);
  }

  #wait(): void {
    this.pause();
    this.#timer = setTimeout(() => void this.#report(), this.#parts.graceMs).unref();
  }

  async #report(): Promise<void> {
    const { docker, ledger, spool, stirrer } = this.#parts;
    const listed = await listAll(docker);
    if (!listed.ok) return this.#wait();
    // One that no longer exists was removed by somebody.
    const down = listed.value.filter(({ name, status }) => ledger.awaited.has(name) && !isAlive(status));
    const names = down.map(({ name }) => name).sort();
    const containers = names.slice(0, MAX_REPORTED_NAMES);
    if (names.length > 0) spool.add({ kind: "not_back", at: Date.now(), containers, total: names.length });
    for (const name of containers) stirrer.noteReported(name, true);
    ledger.awaited.clear();
    ledger.writer.now();
  }
}
