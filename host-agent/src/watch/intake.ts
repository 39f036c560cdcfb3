import type { RunDocker } from "../docker/processes.ts";
import type { NameLists } from "../policy/name-lists.ts";
import type { Comeback } from "./comeback.ts";
import type { ContainerEvent } from "./events.ts";
import type { Listener } from "./follower.ts";
import { Lanes } from "./lanes.ts";
import type { Ledger } from "./ledger.ts";
import { lingerMs } from "./linger.ts";
import { type Snapshot, timeOf } from "./missed.ts";
import type { Recorder } from "./recorder.ts";
import { isAlive, isWatchedName } from "./scope.ts";
import { inspectEach, listAll } from "./survey.ts";
import { newTrack } from "./track.ts";

const MAX_TRACKS = 2000;

/** An event with the number of breaks before it, a look at the container, or word that it has gone. */
type Item = { event: ContainerEvent; breaks: number } | { snapshot: Snapshot } | { gone: true };

interface Parts {
  lists: NameLists;
  docker: RunDocker;
  ledger: Ledger;
  recorder: Recorder;
  comeback: Comeback;
}

/** Sorts what Docker tells by container, and hands it to the recorder in order. */
export class Intake implements Listener {
  readonly #parts: Parts;
  readonly #lanes = new Lanes<Item>({
    lingerMs: (id, items) => {
      const track = this.#parts.ledger.tracks.get(id);
      const events = items.flatMap((item) => ("event" in item ? item.event : []));
      return track ? lingerMs(track, events) : 0;
    },
    handle: (id, items) => this.#handle(id, items),
  });
  #breaks = 0;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  resumed(daemonLife: string): void {
    this.#parts.comeback.resume(daemonLife);
  }

  broke(): void {
    this.#breaks++;
    this.#parts.comeback.pause();
  }

  take(event: ContainerEvent): void {
    const { lists, ledger } = this.#parts;
    if (!ledger.tracks.has(event.id)) {
      if (!isWatchedName(lists, event.name)) return;
      this.#beginTrack(event.id, event.name, event.at - 1);
    }
    void this.#lanes.add(event.id, { event, breaks: this.#breaks });
  }

  async catchUp(since: number, until: number): Promise<boolean> {
    const { lists, docker, ledger } = this.#parts;
    const listed = await listAll(docker);
    if (!listed.ok) return false;
    const ids = new Set(listed.value.filter(({ name }) => isWatchedName(lists, name)).map(({ id }) => id));
    for (const id of ledger.tracks.keys()) if (!ids.has(id)) void this.#lanes.add(id, { gone: true });

    return inspectEach(docker, [...ids], async (containers) => {
      const handled = containers.map(async (container) => {
        const { id, name, status, finishedAt } = container.state;
        const isNew = !ledger.tracks.has(id);
        if (isNew && !isAlive(status) && timeOf(finishedAt) <= since) return;
        if (isNew) this.#beginTrack(id, name, since);
        await this.#lanes.add(id, { snapshot: { container, until, isNew } });
      });
      await Promise.all(handled);
    });
  }

  #beginTrack(id: string, name: string, accountedAt: number): void {
    const { ledger, recorder } = this.#parts;
    if (ledger.tracks.size >= MAX_TRACKS) {
      const idle = [...ledger.tracks].find(([, track]) => !track.shouldRun);
      if (idle) recorder.forget(idle[0]);
    }
    ledger.tracks.set(id, newTrack(name, accountedAt));
  }

  async #handle(id: string, items: Item[]): Promise<void> {
    const { ledger, recorder } = this.#parts;
    let events: ContainerEvent[] = [];
    for (const [index, item] of items.entries()) {
      if ("gone" in item) recorder.forget(id);
      else if ("snapshot" in item) await recorder.takeSnapshot(item.snapshot);
      else {
        events.push(item.event);
        const next = items[index + 1];
        if (next && "event" in next && next.breaks === item.breaks) continue;
        await recorder.takeEvents(id, events, () => item.breaks === this.#breaks);
        events = [];
      }
    }
    ledger.writer.soon();
  }
}
