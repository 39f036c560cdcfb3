// An object stays awake for 10 s after each event, so routine work shares its moments: one waking serves it all.
const BEAT_MS = 30_000;

export function nextBeat(after: number): number {
  return (Math.floor(after / BEAT_MS) + 1) * BEAT_MS;
}

/** Brings a time forward to the last beat before it, unless it is nearer than a beat is long. */
export function onBeat(time: number, now: number): number {
  return time - now < BEAT_MS ? time : nextBeat(time) - BEAT_MS;
}

/** About one period from now, on a multiple of it: a period of whole beats then falls on them. */
export function nextPeriod(periodMs: number, now: number): number {
  return (Math.round(now / periodMs) + 1) * periodMs;
}
