import type { ContainerEvent } from "./events.ts";
import { OOM_TO_DEATH_MS, type Track } from "./track.ts";

const FOR_DEATH_MS = 200;
const FOR_STOP_MS = 500;
/** Children may be killed many times a second, and each look costs two processes. */
const BETWEEN_OOMS_MS = 800;

/** How long to wait for an event that would change the meaning of the last of these. */
export function lingerMs(track: Track, events: readonly ContainerEvent[]): number {
  const last = events.at(-1);
  if (last?.action === "oom")
    return track.oomAt !== null && last.at - track.oomAt < OOM_TO_DEATH_MS ? BETWEEN_OOMS_MS : FOR_DEATH_MS;
  const wasSignalled = track.signals.length > 0 || events.some(({ action }) => action === "kill");
  return last?.action === "die" && wasSignalled ? FOR_STOP_MS : 0;
}
