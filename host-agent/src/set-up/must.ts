import type { Outcome } from "@deckhand/shared/outcome";

/** For the commands that a person runs, where the first failure ends the command with its reason. */
export async function must<Value>(doing: string, attempt: Promise<Outcome<Value>>): Promise<Value> {
  const outcome = await attempt;
  if (outcome.ok) return outcome.value;
  throw new Error(`could not ${doing}: ${outcome.reason}`);
}
