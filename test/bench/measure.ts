import { setTimeout as sleep } from "node:timers/promises";

const POLL_MS = 10;

export function median(values: number[]) {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[Math.floor((sorted.length - 1) / 2)]! + sorted[Math.floor(sorted.length / 2)]!) / 2;
}

/** In milliseconds. */
export async function timed(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** The median of each side. They take turns at going first, so that other load on the machine falls on both. */
export async function inTurns(rounds: number, one: () => Promise<number>, other: () => Promise<number>) {
  const sides = [one, other].map((measure) => ({ measure, values: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { measure, values } of round % 2 ? sides.toReversed() : sides) values.push(await measure());
  return sides.map(({ values }) => median(values)) as [number, number];
}

/** Polls closely enough to time something by. */
export async function until<T>(attempt: () => Promise<T>, deadlineMs = 60_000): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + deadlineMs; Date.now() < deadline;) {
    await sleep(POLL_MS);
    const value = await attempt();
    if (value) return value;
  }
  throw new Error(`never became true: ${attempt.toString()}`);
}

/** Does the work for each item, a few at a time. */
export async function inParallel<T>(items: T[], atOnce: number, work: (item: T) => Promise<unknown>) {
  const rest = items.values();
  await Promise.all(
    range(atOnce).map(async () => {
      for (const item of rest) await work(item);
    }),
  );
}

export function range(length: number) {
  return Array.from({ length }, (_, index) => index);
}
