import { type ContainerState, isWell } from "@deckhand/shared/container";
import { onBeat } from "../storage/beat.ts";

const SHORTEST_GAP_MS = 2000;
/** Compose may hold a container this long, until what it depends on is healthy. */
const TRANSIT_MS = 2 * 60_000;
const LONGEST_GAP_MS = 15 * 60_000;

/** What we last knew of a container: enough to tell whether anything has happened since. */
export interface Sighting {
  id: string;
  /** Its start time, which names a run. */
  run: string | null;
  restartCount: number;
  failing: boolean;
  /** It had failed, and has not yet stayed up for long enough to be believed. */
  unproven: boolean;
  /** By our clock. Null unless it is well. */
  wellSince: number | null;
}

/** A first look. A crash loop can be caught running, so a young run after Docker's own restart is unproven. */
export function firstSighting(state: ContainerState, now: number, windowMs: number): Sighting {
  const justBack = state.restartCount > 0 && (state.uptimeMs ?? 0) < windowMs;
  return { ...nextSighting(null, state, now), unproven: isFailing(state) || justBack };
}

export function nextSighting(seen: Sighting | null, state: ContainerState, now: number): Sighting {
  const sameRun = seen?.id === state.id && seen.run === state.startedAt;
  // Uptime vouches for the past only where there is no health to have lost in it.
  const wellSince = (sameRun ? seen.wellSince : null) ?? now - (state.health ? 0 : (state.uptimeMs ?? 0));
  return {
    id: state.id,
    run: state.startedAt,
    restartCount: state.restartCount,
    failing: isFailing(state),
    unproven: isFailing(state) || (seen !== null && (seen.unproven || !sameRun)),
    wellSince: isWell(state) ? wellSince : null,
  };
}

/** Whether the container has failed since it was seen, beyond what was seen then. */
export function hasNewTrouble(seen: Sighting | null, state: ContainerState): boolean {
  if (seen?.id !== state.id) return isFailing(state) || state.restartCount > 0;
  if (state.restartCount > seen.restartCount) return true;
  return isFailing(state) && (!seen.failing || seen.run !== state.startedAt);
}

/** Made and about to start, or on its way out, as in a redeploy. */
export function isInTransit({ status, createdAt, startError }: ContainerState, now: number): boolean {
  const isNew = status === "created" && !startError && now - Date.parse(createdAt ?? "") < TRANSIT_MS;
  return isNew || status === "removing";
}

/** Looks come less often as a wait grows. */
export function nextLookAt(since: number, now: number, longestGapMs = LONGEST_GAP_MS): number {
  return onBeat(now + Math.min(Math.max((now - since) / 4, SHORTEST_GAP_MS), longestGapMs), now);
}

/** A check that is still starting has not failed. */
export function isFailing({ status, health }: ContainerState): boolean {
  return status !== "running" || health?.status === "unhealthy";
}
