import { setTimeout as sleep } from "node:timers/promises";

/** Tries until `attempt` gives something truthy without throwing. The deadline only ends a hang: it measures nothing. */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  deadlineMs = 60_000,
): Promise<NonNullable<T>> {
  const deadline = Date.now() + deadlineMs;
  for (;;) {
    try {
      const value = await attempt();
      if (value) return value;
      throw new Error(`never became true: ${attempt.toString()}`);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(150);
  }
}
