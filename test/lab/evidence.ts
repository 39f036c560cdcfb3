import type { ContainerHealth, ContainerState, ContainerStats } from "@deckhand/shared/container";
import { succeed } from "@deckhand/shared/outcome";
import type { Evidence } from "../../edge/src/diagnosis/diagnosis.ts";

/** What is known of a container. The rest is that of one with no limits, mounts or clock. */
export interface Facts extends Partial<Omit<ContainerState, "health" | "limits">> {
  health?: Partial<ContainerHealth> | null;
  limits?: Partial<ContainerState["limits"]>;
  stats?: Partial<ContainerStats>;
  alert?: string;
}

const HEALTH: ContainerHealth = {
  status: "healthy",
  failingStreak: 0,
  lastOutput: null,
  lastExitCode: null,
  intervalMs: 30_000,
  timeoutMs: 30_000,
  startPeriodMs: 0,
  retries: 3,
};
const STATS: ContainerStats = {
  cpuPercent: null,
  memoryBytes: null,
  memoryLimitBytes: null,
  memoryPercent: null,
  pids: null,
};

export function evidenceOf({ health, limits, stats, alert, ...known }: Facts, lines: string[]): Evidence {
  const state: ContainerState = {
    id: "0".repeat(64),
    name: "subject",
    image: "subject:latest",
    status: "running",
    exitCode: 0,
    oomKilled: false,
    restartCount: 0,
    restartPolicy: "no",
    startError: null,
    mounts: [],
    readOnlyRoot: false,
    stopTimeoutSeconds: 10,
    createdAt: null,
    startedAt: null,
    finishedAt: null,
    uptimeMs: null,
    restartRefusal: null,
    ...known,
    health: health ? { ...HEALTH, ...health } : null,
    limits: { memoryBytes: null, cpuCores: null, pids: null, ...limits },
  };
  return {
    container: state.name,
    alerts: [{ name: alert ?? "ContainerAlert", summary: "" }],
    state: succeed(state),
    logs: succeed({ lines: lines.map((text) => ({ at: null, text })), truncated: false }),
    stats: stats ? succeed({ ...STATS, ...stats }) : null,
    loki: null,
  };
}
