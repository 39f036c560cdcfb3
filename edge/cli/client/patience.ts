import { setTimeout as sleep } from "node:timers/promises";

const FIRST_PAUSE_MS = 250;
/** Longer than the 10 s of quiet after which a Durable Object takes up a deferred change. */
const LONGEST_PAUSE_MS = 15_000;

/** Asks less and less often until an answer is settled or the time is up, and returns the last answer. */
export async function askUntil<Answer>(
  ask: () => Promise<Answer>,
  isSettled: (answer: Answer) => boolean,
  deadlineMs: number,
): Promise<Answer> {
  const deadline = Date.now() + deadlineMs;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const answer = await ask();
    if (isSettled(answer) || Date.now() + pause > deadline) return answer;
    await sleep(pause);
  }
}
