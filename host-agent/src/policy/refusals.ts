import type { Config } from "../config/schema.ts";
import type { Container } from "../docker/container.ts";
import { exclusion } from "./name-lists.ts";

/** Marks the containers that Deckhand itself runs. */
export const ROLE_LABEL = "deckhand.role";

/** Why this host will not restart a container, or null. */
export function restartRefusal(
  policy: Config["restart"],
  { state: { name }, labels }: Container,
  restartsInLastHour: number,
): string | null {
  if (ROLE_LABEL in labels) return `${name} is one of Deckhand's own containers, which are never restarted`;
  const excluded = exclusion(policy, name);
  if (excluded) return `the host's [restart] policy forbids it: ${name} ${excluded}`;
  if (restartsInLastHour < policy.max_per_hour) return null;
  return `${name} has reached the host's limit on restarts an hour (max_per_hour = ${policy.max_per_hour})`;
}

/** Why this host will not show a container's logs, or null. */
export function logsRefusal(policy: Config["logs"], name: string): string | null {
  const excluded = exclusion(policy, name);
  return excluded && `the host's [logs] policy forbids it: ${name} ${excluded}`;
}
