import { type ContainerHealth, type ContainerState, isWell } from "@deckhand/shared/container";
import type { Outcome } from "@deckhand/shared/outcome";
import { RESTART_MARGIN_MS } from "@deckhand/shared/protocol";
import { duration, shorten } from "../wording.ts";
import { type ProbeMark, markProbes, wasUnhealthySince } from "./probes.ts";

const LONGEST_BLIND_MS = 2 * 60_000;
const HEALTH_MARGIN_MS = 5000;

export interface Verification {
  startedAt: number;
  /** False when we never heard whether the restart ran. */
  confirmed: boolean;
  /** The container's start times before and after the restart. */
  runBefore: string | null;
  run: string | null;
  windowOpenedAt: number | null;
  blindSince: number | null;
  /** The last probe read since the window opened. */
  probeMark?: ProbeMark;
}

export type Verdict =
  | { is: "pending"; verification: Verification }
  | { is: "held" }
  | { is: "failed"; reason: string };

export function newVerification(confirmed: boolean, runBefore: string | null, now: number): Verification {
  return { startedAt: now, confirmed, runBefore, run: null, windowOpenedAt: null, blindSince: null };
}

/** Weighs one look at a restarted container. An answer can be held up, so it vouches only for the time up to `askedAt`. */
export function judge(
  so: Verification,
  look: Outcome<ContainerState>,
  now: number,
  windowMs: number,
  askedAt = now,
): Verdict {
  if (!look.ok) {
    if (look.kind === "absent")
      return failed("The container was removed before the restart could be verified.");
    const blindSince = so.blindSince ?? now;
    if (now - blindSince >= LONGEST_BLIND_MS)
      return failed(`The restart could not be verified, because ${look.reason}.`);
    // Time in which we could not look does not count.
    return { is: "pending", verification: { ...so, blindSince, windowOpenedAt: null } };
  }
  const state = look.value;
  if (!so.confirmed && state.startedAt === so.runBefore) {
    // Docker goes on with a restart after its command is cut off.
    const mayStillRun = now - so.startedAt < state.stopTimeoutSeconds * 1000 + RESTART_MARGIN_MS;
    if (mayStillRun) return { is: "pending", verification: { ...so, blindSince: null } };
    return failed(`The restart did not happen: the container has not started anew, and is ${state.status}.`);
  }
  const relapse = findRelapse(so, state);
  if (relapse) return failed(`The restart did not hold: ${relapse}.`);

  const windowOpenedAt = so.windowOpenedAt ?? (isWell(state) ? now : null);
  // A probe that has just failed may be the first of enough to turn it unhealthy.
  const isSteady = isWell(state) && !state.health?.failingStreak;
  if (windowOpenedAt !== null && askedAt - windowOpenedAt >= windowMs && isSteady) return { is: "held" };
  const probeMark = windowOpenedAt === null ? undefined : markProbes(state.health);
  return {
    is: "pending",
    verification: { ...so, run: state.startedAt, windowOpenedAt, probeMark, blindSince: null },
  };
}

function findRelapse(so: Verification, state: ContainerState): string | undefined {
  if (state.status !== "running") return describeStop(state);
  // A restart by hand sets the count to zero, so any other count is Docker's own doing since.
  if (state.restartCount > 0) return "it stopped again, and Docker's restart policy started it";
  if (so.run !== null && so.run !== state.startedAt) return "it stopped and was started again";

  const { health, uptimeMs } = state;
  if (!health) return undefined;
  if (health.status === "healthy") {
    const lapsed = so.probeMark && wasUnhealthySince(so.probeMark, health);
    return lapsed ? "it turned unhealthy for a moment" : undefined;
  }
  const probe = health.lastOutput?.trim()
    ? `; its check says "${shorten(health.lastOutput.trim(), 300)}"`
    : "";
  if (so.windowOpenedAt !== null) return `it turned ${health.status}${probe}`;
  const waited = uptimeMs ?? 0;
  return waited > healthWaitMs(health)
    ? `it is still ${health.status} after ${duration(waited)}${probe}`
    : undefined;
}

/** One probe more than Docker needs for its own verdict. */
function healthWaitMs({ status, startPeriodMs, intervalMs, timeoutMs, retries }: ContainerHealth): number {
  const probeMs = intervalMs + (status === "starting" ? timeoutMs : 0);
  return startPeriodMs + probeMs * (retries + 1) + HEALTH_MARGIN_MS;
}

function describeStop({ status, exitCode, oomKilled, startError }: ContainerState): string {
  if (startError) return `Docker could not start it: ${startError}`;
  if (status !== "exited" && status !== "restarting") return `it is ${status}`;
  const how = oomKilled && exitCode !== 0 ? "was killed for lack of memory and exited" : "exited";
  return `it ${how} with code ${exitCode}${status === "restarting" ? ", and Docker is restarting it" : ""}`;
}

function failed(reason: string): Verdict {
  return { is: "failed", reason };
}
